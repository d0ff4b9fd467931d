package cubind.internal;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.lwjgl.system.Configuration;
import org.lwjgl.system.Library;

/** Tries the files that a library may be in, and keeps the cause of each failure. */
class Search {
    static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");

    private static final int ELF_X86_64 = 62;
    private static final int ELF_AARCH64 = 183;

    private final String title;
    private final List<String> files;

    /** @param files paths, or names for the system to look up */
    Search(String title, List<String> files) {
        this.title = title;
        this.files = files;
    }

    /** Why a library that did open is of no use, or null. */
    @Nullable String rejection(LoadedLibrary library) {
        return null;
    }

    /** What the user can do if nothing loads. */
    String advice() {
        return "";
    }

    final LoadedLibrary load() {
        String obstacle = OldJar.OBSTACLE != null ? OldJar.OBSTACLE : GlueLibrary.FAILURE;
        if (obstacle != null) {
            return new LoadedLibrary(obstacle);
        }
        var attempts = new StringBuilder();
        for (String file : new LinkedHashSet<>(files)) {
            String cause;
            try {
                var library = new LoadedLibrary(file, DynamicLinker.open(file));
                cause = rejection(library);
                if (cause == null) {
                    return library;
                }
                library.close();
            } catch (UnsatisfiedLinkError e) {
                cause = diagnose(file, String.valueOf(e.getMessage()));
            }
            attempts.append(attempts.isEmpty() ? "" : "; ").append(file).append(" (").append(cause).append(')');
        }
        return new LoadedLibrary(("Cannot load " + title + ". Tried " + attempts + ". " + advice()).strip());
    }

    /** Only what the user chose, by an environment variable or else by a setting; null if neither is set. */
    static @Nullable List<String> chosen(String variable, Setting setting) {
        String file = System.getenv(variable);
        if (file != null && !file.isEmpty()) {
            return List.of(new File(file).isFile() ? new File(file).getAbsolutePath() : file);
        }
        String name = setting.get();
        return name == null ? null : filesFor(name);
    }

    /** Where LWJGL looks for a library such as {@code nvrtc}, {@code libnvrtc.so.12} or an absolute path. */
    static List<String> filesFor(String name) {
        if (new File(name).isAbsolute()) {
            return List.of(name);
        }
        boolean isComplete = WINDOWS ? name.endsWith(".dll") : name.endsWith(".so") || name.contains(".so.");
        String file = isComplete ? name : System.mapLibraryName(name);
        List<String> files = new ArrayList<>();
        addFromClassPath(files, file);
        addExisting(files, Configuration.LIBRARY_PATH.get(), file);
        files.add(file);
        addExisting(files, System.getProperty("java.library.path"), file);
        return files;
    }

    static void addExisting(List<String> files, @Nullable String searchPath, String name) {
        for (String folder : searchPath == null ? new String[0] : searchPath.split(File.pathSeparator)) {
            var file = new File(folder, name);
            if (file.isFile()) {
                files.add(file.getAbsolutePath());
            }
        }
    }

    private static void addFromClassPath(List<String> files, String name) {
        ClassLoader loader = Search.class.getClassLoader();
        if (loader != null && loader.getResource(name) != null) {
            try {
                // LWJGL knows how to extract it.
                files.add(Library.loadNative(Search.class, "cubind", name).getName());
            } catch (UnsatisfiedLinkError unusable) {
                return;
            }
        }
    }

    /** glibc reports a library for another processor as a file that does not exist. */
    private static String diagnose(String path, String systemMessage) {
        String message = systemMessage.replace(path + ": ", "");
        if (!new File(path).isAbsolute()) {
            return message;
        }
        byte[] header;
        try (var in = new FileInputStream(path)) {
            header = in.readNBytes(20);
        } catch (IOException unreadable) {
            return message;
        }
        if (header.length == 0) {
            return "the file is empty";
        }
        if (header.length == 20 && header[0] == 0x7F && header[1] == 'E') {
            int machine = header[18] & 0xFF | (header[19] & 0xFF) << 8;
            String processor = switch (machine) {
                case ELF_X86_64 -> "x86_64";
                case ELF_AARCH64 -> "aarch64";
                default -> "ELF machine " + machine;
            };
            if (!processor.equals(GlueLibrary.processor())) {
                return "it is built for another processor, " + processor + ", and this is " + GlueLibrary.processor();
            }
        }
        return message;
    }
}
