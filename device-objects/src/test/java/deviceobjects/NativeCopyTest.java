package deviceobjects;

import static deviceobjects.OnDevice.randomBytes;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.lwjgl.system.MemoryUtil.memByteBuffer;

import cubind.CudaDevice;
import cubind.DeviceBuffer;
import cubind.PinnedBuffer;
import cubind.Region;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import support.ChildJvm;

/** Copies that native code makes. These tests start JVMs of their own, since {@code -Xcheck:jni} turns those off. */
class NativeCopyTest {
    private static final String LOG_NATIVE_METHODS = "-Xlog:jni+resolve=debug";
    private static final String NATIVE_COPY = "cubind.NativeCopy.stream";
    private static final boolean HAS_NATIVE_COPIES =
            System.getProperty("os.arch").equals("amd64") && Runtime.version().feature() >= 25;

    static class Copies {
        static final CudaDevice DEVICE = CudaDevice.get(0);

        public static void main(String[] arguments) {
            for (String size : arguments) {
                ofEveryType(Integer.parseInt(size));
                withGaps(Integer.parseInt(size));
                inARow(Integer.parseInt(size));
                outOfBounds(Integer.parseInt(size));
            }
            System.out.println("violations: " + Fake.violations());
        }

        /** Reads the buffer by the driver's own copy. */
        static void assertHolds(ByteBuffer expected, DeviceBuffer buffer) {
            try (PinnedBuffer pinned = DEVICE.allocatePinned(buffer.size())) {
                buffer.copyTo(pinned);
                assertEquals(expected, memByteBuffer(pinned.address(), (int) pinned.size()));
            }
        }

        static void assertArrives(byte[] expected, int from, int to, Consumer<DeviceBuffer> upload) {
            try (DeviceBuffer buffer = DEVICE.allocate(to - from)) {
                buffer.fillByte((byte) 0);
                upload.accept(buffer);
                assertHolds(ByteBuffer.wrap(expected, from, to - from), buffer);
            }
        }

        /** Each leaves out three elements at the start and one at the end. */
        static void ofEveryType(int size) {
            byte[] data = randomBytes(size);
            ByteBuffer all = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN);
            short[] shorts = new short[size / 2];
            char[] chars = new char[size / 2];
            int[] ints = new int[size / 4];
            float[] floats = new float[size / 4];
            long[] longs = new long[size / 8];
            double[] doubles = new double[size / 8];
            all.asShortBuffer().get(shorts);
            all.asCharBuffer().get(chars);
            all.asIntBuffer().get(ints);
            all.asFloatBuffer().get(floats);
            all.asLongBuffer().get(longs);
            all.asDoubleBuffer().get(doubles);
            assertArrives(data, 3, size - 1, buffer -> buffer.copyFrom(data, 3, size - 4));
            assertArrives(data, 6, size - 2, buffer -> buffer.copyFrom(shorts, 3, shorts.length - 4));
            assertArrives(data, 6, size - 2, buffer -> buffer.copyFrom(chars, 3, chars.length - 4));
            assertArrives(data, 12, size - 4, buffer -> buffer.copyFrom(ints, 3, ints.length - 4));
            assertArrives(data, 12, size - 4, buffer -> buffer.copyFrom(floats, 3, floats.length - 4));
            assertArrives(data, 24, size - 8, buffer -> buffer.copyFrom(longs, 3, longs.length - 4));
            assertArrives(data, 24, size - 8, buffer -> buffer.copyFrom(doubles, 3, doubles.length - 4));

            IntBuffer slice = IntBuffer.wrap(ints).slice(2, ints.length - 3).position(1);
            IntBuffer bigEndian = ByteBuffer.allocate(size).asIntBuffer().put(0, ints).slice(3, ints.length - 4);
            for (IntBuffer source : List.of(slice, slice.asReadOnlyBuffer(), bigEndian)) {
                assertArrives(data, 12, size - 4, buffer -> buffer.copyFrom(source));
            }

