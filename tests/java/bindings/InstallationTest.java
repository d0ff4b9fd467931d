package bindings;

import static bindings.Scenario.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.cuda.CU.*;

import cubind.Cuda;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.lwjgl.cuda.CUDA;
import org.lwjgl.system.MemoryStack;
import support.ChildJvm;

/** The jar's native library, and the jar's neighbours. */
class InstallationTest {
    @TempDir
    Path folder;

    private static ChildJvm working() {
        return jvmWith(file("OLD_DRIVER"));
    }

    static void call() {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            assertEquals(CUDA_SUCCESS, cuDriverGetVersion(stack.mallocInt(1)));
        }
    }

    @Test
    void withTheDocumentedFlagsNothingIsPrinted() {
        assertEquals("", quietly(working(), InstallationTest.class, "call"));
    }

    static void initialize() {
        assertEquals(CUDA_SUCCESS, cuInit(0));
    }

    static void beginWithACheckedCall() {
        assertEquals(CUDA_SUCCESS, cuDriverGetVersion(ByteBuffer.allocateDirect(4).order(ByteOrder.nativeOrder()).asIntBuffer()));
    }

    static void beginWithARawCall() {
        initialize();
        call();
    }

    static void beginWithTheDeviceObjects() {
        Cuda.isAvailable();
        call();
    }

    /** So LWJGL's core has not used its own folder there, for which JVMs race and which anyone can make. */
    @Test
    void severalJvmsStartOnAnEmptyFolderAndLeaveNothing() throws IOException {
        Stream.of("beginWithACheckedCall", "beginWithARawCall", "beginWithTheDeviceObjects")
                .map(method -> CompletableFuture.runAsync(
                        () -> quietly(working().option("-Djava.io.tmpdir=" + folder), InstallationTest.class, method),
                        task -> new Thread(task).start()))
                .toList().forEach(CompletableFuture::join);
        try (Stream<Path> left = Files.list(folder)) {
            assertEquals(List.of(), left.toList());
        }
    }

    @Test
    @Tag("once")
    void anUnusableTemporaryFolderIsPassedOver() throws IOException {
        Path notAFolder = Files.createFile(folder.resolve("file"));
        ChildJvm jvm = working().option("-Djava.io.tmpdir=" + notAFolder).option("-Duser.home=" + folder);
        run(jvm, InstallationTest.class, "initialize");
    }

    static void lackTheGlue() {
        assertContains(CUDA.loadFailure(), "linux-riscv64", "mvn install");
        for (int attempt = 0; attempt < 2; attempt++) {
            assertEquals(CUDA.loadFailure(), assertThrows(UnsatisfiedLinkError.class, () -> cuInit(0)).getMessage());
        }
    }

    @Test
    @Tag("once")
    void anotherPlatformIsNamedWithHowToBuildForIt() {
        quietly(working().option("-Dos.arch=riscv64"), InstallationTest.class, "lackTheGlue");
    }

    @Test
    @Tag("once")
    void theOldJarBehindOursDrawsAWarning() {
        ChildJvm jvm = working().classPath(path -> path + File.pathSeparator + file("OLD_JAR"));
        assertContains(run(jvm, InstallationTest.class, "call").err(), "old lwjgl-cuda jar", file("OLD_JAR").toString());
    }

    static void askPackageCubind() {
        assertFalse(Cuda.isAvailable());
        assertContains(Cuda.unavailableReason().orElseThrow(), "old lwjgl-cuda jar", file("OLD_JAR").toString());
    }

    @Test
    @Tag("once")
    void theOldJarAheadOfOursIsTheReasonThatCudaIsUnavailable() {
        ChildJvm jvm = working().classPath(path -> file("OLD_JAR") + File.pathSeparator + path);
        quietly(jvm, InstallationTest.class, "askPackageCubind");
    }
}
