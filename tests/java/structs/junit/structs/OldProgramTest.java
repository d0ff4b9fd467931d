package structs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("callbacks")
class OldProgramTest {
    /** Each variable names a folder with the program, compiled against something else. */
    @ParameterizedTest
    @ValueSource(strings = {"BUILT_ON_LWJGL_CUDA", "BUILT_ON_OLDEST_CORE", "BUILT_ON_NEWEST_CORE"})
    void runsUnchanged(String variable) throws Exception {
        URL[] classes = {Path.of(System.getenv(variable)).toUri().toURL()};
        try (var loader = new URLClassLoader(classes)) {
            var program = (Supplier<?>) loader.loadClass("OldProgram").getConstructor().newInstance();
            assertEquals(
                    List.of("lambda 1", "anonymous 2", "subclass 3", "implementation 4",
                            "alloc 3 2", "sizes 56 64", "attribute 64"),
                    program.get());
        }
    }
}