            int[] returned = new int[ints.length];
            assertArrives(data, 12, size - 4, buffer -> {
                buffer.copyFrom(slice);
                buffer.copyTo(IntBuffer.wrap(returned).slice(2, ints.length - 3).position(1));
            });
            ints[0] = ints[1] = ints[2] = ints[ints.length - 1] = 0;
            assertArrayEquals(ints, returned);
        }

        /** Rows of an odd length begin at every alignment. */
        static void withGaps(int size) {
            int width = 8193;
            int pitch = width + 6;
            int height = Math.max(1, size / width / 2);
            byte[] data = randomBytes(2 * (height + 1) * pitch);
            byte[] packed = new byte[2 * height * width];
            byte[] rowsAlone = new byte[data.length];
            for (int row = 0; row < 2 * height; row++) {
                int start = (row + row / height + 1) * pitch + 5;
                System.arraycopy(data, start, packed, row * width, width);
                System.arraycopy(data, start, rowsAlone, start, width);
            }
            byte[] returned = new byte[data.length];
            assertArrives(packed, 0, packed.length, buffer -> {
                Region onDevice = Region.of(buffer);
                onDevice.copyFrom(Region.of(data).withPitch(pitch, height + 1).at(5, 1, 0), width, height, 2);
                Region.of(returned).withPitch(pitch, height + 1).at(5, 1, 0).copyFrom(onDevice, width, height, 2);
            });
            assertArrayEquals(rowsAlone, returned);
        }

        /** Each is staged while the one before it may be on its way. */
        static void inARow(int size) {
            byte[] data = randomBytes(size + 5);
            List<DeviceBuffer> buffers = IntStream.range(0, 5).mapToObj(index -> DEVICE.allocate(size)).toList();
            for (int i = 0; i < buffers.size(); i++) {
                buffers.get(i).copyFrom(data, i, size);
            }
            for (int i = 0; i < buffers.size(); i++) {
                assertHolds(ByteBuffer.wrap(data, i, size), buffers.get(i));
                buffers.get(i).close();
            }
        }

        static void outOfBounds(int size) {
            int[] ints = new int[size / 4];
            try (DeviceBuffer buffer = DEVICE.allocate(size)) {
                for (int offset : new int[] {-1, 1, Integer.MAX_VALUE}) {
                    assertThrows(IndexOutOfBoundsException.class, () -> buffer.copyFrom(ints, offset, ints.length));
                    assertThrows(IndexOutOfBoundsException.class, () -> buffer.copyTo(ints, offset, ints.length));
                }
                assertThrows(IndexOutOfBoundsException.class, () -> buffer.copyFrom(ints, 0, -1));
                assertThrows(IndexOutOfBoundsException.class, () -> buffer.slice(0, size - 1).copyFrom(ints));
            }
        }
    }

    private static String run(ChildJvm jvm, String... arguments) {
        ChildJvm.Result result = jvm.option("-Dfake.driver=" + Fake.IN_USE).option("-Dcubind.copyThreads=3").run(arguments);
        assertEquals(0, result.status(), result.err());
        Checks.assertContains(result.out(), "violations: 0");
        return result.out();
    }

    @Test
    void everyByteArrivesAndNoOtherAndBeforeJava25NoCopyIsNative() {
        String log = run(ChildJvm.of(Copies.class).option(LOG_NATIVE_METHODS),
                "40", "20008", "30008", "700008", "2900008", "5000008");
        assertEquals(HAS_NATIVE_COPIES, log.contains(NATIVE_COPY));
    }

    @Test
    void noneIsMadeIfTheJvmWouldCopyTheWholeArrayOrTheUserForbidsThem() {
        for (String option : List.of("-Xcheck:jni", "-Dcubind.criticalRegions=false")) {
            String log = run(ChildJvm.of(Copies.class).option(LOG_NATIVE_METHODS).option(option), "700008");
            Checks.assertContains(log, "cubind.internal.DynamicLinker.open");
            assertFalse(log.contains(NATIVE_COPY), option);
        }
    }
}
