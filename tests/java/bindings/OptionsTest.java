package bindings;

import static bindings.Scenario.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.BufferUtils.*;
import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.system.MemoryUtil.NULL;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import support.ChildJvm;

/** The system properties that change what a call does. */
class OptionsTest {
    private static final String PER_THREAD = "-Dorg.lwjgl.cuda.ptds=true";
    private static final String TRACE = "-Dcubind.trace=true";

    private static ChildJvm recorded() {
        return jvmWith(file("RECORDER"));
    }

    static void callPerThread() {
        cuMemcpyHtoD(1, createByteBuffer(1));
        assertEquals("cuMemcpyHtoD_v2_ptds", Recorder.lastSymbol());
        cuInit(0);
        assertEquals("cuInit", Recorder.lastSymbol());

        cuGetProcAddress("cuInit", createPointerBuffer(1), 12000, CU_GET_PROC_ADDRESS_DEFAULT);
        assertEquals(CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, Recorder.lastArguments().get(3));
        cuGetProcAddress("cuInit", createPointerBuffer(1), 12000, CU_GET_PROC_ADDRESS_LEGACY_STREAM);
        assertEquals(CU_GET_PROC_ADDRESS_LEGACY_STREAM, Recorder.lastArguments().get(3));
    }

    @Test
    void ptdsSelectsThePerThreadSymbols() {
        quietly(recorded().option(PER_THREAD), OptionsTest.class, "callPerThread");
    }

    static void callUnchecked() {
        assertEquals(CUDA_SUCCESS, cuDeviceGetCount(createIntBuffer(1).position(1)));
    }

    @Test
    @Tag("once")
    void lwjglsSwitchTurnsTheChecksOff() {
        quietly(recorded().option("-Dorg.lwjgl.util.NoChecks=true"), OptionsTest.class, "callUnchecked");
    }

    static void callThree() {
        cuInit(0);
        ncuMemcpyHtoD(0xABC, NULL, 1024);
        cuCtxSynchronize();
    }

    @Test
    void tracingLogsSymbolArgumentsResultAndDuration() {
        String log = run(recorded().option(TRACE).option(PER_THREAD), OptionsTest.class, "callThree").err();
        String line = "cuMemcpyHtoD_v2_ptds\\(dstDevice=0xabc, srcHost=0x0, ByteCount=1024\\) = 0 \\(CUDA_SUCCESS\\) in [\\d.]+ us";
        assertEquals(1, log.lines().filter(logged -> logged.matches(".*" + line)).count(), log);
    }

    @Test
    @Tag("once")
    void tracingShowsMissingSymbolsAndUnknownResults() {
        String log = run(jvmWith(file("OLD_DRIVER")).option(TRACE), OptionsTest.class, "callThree").err();
        assertContains(log, "1024) = 36 (CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER) in", "cuCtxSynchronize() = 12345 in");
    }

    @Test
    @Tag("once")
    void withoutTracingItsCodeIsNeverLoaded() {
        String classes = quietly(recorded().option("-Xlog:class+load"), OptionsTest.class, "callThree");
        assertContains(classes, ".CudaGlue ");
        assertFalse(classes.contains("WatchedCudaGlue"));
    }
}
