package layer;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import cubind.CudaDevice;
import cubind.DeviceBuffer;
import cubind.Region;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import support.ChildJvm;

/** Uploads that native code stages. These tests start JVMs of their own, since {@code -Xcheck:jni} turns that off. */
class StreamingTest {
    private static final String LOG_NATIVE_METHODS = "-Xlog:jni+resolve=debug";
    private static final String STREAMED = "cubind.StreamingStores.copy";

    static class Uploads {
        static final CudaDevice DEVICE = CudaDevice.get(0);

        public static void main(String[] arguments) {
            for (String size : arguments) {
                ofEveryType(Integer.parseInt(size));
                withGaps(Integer.parseInt(size));
            }
            System.out.println("violations: " + Fake.violations());
        }

        static void assertArrives(byte[] expected, int from, int to, Consumer<DeviceBuffer> upload) {
            try (DeviceBuffer buffer = DEVICE.allocate(to - from)) {
                buffer.fillByte((byte) 0);
                upload.accept(buffer);
                assertArrayEquals(Arrays.copyOfRange(expected, from, to), OnDevice.bytes(buffer));
            }
        }

        /** Each leaves out three elements at the start and one at the end. */
        static void ofEveryType(int size) {
            byte[] data = OnDevice.randomBytes(size);
            ByteBuffer all = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN);
            char[] chars = new char[size / 2];
            int[] ints = new int[size / 4];
            double[] doubles = new double[size / 8];
            all.asCharBuffer().get(chars);
            all.asIntBuffer().get(ints);
            all.asDoubleBuffer().get(doubles);
            assertArrives(data, 3, size - 1, buffer -> buffer.copyFrom(data, 3, size - 4));
            assertArrives(data, 6, size - 2, buffer -> buffer.copyFrom(chars, 3, chars.length - 4));
            assertArrives(data, 24, size - 8, buffer -> buffer.copyFrom(doubles, 3, doubles.length - 4));

            IntBuffer slice = IntBuffer.wrap(ints).slice(2, ints.length - 3).position(1);
            IntBuffer bigEndian = ByteBuffer.allocate(size).asIntBuffer().put(0, ints).slice(3, ints.length - 4);
            for (IntBuffer source : List.of(slice, slice.asReadOnlyBuffer(), bigEndian)) {
                assertArrives(data, 12, size - 4, buffer -> buffer.copyFrom(source));
            }
        }

        /** Rows of an odd length begin at every alignment. */
        static void withGaps(int size) {
            int width = 8193;
            int pitch = width + 6;
            int height = size / width / 2;
            byte[] data = OnDevice.randomBytes(2 * (height + 1) * pitch);
            byte[] expected = new byte[2 * height * width];
            for (int row = 0; row < 2 * height; row++) {
                System.arraycopy(data, (row + row / height + 1) * pitch + 5, expected, row * width, width);
            }
            Region source = Region.of(data).withPitch(pitch, height + 1).at(5, 1, 0);
            assertArrives(expected, 0, expected.length, buffer -> Region.of(buffer).copyFrom(source, width, height, 2));
        }
    }

    private static String run(ChildJvm jvm, String... arguments) {
        ChildJvm.Result result = jvm.option("-Dfake.driver=" + Fake.IN_USE).option("-Dcubind.copyThreads=3").run(arguments);
        assertEquals(0, result.status(), result.err());
        Checks.assertContains(result.out(), "violations: 0");
        return result.out();
    }

    @Test
    void everyByteArrivesAndOnlyJava25Streams() {
        String log = run(ChildJvm.of(Uploads.class).option(LOG_NATIVE_METHODS), "30008", "700008", "5000008");
        assertEquals(Runtime.version().feature() >= 25 && System.getProperty("os.arch").equals("amd64"),
                log.contains(STREAMED));
    }

    @Test
    void aJvmThatWouldCopyTheWholeArrayForEachPieceDoesNotStream() {
        String log = run(ChildJvm.of(Uploads.class).option(LOG_NATIVE_METHODS).option("-Xcheck:jni"), "30008");
        Checks.assertContains(log, "cubind.internal.DynamicLinker.open");
        assertFalse(log.contains(STREAMED));
    }

    static class AllocatesDuringUploads {
        static Object kept;

        public static void main(String[] arguments) {
            float[] values = new float[1 << 18];
            for (int i = 0; i < 3; i++) {
                DeviceBuffer buffer = CudaDevice.get(0).allocate(4L * values.length);
                Thread uploader = new Thread(() -> {
                    while (true) {
                        buffer.copyFrom(values);
                    }
                });
                uploader.setDaemon(true);
                uploader.start();
            }
            for (int round = 0; round < 30; round++) {
                fillMostOfTheHeap();
                // This fits only after a full collection.
                kept = new Object[10 << 20];
                kept = null;
            }
            System.out.println("violations: " + Fake.violations());
        }

        static void fillMostOfTheHeap() {
            List<byte[]> garbage = new ArrayList<>();
            for (int i = 0; i < 25_000; i++) {
                garbage.add(new byte[1000]);
            }
        }
    }

    @Test
    void uploadsNeverKeepTheCollectorFromMakingRoom() {
        for (String collector : List.of("G1", "Parallel")) {
            run(ChildJvm.of(AllocatesDuringUploads.class).option("-Xmx72m").option("-XX:-UseSerialGC")
                    .option("-XX:+Use" + collector + "GC"));
        }
    }
}
