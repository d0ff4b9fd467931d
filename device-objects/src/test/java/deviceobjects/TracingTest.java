package deviceobjects;

import static deviceobjects.Checks.assertContains;
import static deviceobjects.Checks.onVirtualThreads;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.cuda.CU.cuDeviceGet;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.lwjgl.BufferUtils;
import support.ChildJvm;

class TracingTest {
    static class BothLayers {
        public static void main(String[] arguments) throws Exception {
            ThreadsTest.compute(0);
            cuDeviceGet(BufferUtils.createIntBuffer(1), 99);
            if (Runtime.version().feature() >= 21) {
                // The logger's lock makes them change carriers between calls.
                onVirtualThreads(24, ThreadsTest::compute);
            }
            System.out.print("violations: " + Fake.violations());
        }
    }

    private static String log(boolean trace) {
        ChildJvm.Result result = ChildJvm.of(BothLayers.class).option("-Dfake.driver="
                + Fake.IN_USE).option("-Dcubind.trace=" + trace).run();
        assertEquals("violations: 0", result.out(), result.err());
        return result.err();
    }

    @Test
    void logsTheCallsOfBothLayers() {
        String log = log(true);
        assertContains(log, "cuMemAlloc_v2(", "cuMemcpyAsync(", "cuLaunchKernelEx(", "cuMemFree_v2(", "CUDA_SUCCESS");
        assertTrue(log.lines().anyMatch(line ->
                line.matches(".*cuDeviceGet\\(.*99\\).*CUDA_ERROR_INVALID_DEVICE.*\\d ?[nuµm?]s.*")), log);
    }

    @Test
    @Tag("once")
    void isSilentWhenOff() {
        assertEquals("", log(false));
    }
}
