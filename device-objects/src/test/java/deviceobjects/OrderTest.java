package deviceobjects;

import static deviceobjects.Checks.onThreads;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.lwjgl.cuda.CU.CU_STREAM_CAPTURE_MODE_GLOBAL;

import cubind.*;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What names no stream comes between the work of blocking streams. Also runs with per-thread default streams. */
class OrderTest extends OnDevice {
    private final CudaFunction add = Kernels.ADD;

    private void doubleLate(CudaStream stream, CudaMemory memory) {
        int count = (int) (memory.size() / Float.BYTES);
        delay(stream);
        add.launch(LaunchConfig.covering(count, 256), stream, KernelArguments.of(memory, memory, count));
    }

    private static float[] all(float value, CudaMemory memory) {
        float[] values = new float[(int) (memory.size() / Float.BYTES)];
        Arrays.fill(values, value);
        return values;
    }

    private void assertOrdered(CudaStream stream) {
        for (int size : new int[] {16, 2 << 20}) {
            try (DeviceBuffer buffer = device.allocate(size); DeviceBuffer second = device.allocate(size);
                    PinnedBuffer pinned = device.allocatePinned(size); PinnedBuffer other = device.allocatePinned(size)) {
                for (CudaMemory memory : List.of(buffer, pinned)) {
                    doubleLate(stream, memory);
                    memory.copyFrom(all(1, memory));
                    doubleLate(stream, memory);
                    assertArrayEquals(all(2, memory), floats(memory));
                    for (CudaMemory copy : List.of(second, other)) {
                        memory.copyFrom(all(1, memory));
                        doubleLate(stream, memory);
                        copy.copyFrom(memory);
                        doubleLate(stream, copy);
                        assertArrayEquals(all(4, copy), floats(copy));
                    }
                }
                doubleLate(stream, buffer);
                buffer.fillFloat(3);
                doubleLate(stream, buffer);
                stream.synchronize();
                assertArrayEquals(all(6, buffer), floats(buffer));
            }
        }
    }

    private void assertAClosedStreamsWorkComesFirst() {
        DeviceBuffer buffer = upload(1);
        try (CudaStream stream = device.createStream()) {
            doubleLate(stream, buffer);
        }
        assertArrayEquals(new float[] {2}, floats(buffer));
    }

    @Test
    void inTheDefaultStream() {
        assertOrdered(device.defaultStream());
    }

    @Test
    void inACreatedStream() {
        assertOrdered(keep(device.createStream()));
        assertAClosedStreamsWorkComesFirst();
    }

    @Test
    void aSmallUploadInAStreamWaitsItsTurnToReadItsSource() {
        assumeFalse(Boolean.getBoolean("org.lwjgl.cuda.ptds"), "a per-thread default stream takes no turns");
        List<CudaStream> streams = List.of(device.defaultStream(), keep(device.createStream()));
        PinnedBuffer pinned = keep(device.allocatePinned(4));
        DeviceBuffer buffer = upload(0);
        for (int writer = 0; writer < 2; writer++) {
            device.synchronize();
            pinned.asByteBuffer().putFloat(1);
            doubleLate(streams.get(writer), pinned);
            streams.get(1 - writer).copy(buffer, pinned);
            assertArrayEquals(new float[] {2}, floats(buffer));
        }
    }

    @Test
    void whileAnotherThreadsCaptureForbidsTheLegacyStream() throws Exception {
        CudaStream captured = keep(device.createStream());
        CudaStream stream = keep(device.createStream());
        Raw.begin(captured, CU_STREAM_CAPTURE_MODE_GLOBAL);
        try {
            onThreads(1, index -> {
                assertOrdered(stream);
                assertAClosedStreamsWorkComesFirst();
            });
        } finally {
            Raw.destroy(stream, Raw.instantiate(stream, Raw.end(captured)));
        }
    }
}
