package deviceobjects;

import static deviceobjects.Checks.onThreads;
import static deviceobjects.Checks.onVirtualThreads;
import static deviceobjects.Checks.rejects;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cubind.DeviceBuffer;
import cubind.Region;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Buffers of {@code Arena.ofConfined()}, which the threads that help with a copy may not touch. */
class ArenasTest extends OnDevice {
    /** By reflection, since the tests are compiled for Java 17. */
    private static final class Confined {
        final AutoCloseable arena;
        final ByteBuffer bytes;

        Confined(long size) throws ReflectiveOperationException {
            Class<?> type = Class.forName("java.lang.foreign.Arena");
            arena = (AutoCloseable) type.getMethod("ofConfined").invoke(null);
            Object segment = type.getMethod("allocate", long.class).invoke(arena, size);
            bytes = (ByteBuffer) Class.forName("java.lang.foreign.MemorySegment").getMethod("asByteBuffer").invoke(segment);
        }
    }

    @BeforeAll
    static void requireArenas() {
        assumeTrue(Runtime.version().feature() >= 22, "needs java.lang.foreign");
    }

    private void roundTrip(int count) throws Exception {
        int[] values = IntStream.range(0, count).toArray();
        Confined memory = new Confined(4L * (count + 1));
        try (DeviceBuffer buffer = device.allocate(4L * count)) {
            for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
                IntBuffer ints = memory.bytes.order(order).asIntBuffer().put(1, values).position(1);
                int[] found = new int[count];
                buffer.fillInt(0);
                buffer.copyFrom(ints);
                buffer.copyTo(found);
                assertArrayEquals(values, found);
                buffer.copyTo(ints.put(1, new int[count]));
                assertEquals(IntBuffer.wrap(values), ints);
            }
        } finally {
            memory.arena.close();
        }
    }

    @Test
    void aCopyThatSeveralThreadsShare() throws Exception {
        roundTrip(4 << 20);
    }

    @Test
    void aVirtualThreadsCopy() throws Exception {
        onVirtualThreads(1, index -> roundTrip(3));
    }

    @Test
    void theArenasRulesStillHold() throws Exception {
        Region target = Region.of(upload(1));
        Confined memory = new Confined(4);
        Region source = Region.of(memory.bytes);
        onThreads(1, index -> rejects(RuntimeException.class, () -> target.copyFrom(source, 4, 1), "owning thread"));
        memory.arena.close();
        rejects(IllegalStateException.class, () -> target.copyFrom(source, 4, 1), "closed");
    }
}
