package cubind.internal;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.lwjgl.system.Configuration;

/**
 * Loads the JNI library that travels in the jar. Each JVM unpacks a copy of its own and deletes it at once, so JVMs
 * cannot race, and none loads a file that someone else left.
 */
final class GlueLibrary {
    private static final String PREFIX = "cubind-jni-";
    private static final long HOUR_MILLIS = 3_600_000;

    /** Why it did not load, or null if it did. */
    static final @Nullable String FAILURE = load();

    private GlueLibrary() {}

    static String processor() {
        return System.getProperty("os.arch").replace("amd64", "x86_64");
    }

    private static @Nullable String load() {
        String platform = System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0] + "-" + processor();
        String name = Search.WINDOWS ? "cubind_jni.dll" : "libcubind_jni.so";
        try (InputStream in = GlueLibrary.class.getResourceAsStream("natives/" + platform + "/" + name)) {
            if (in == null) {
                return "The cubind-cuda jar has no native library for " + platform + ". To build one, run `mvn install` in"
                        + " generated/java on this platform; with -Pall-platforms it builds them for Linux and Windows.";
            }
            return load(in.readAllBytes(), name);
        } catch (IOException e) {
            return "Cannot read the native library in the cubind-cuda jar: " + e;
        }
    }

    /** A folder may be missing, full, read-only, or mounted with noexec. */
    private static @Nullable String load(byte[] library, String name) {
        @Nullable String[] folders = {
            Configuration.SHARED_LIBRARY_EXTRACT_PATH.get(), System.getProperty("java.io.tmpdir"), System.getProperty("user.home")
        };
        var failure = new StringBuilder("Cannot unpack and load the native library of the cubind-cuda jar.");
        for (String folder : folders) {
            if (folder == null) {
                continue;
            }
            try {
                loadFrom(new File(folder).getAbsoluteFile(), library, name);
                return null;
            } catch (IOException | UnsatisfiedLinkError | IllegalCallerException e) {
                failure.append(" In ").append(folder).append(": ").append(e.getMessage()).append('.');
            }
        }
        return failure + " The property org.lwjgl.system.SharedLibraryExtractPath selects another folder.";
    }

    @SuppressWarnings("restricted")
    private static void loadFrom(File folder, byte[] library, String name) throws IOException {
        folder.mkdirs();
        // Files.createTempFile would start a SecureRandom, which takes longer than all the rest.
        File file;
        do {
            file = new File(folder, PREFIX + Long.toHexString(System.nanoTime()) + "-" + name);
        } while (!file.createNewFile());
        try {
            try (var out = new FileOutputStream(file)) {
                out.write(library);
            }
            System.load(file.getPath());
        } finally {
            if (!file.delete()) {
                deleteOldCopies(folder);
            }
        }
    }

    /** Windows does not delete a library while it is loaded, so a later JVM does. */
    private static void deleteOldCopies(File folder) {
        String[] names = folder.list();
        for (String name : names == null ? new String[0] : names) {
            var file = new File(folder, name);
            if (name.startsWith(PREFIX) && file.lastModified() < System.currentTimeMillis() - HOUR_MILLIS) {
                file.delete();
            }
        }
    }
}
