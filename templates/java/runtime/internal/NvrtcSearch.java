package cubind.internal;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds NVRTC, which comes with a toolkit and not with the driver. */
final class NvrtcSearch extends Search {
    private static final Pattern LIBRARY = Pattern.compile("libnvrtc\\.so[.\\d]*|nvrtc64_[_\\d]+\\.dll");
    private static final Pattern BUILTINS = Pattern.compile("libnvrtc-builtins\\.so[.\\d]*|nvrtc-builtins.*\\.dll");

    /** A toolkit's usual folder is this and its version. */
    private static final String TOOLKIT =
            WINDOWS ? "C:/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v" : "/usr/local/cuda-";

    private NvrtcSearch(List<String> files) {
        super("NVRTC", files);
    }

    static Search create() {
        List<String> chosen = chosen("CUBIND_LIBNVRTC", Setting.NVRTC_NAME);
        if (chosen != null) {
            return new NvrtcSearch(chosen);
        }
        List<String> files = new ArrayList<>();
        String version = Setting.TOOLKIT_VERSION.get();
        addFromToolkit(files, Setting.TOOLKIT_PATH.get());
        addFromToolkit(files, version == null ? null : TOOLKIT + version);
        files.addAll(filesFor("nvrtc"));
        for (int major : Releases.MAJORS) {
            // All of CUDA 11 from 11.2 on shares that release's name.
            String windows = "nvrtc64_" + major + (major == 11 ? "2" : "0") + "_0.dll";
            files.addAll(filesFor(WINDOWS ? windows : "libnvrtc.so." + major + (major == 11 ? ".2" : "")));
        }
        addFromToolkit(files, System.getenv("CUDA_HOME"));
        addFromToolkit(files, System.getenv("CUDA_PATH"));
        addFromToolkit(files, WINDOWS ? null : "/usr/local/cuda");
        installedVersions().forEach(installed -> addFromToolkit(files, TOOLKIT + installed));
        return new NvrtcSearch(files);
    }

    /** NVRTC opens its built-ins by name when it first compiles, and finds them only if they are loaded or on the path. */
    @Override
    @Nullable String rejection(LoadedLibrary library) {
        String name = Setting.NVRTC_BUILTINS_NAME.get();
        File folder = new File(library.file()).getParentFile();
        List<String> files = name != null ? filesFor(name) : folder == null ? List.of() : list(folder, BUILTINS);
        String failure = new Search("NVRTC's built-ins", files).load().failure();
        return name != null ? failure : null;
    }

    @Override
    String advice() {
        return "Install a CUDA toolkit, or set CUBIND_LIBNVRTC to NVRTC's library.";
    }

    private static void addFromToolkit(List<String> files, @Nullable String toolkit) {
        if (toolkit != null) {
            for (String folder : WINDOWS ? List.of("bin/x64", "bin") : List.of("lib64", "lib")) {
                files.addAll(list(new File(toolkit, folder), LIBRARY));
            }
        }
    }

    /** Newest first. */
    private static List<String> installedVersions() {
        var toolkit = new File(TOOLKIT);
        return list(toolkit.getParentFile(), Pattern.compile(toolkit.getName() + "\\d{1,3}\\.\\d{1,3}")).stream()
                .map(folder -> new File(folder).getName().substring(toolkit.getName().length()))
                .sorted(Comparator.comparing(
                        (String version) -> Arrays.stream(version.split("\\.")).mapToInt(Integer::parseInt).toArray(),
                        Arrays::compare).reversed())
                .toList();
    }

    private static List<String> list(File folder, Pattern name) {
        File[] files = folder.listFiles(file -> name.matcher(file.getName()).matches());
        return files == null ? List.of() : Arrays.stream(files).map(File::getAbsolutePath).sorted().toList();
    }
}
