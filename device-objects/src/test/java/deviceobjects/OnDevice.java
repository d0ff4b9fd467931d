package deviceobjects;

import static org.junit.jupiter.api.Assertions.assertEquals;

import cubind.CudaDevice;
import cubind.CudaMemory;
import cubind.CudaStream;
import cubind.DeviceBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Closes what a test made, and fails it if the simulated driver saw a call that breaks CUDA's rules. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class OnDevice {
    final CudaDevice device = CudaDevice.get(0);

    private final long violations = Fake.violations();
    private final Deque<AutoCloseable> made = new ArrayDeque<>();

    final <T extends AutoCloseable> T keep(T resource) {
        made.push(resource);
        return resource;
    }

    final DeviceBuffer upload(float... values) {
        DeviceBuffer buffer = keep(device.allocate((long) values.length * Float.BYTES));
        buffer.copyFrom(values);
        return buffer;
    }

    static float[] floats(CudaMemory memory) {
        float[] values = new float[(int) (memory.size() / Float.BYTES)];
        memory.copyTo(values);
        return values;
    }

    static byte[] bytes(CudaMemory memory) {
        byte[] values = new byte[(int) memory.size()];
        memory.copyTo(values);
        return values;
    }

    static byte[] randomBytes(int count) {
        byte[] values = new byte[count];
        new java.util.SplittableRandom(count).nextBytes(values);
        return values;
    }

    /** Makes a real stream lag, as the simulated ones always do. */
    static void delay(CudaStream stream) {
        if (!Fake.IN_USE) {
            stream.addCallback(() -> LockSupport.parkNanos(30_000_000));
        }
    }

    @AfterEach
    final void closeAll() throws Exception {
        device.synchronize();
        for (AutoCloseable resource : made) {
            resource.close();
        }
        assertEquals(violations, Fake.violations(), "violations");
    }
}
