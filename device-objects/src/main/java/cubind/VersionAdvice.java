package cubind;

import static org.lwjgl.cuda.CU.CUDA_ERROR_INVALID_IMAGE;
import static org.lwjgl.cuda.CU.CUDA_ERROR_INVALID_PTX;
import static org.lwjgl.cuda.CU.CUDA_ERROR_NO_BINARY_FOR_GPU;
import static org.lwjgl.cuda.CU.CUDA_ERROR_UNSUPPORTED_PTX_VERSION;

import cubind.internal.Libraries;
import cubind.internal.LoadedLibrary;

/** Explains the failures of an NVRTC that is too new, which neither it nor the driver does. */
final class VersionAdvice {
    private static final String OR_CHOOSE = "; CUBIND_LIBNVRTC can name its file.";

    private VersionAdvice() {}

    /** What to add to the description of the driver's result; mostly nothing. */
    static String forDriver(int code) {
        boolean refusedCode = code == CUDA_ERROR_INVALID_IMAGE || code == CUDA_ERROR_NO_BINARY_FOR_GPU
                || code == CUDA_ERROR_INVALID_PTX || code == CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
        LoadedLibrary nvrtc = refusedCode ? Libraries.nvrtcIfUsed() : null;
        LoadedLibrary driver = Libraries.driver();
        if (nvrtc == null || driver.major() == 0) {
            return "";
        }
        String versions = ". The driver is for CUDA " + driver.release() + ", so it loads ";
        if (nvrtc.major() > driver.major()) {
            return versions + "nothing that NVRTC " + nvrtc.release() + " makes. Update the driver, or install NVRTC "
                    + driver.major() + OR_CHOOSE;
        }
        if (code == CUDA_ERROR_UNSUPPORTED_PTX_VERSION && nvrtc.major() == driver.major() && nvrtc.minor() > driver.minor()) {
            return versions + "the cubins of NVRTC " + nvrtc.release() + " but not its PTX. Compile to a cubin, update the"
                    + " driver, or install NVRTC " + driver.release() + OR_CHOOSE;
        }
        return "";
    }

    /** Capabilities are in the form 75. */
    static String forOldDevice(int capability, int oldestTarget) {
        LoadedLibrary nvrtc = Libraries.nvrtc();
        return "NVRTC " + nvrtc.release() + " compiles for compute capability " + oldestTarget / 10 + "." + oldestTarget % 10
                + " and later, and the device has " + capability / 10 + "." + capability % 10 + ". Install an NVRTC before "
                + nvrtc.major() + OR_CHOOSE;
    }
}
