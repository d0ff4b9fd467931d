package cubind.internal;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.lwjgl.system.Configuration;

/** Finds the CUDA driver. */
final class DriverSearch extends Search {
    private static final int CUDA_ERROR_STUB_LIBRARY = 34;

    private DriverSearch(List<String> files) {
        super("the CUDA driver", files);
    }

    static Search create() {
        List<String> files = chosen("CUBIND_LIBCUDA", Setting.DRIVER_NAME);
        if (files == null) {
            files = new ArrayList<>(WINDOWS ? List.of("nvcuda.dll") : List.of("libcuda.so.1", "/usr/lib/wsl/lib/libcuda.so.1"));
            // Where LWJGL's users may have put one. It comes last, because libcuda.so is often a toolkit's stub.
            String name = WINDOWS ? "nvcuda.dll" : "libcuda.so";
            addExisting(files, Configuration.LIBRARY_PATH.get(), name);
            addExisting(files, System.getProperty("java.library.path"), name);
        }
        return new DriverSearch(files);
    }

    @Override
    @Nullable String rejection(LoadedLibrary library) {
        long getVersion = library.address("cuDriverGetVersion");
        if (getVersion == 0 && library.address("cuInit") == 0) {
            return "it is not a CUDA driver: it has neither cuInit nor cuDriverGetVersion";
        }
        boolean isStub = getVersion != 0 && DynamicLinker.resultOfQuery(getVersion) == CUDA_ERROR_STUB_LIBRARY;
        return isStub ? "it is the toolkit's stub, which is only for linking" : null;
    }

    @Override
    String advice() {
        return "Install NVIDIA's driver, or set CUBIND_LIBCUDA to its library.";
    }
}
