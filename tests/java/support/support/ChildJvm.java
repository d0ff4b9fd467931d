package support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** Runs a main class in a new JVM like this one: the same JDK, LWJGL core and paths. */
public final class ChildJvm {
    /** What the JVM printed, and its exit status. */
    public record Result(int status, String out, String err) {}

    private final Class<?> main;
    private final List<String> command = new ArrayList<>(thisJvm());
    private final Map<String, String> environment = new HashMap<>(System.getenv());

    private ChildJvm(Class<?> main) {
        this.main = main;
        // The JVM would announce these on standard error.
        environment.keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    }

    /** Maven and IDEs do not tell it, and use the class path. */
    private static List<String> thisJvm() {
        String told = System.getenv("CUBIND_TEST_JVM");
        return told != null ? List.of(told.split("\n"))
                : List.of(System.getProperty("java.home") + "/bin/java", "-cp", System.getProperty("java.class.path"));
    }

    public static ChildJvm of(Class<?> main) {
        return new ChildJvm(main);
    }

    public ChildJvm option(String option) {
        command.add(option);
        return this;
    }

    /** Sets an environment variable, or with null removes it. */
    public ChildJvm env(String name, Object value) {
        environment.compute(name, (key, old) -> value == null ? null : value.toString());
        return this;
    }

    public ChildJvm classPath(UnaryOperator<String> change) {
        int index = command.indexOf("-cp") + 1;
        command.set(index, change.apply(command.get(index)));
        return this;
    }

    /** Fails if the JVM is still running after two minutes. */
    public Result run(String... arguments) {
        try {
            Path out = Files.createTempFile("child", ".out");
            Path err = Files.createTempFile("child", ".err");
            try {
                return new Result(await(out, err, arguments), Files.readString(out), Files.readString(err));
            } finally {
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private int await(Path out, Path err, String[] arguments) throws IOException, InterruptedException {
        var builder = new ProcessBuilder(new ArrayList<>(command));
        builder.command().add(main.getName());
        builder.command().addAll(List.of(arguments));
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        if (!process.waitFor(2, TimeUnit.MINUTES)) {
            process.destroyForcibly();
            throw new AssertionError(main.getName() + " did not exit: " + Files.readString(err));
        }
        return process.exitValue();
    }
}
