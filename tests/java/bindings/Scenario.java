package bindings;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.Method;
import java.nio.file.Path;
import support.ChildJvm;

/** Runs a static method of a test class in a JVM of its own, since each JVM loads a library only once. */
public final class Scenario {
    private Scenario() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Method method = Class.forName(arguments[0]).getDeclaredMethod(arguments[1]);
        method.setAccessible(true);
        method.invoke(null);
    }

    /** With no library chosen. */
    public static ChildJvm jvm() {
        return ChildJvm.of(Scenario.class).env("CUBIND_LIBCUDA", null).env("CUBIND_LIBNVRTC", null);
    }

    public static ChildJvm jvmWith(Path driver) {
        return jvm().env("CUBIND_LIBCUDA", driver);
    }

    /** A file that the suite has prepared. */
    public static Path file(String name) {
        return Path.of(System.getenv("CUBIND_TEST_FILE_" + name));
    }

    /** The method must return, and leave standard error empty. Gives its standard output. */
    public static String quietly(ChildJvm jvm, Class<?> test, String method) {
        ChildJvm.Result result = run(jvm, test, method);
        assertEquals("", result.err());
        return result.out();
    }

    public static ChildJvm.Result run(ChildJvm jvm, Class<?> test, String method) {
        ChildJvm.Result result = jvm.run(test.getName(), method);
        assertEquals(0, result.status(), result.out() + result.err());
        return result;
    }

    public static void assertContains(String text, String... parts) {
        for (String part : parts) {
            if (!text.contains(part)) {
                throw new AssertionError("`" + part + "` is not in: " + text);
            }
        }
    }
}
