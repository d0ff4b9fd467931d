import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Compiles the JNI glue into a folder of the jar's contents:
 * {@code java BuildGlue.java host|all C_FOLDER JAVAC_HEADER_FOLDER OUTPUT_FOLDER}.
 *
 * <p>{@code host} uses the compiler in {@code CC}, or {@code cc}. {@code all} uses zig.
 */
public final class BuildGlue {
    /** Zig's name for each platform, with the oldest glibc that the library is to run on. */
    private static final Map<String, String> TARGETS = new TreeMap<>(Map.of(
            "linux-x86_64", "x86_64-linux-gnu.2.17",
            "linux-aarch64", "aarch64-linux-gnu.2.17",
            "windows-x86_64", "x86_64-windows-gnu"));

    private final Path sources;
    private final Path headers;
    private final Path output;

    private BuildGlue(String[] arguments) {
        sources = Path.of(arguments[1]);
        headers = Path.of(arguments[2]);
        output = Path.of(arguments[3]);
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length != 4 || !List.of("host", "all").contains(arguments[0])) {
            exit("usage: java BuildGlue.java host|all C_FOLDER JAVAC_HEADER_FOLDER OUTPUT_FOLDER");
        }
        var build = new BuildGlue(arguments);
        if (arguments[0].equals("host")) {
            String compiler = System.getenv().getOrDefault("CC", host().startsWith("windows") ? "gcc" : "cc");
            build.compile(words(compiler), host());
            return;
        }
        String zig = zig();
        for (var target : TARGETS.entrySet()) {
            build.compile(words(zig + " cc -target " + target.getValue()), target.getKey());
        }
    }

    private void compile(List<String> command, String platform) throws IOException, InterruptedException {
        boolean isWindows = platform.startsWith("windows");
        Path folder = Files.createDirectories(output.resolve("cubind/internal/natives").resolve(platform));
        Path library = folder.resolve(isWindows ? "cubind_jni.dll" : "libcubind_jni.so");

        command.addAll(words("-std=c11 -O2 -s -shared -fvisibility=hidden -Wall -Wextra -Werror"));
        // A C function whose native method is gone or has other types fails the build.
        command.add("-Wmissing-prototypes");
        for (Path header : list(headers, ".h")) {
            command.addAll(List.of("-include", header.toString()));
        }
        command.add("-I" + sources.resolve("portable"));
        command.add("-I" + Path.of(System.getProperty("java.home"), "include"));
        list(sources, ".c").forEach(source -> command.add(source.toString()));
        command.addAll(isWindows ? List.of() : List.of("-fPIC", "-ldl"));
        command.addAll(List.of("-o", library.toString()));
        try {
            if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
                exit("cannot compile the JNI glue for " + platform);
            }
        } catch (IOException e) {
            exit("cannot run " + command.get(0) + "; install a C compiler, or name one in CC");
        }
        // The linker leaves an import library beside a DLL.
        for (Path extra : list(folder, ".lib")) {
            Files.delete(extra);
        }
    }

    private static String zig() throws InterruptedException {
        for (String command : List.of("zig", "python-zig", "python3 -m ziglang", "python -m ziglang")) {
            try {
                var probe = new ProcessBuilder(words(command + " version")).redirectErrorStream(true);
                if (probe.redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor() == 0) {
                    return command;
                }
            } catch (IOException notInstalled) {
                continue;
            }
        }
        exit("building for all platforms needs zig; `pip install ziglang` installs it");
        return "";
    }

    /** As {@code cubind.internal.GlueLibrary} names it. */
    private static String host() {
        String os = System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0];
        return os + "-" + System.getProperty("os.arch").replace("amd64", "x86_64");
    }

    private static List<Path> list(Path folder, String extension) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(extension)).sorted().toList();
        }
    }

    private static List<String> words(String text) {
        return new ArrayList<>(List.of(text.trim().split("\\s+")));
    }

    private static void exit(String message) {
        System.err.println("error: " + message);
        System.exit(2);
    }
}
