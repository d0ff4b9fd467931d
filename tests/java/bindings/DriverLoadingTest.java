package bindings;

import static bindings.Scenario.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.lwjgl.BufferUtils.*;
import static org.lwjgl.cuda.CU.*;

import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.CU;
import org.lwjgl.cuda.CUDA;
import org.lwjgl.cuda.CUGL;
import org.lwjgl.system.Configuration;
import support.ChildJvm;

/** Drivers that are missing, unusable, old or in odd places. */
@Tag("once")
class DriverLoadingTest {
    @TempDir
    Path folder;

    private static String outputOf(ChildJvm jvm, String method) {
        return quietly(jvm, DriverLoadingTest.class, method);
    }

    static void printFailure() {
        assertEquals(CUDA_ERROR_NO_DEVICE, cuInit(0));
        assertEquals(CUDA_ERROR_NO_DEVICE, CUGL.cuGraphicsGLRegisterBuffer(createPointerBuffer(1), 1, 0));
        assertEquals(0, CU.Functions.Init);
        assertFalse(CUDA.has("cuInit"));
        assertFalse(CUDA.isPerThreadDefaultStreamSupported());
        assertEquals("CUDA_ERROR_NO_DEVICE", errorName(CUDA_ERROR_NO_DEVICE));
        assertEquals(CUDA.loadFailure(), assertThrows(UnsatisfiedLinkError.class, CU::getLibrary).getMessage());
        System.out.print(CUDA.loadFailure());
    }

    static void printOutcome() {
        System.out.print(CUDA.has("cuInit") ? "loaded" : CUDA.loadFailure());
    }

    private static String errorName(int code) {
        PointerBuffer name = createPointerBuffer(1);
        return cuGetErrorName(code, name) == CUDA_SUCCESS ? name.getStringASCII(0) : null;
    }

    @Test
    void withNoDriverEveryAttemptIsListed() {
        String failure = outputOf(jvm().env("LD_LIBRARY_PATH", null), "printOutcome");
        assumeFalse(failure.equals("loaded"), "this machine has a driver");
        assertContains(failure, "libcuda.so.1 (cannot open", "/usr/lib/wsl/lib/libcuda.so.1 (cannot open", "CUBIND_LIBCUDA");
        assertContains(failure, "/run/opengl-driver/lib/libcuda.so.1 (cannot open");
    }

    @Test
    void eachUnusableFileGetsItsOwnMessage() throws IOException {
        byte[] forAnotherProcessor = Files.readAllBytes(file("OLD_DRIVER"));
        forAnotherProcessor[18] = (byte) 243;
        Object[][] cases = {
            {folder.resolve("missing.so"), "No such file"},
            {file("STUB"), "stub"},
            {file("NO_DRIVER"), "not the CUDA driver"},
            {Files.createFile(folder.resolve("a.so")), "the file is empty"},
            {Files.write(folder.resolve("b.so"), forAnotherProcessor), "another processor"},
        };
        for (Object[] unusable : cases) {
            String failure = outputOf(jvmWith((Path) unusable[0]), "printFailure");
            assertContains(failure, unusable[0] + " (");
            assertContains(failure.replace(unusable[0].toString(), ""), (String) unusable[1]);
        }
    }

    @Test
    void theVersionedNameWinsOverAStub() throws IOException {
        Path stubs = Files.createDirectory(folder.resolve("stubs"));
        Files.copy(file("STUB"), stubs.resolve("libcuda.so"));
        Files.copy(file("OLD_DRIVER"), folder.resolve("libcuda.so.1"));
        assertEquals("loaded", outputOf(jvm().env("LD_LIBRARY_PATH", stubs + ":" + folder), "printOutcome"));
    }

    @Test
    void libnameIsAPathOrANameOnTheLibraryPath() throws IOException {
        Path driver = Files.copy(file("OLD_DRIVER"), folder.resolve("libmine.so"));
        assertEquals("loaded", outputOf(jvm().option("-Dorg.lwjgl.cuda.libname=" + driver), "printOutcome"));
        ChildJvm byName = jvm().option("-Dorg.lwjgl.cuda.libname=mine").option("-Dorg.lwjgl.librarypath=" + folder);
        assertEquals("loaded", outputOf(byName, "printOutcome"));
    }

    static void configureLate() {
        Configuration.CUDA_LIBRARY_NAME.set(file("OLD_DRIVER").toString());
        assertFalse(CUDA.isPerThreadDefaultStreamSupported());
        Configuration.CUDA_LIBRARY_NAME.set(file("RECORDER").toString());
        assertTrue(CUDA.isPerThreadDefaultStreamSupported());
        assertTrue(CUDA.has("cuStreamQuery"));

        Configuration.CUDA_API_PER_THREAD_DEFAULT_STREAM.set(true);
        cuStreamQuery(0);
        assertEquals("cuStreamQuery_ptsz", Recorder.lastSymbol());

        Configuration.CUDA_API_PER_THREAD_DEFAULT_STREAM.set(false);
        assertEquals(CU.getLibrary().getFunctionAddress("cuGLMapBufferObject_v2_ptds"), CUGL.Functions.GLMapBufferObject);
    }

    @Test
    void configurationFieldsCountUntilTheFirstCall() {
        outputOf(jvm(), "configureLate");
    }

    static void useOldDriver() {
        assertEquals(CUDA_SUCCESS, cuInit(0));
        assertEquals(CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER, cuMemAlloc(createPointerBuffer(1), 1));
        assertEquals(CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER, cuCtxCreate(createPointerBuffer(1), null, 0, 0));
        assertFalse(CUDA.has("cuMemAlloc"));
        assertContains(CUDA.whyMissing("cuMemAlloc"), "cuMemAlloc_v2");
        assertContains(CUDA.whyMissing("cuCtxCreate_v4"), "cuCtxCreate_v4", "CUDA 12.5");

        FloatBuffer milliseconds = createFloatBuffer(1);
        assertEquals(CUDA_SUCCESS, cuEventElapsedTime(milliseconds, 1, 2));
        assertEquals(1.5f, milliseconds.get(0));

        assertEquals("THE_DRIVERS_NAME", errorName(CUDA_SUCCESS));
        assertEquals("CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER", errorName(36));
        assertEquals(12345, cuCtxSynchronize());
        assertNull(errorName(12345));
    }

    @Test
    void anOldDriverDoesWhatItCan() {
        outputOf(jvmWith(file("OLD_DRIVER")), "useOldDriver");
    }

    static void startTogether() throws Exception {
        int threads = 16;
        var barrier = new CyclicBarrier(threads);
        Callable<Boolean> firstCall = () -> switch (barrier.await() % 3) {
            case 0 -> cuInit(0) == CUDA_SUCCESS;
            case 1 -> CUDA.has("cuInit");
            default -> CUGL.Functions.GLInit == 0;
        };
        var pool = Executors.newFixedThreadPool(threads);
        var results = pool.invokeAll(Collections.nCopies(threads, firstCall));
        pool.shutdown();
        for (var result : results) {
            assertTrue(result.get());
        }
        IntBuffer loads = createIntBuffer(1);
        cuDeviceGetCount(loads);
        assertEquals(1, loads.get(0));
    }

    @Test
    void manyFirstCallsLoadOnce() {
        outputOf(jvmWith(file("OLD_DRIVER")), "startTogether");
    }
}
