package deviceobjects;

import static deviceobjects.Checks.onThreads;
import static deviceobjects.Checks.rejects;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.cuda.CU.CUDA_ERROR_ECC_UNCORRECTABLE;
import static org.lwjgl.system.MemoryUtil.memByteBuffer;
import static org.lwjgl.system.MemoryUtil.memCallocFloat;
import static org.lwjgl.system.MemoryUtil.memFree;
import static org.lwjgl.system.MemoryUtil.memGetFloat;

import cubind.CudaDevice;
import cubind.CudaException;
import cubind.CudaFunction;
import cubind.CudaMemory;
import cubind.CudaStream;
import cubind.DeviceBuffer;
import cubind.KernelArguments;
import cubind.LaunchConfig;
import cubind.PinnedBuffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.lwjgl.BufferUtils;
import org.lwjgl.cuda.CUmemLocation;
import support.ChildJvm;

class CopiesTest extends OnDevice {
    /** Sizes on both sides of each change of method, and with a short last piece. */
    static final int[] SIZES = {0, 1, 24 << 10, (24 << 10) + 1, (256 << 10) - 1, 256 << 10, 512 << 10, (512 << 10) + 1,
            1 << 20, (1 << 20) + 3, 1536 << 10, (1536 << 10) + 1, 2 << 20, (2 << 20) + 1, 3 << 20, (3 << 20) + 1,
            (65 << 20) + 5};

    @Test
    void everySizeArrivesWhole() {
        for (int size : SIZES) {
            byte[] data = randomBytes(size);
            try (DeviceBuffer buffer = device.allocate(size); PinnedBuffer pinned = device.allocatePinned(size)) {
                // Each direction is checked by the driver's own copy, not by its reverse.
                buffer.copyFrom(data);
                buffer.copyTo(pinned);
                assertEquals(ByteBuffer.wrap(data), memByteBuffer(pinned.address(), size), "up " + size);
                buffer.fillByte((byte) 0);
                buffer.copyFrom(pinned);
                assertArrayEquals(data, bytes(buffer), "down " + size);
            }
        }
    }

    /** Uploads two elements, compares their bytes, and downloads them again. */
    private void roundTrip(Consumer<CudaMemory> up, Consumer<ByteBuffer> expected, Consumer<CudaMemory> down) {
        ByteBuffer bytes = ByteBuffer.allocate(16).order(ByteOrder.LITTLE_ENDIAN);
        expected.accept(bytes);
        DeviceBuffer buffer = keep(device.allocate(bytes.position()));
        up.accept(buffer);
        assertEquals(bytes.flip(), ByteBuffer.wrap(bytes(buffer)));
        down.accept(buffer);
    }

    @Test
    void everyArrayTypeWithOffsetAndLength() {
        byte[] b = {1, 2, 3, 4};
        roundTrip(m -> m.copyFrom(b, 1, 2), x -> x.put((byte) 2).put((byte) 3), m -> m.copyTo(b, 0, 2));
        assertArrayEquals(new byte[] {2, 3, 3, 4}, b);
        short[] s = {1, 2, 3, 4};
        roundTrip(m -> m.copyFrom(s, 1, 2), x -> x.putShort((short) 2).putShort((short) 3), m -> m.copyTo(s, 2, 2));
        assertArrayEquals(new short[] {1, 2, 2, 3}, s);
        char[] c = {'a', 'b', 'c', 'd'};
        roundTrip(m -> m.copyFrom(c, 1, 2), x -> x.putChar('b').putChar('c'), m -> m.copyTo(c, 2, 2));
        assertEquals("abbc", new String(c));
        int[] i = {1, 2, 3, 4};
        roundTrip(m -> m.copyFrom(i, 1, 2), x -> x.putInt(2).putInt(3), m -> m.copyTo(i, 2, 2));
        assertArrayEquals(new int[] {1, 2, 2, 3}, i);
        long[] l = {1, 2, 3, 4};
        roundTrip(m -> m.copyFrom(l, 1, 2), x -> x.putLong(2).putLong(3), m -> m.copyTo(l, 2, 2));
        assertArrayEquals(new long[] {1, 2, 2, 3}, l);
        float[] f = {1, 2, 3, 4};
        roundTrip(m -> m.copyFrom(f, 1, 2), x -> x.putFloat(2).putFloat(3), m -> m.copyTo(f, 2, 2));
        assertArrayEquals(new float[] {1, 2, 2, 3}, f);
        double[] d = {1, 2, 3, 4};
        roundTrip(m -> m.copyFrom(d, 1, 2), x -> x.putDouble(2).putDouble(3), m -> m.copyTo(d, 2, 2));
        assertArrayEquals(new double[] {1, 2, 2, 3}, d);
    }

    @Test
    void nioBuffersOfEveryKind() {
        DeviceBuffer buffer = keep(device.allocate(8));
        FloatBuffer bigEndian = ByteBuffer.allocate(12).asFloatBuffer();
        for (FloatBuffer source : List.of(FloatBuffer.allocate(3), BufferUtils.createFloatBuffer(3), bigEndian)) {
            buffer.fillInt(0);
            buffer.copyFrom(source.put(0, new float[] {1, 2, 3}).position(1).asReadOnlyBuffer());
            assertArrayEquals(new float[] {2, 3}, floats(buffer));
            buffer.fillFloat(9);
            buffer.copyTo(source);
            assertEquals(1, source.position());
            assertEquals(FloatBuffer.wrap(new float[] {1, 9, 9}), source.rewind());
            rejects(IllegalArgumentException.class, () -> buffer.copyTo(source.asReadOnlyBuffer()), "destination",
                    "read-only");
        }
    }

    @Test
    void structsAndArraysOfThem() {
        CUmemLocation.Buffer structs = CUmemLocation.create(3);
        structs.get(1).id(7);
        structs.get(2).id(8);
        DeviceBuffer buffer = keep(device.allocate(2L * CUmemLocation.SIZEOF));
        buffer.copyFrom(structs.position(1));
        CUmemLocation one = CUmemLocation.create();
        buffer.slice(CUmemLocation.SIZEOF, CUmemLocation.SIZEOF).copyTo(one);
        assertEquals(8, one.id());
        buffer.copyFrom(one.id(5));
        buffer.copyTo(structs.position(0).limit(2));
        assertEquals(List.of(5, 8), structs.stream().map(CUmemLocation::id).toList());
    }

    @Test
    void boundsAreChecked() {
        DeviceBuffer buffer = upload(1, 2, 3, 4);
        rejects(IndexOutOfBoundsException.class, () -> buffer.copyFrom(new float[5]), "20 bytes", "destination has 16");
        rejects(IndexOutOfBoundsException.class, () -> buffer.slice(4, 8).copyTo(new int[3]), "12 bytes",
                "source has 8");
        assertThrows(IndexOutOfBoundsException.class, () -> buffer.copyFrom(new float[2], 1, 2));
        assertThrows(IndexOutOfBoundsException.class, () -> buffer.copyTo(new float[2], -1, 1));
        assertThrows(IndexOutOfBoundsException.class, () -> buffer.slice(12, 5));
        assertThrows(IndexOutOfBoundsException.class, () -> buffer.slice(Long.MAX_VALUE, 2));
        rejects(IllegalArgumentException.class, () -> buffer.slice(0, 8).copyFrom(buffer.slice(4, 8)), "overlaps");
        rejects(IllegalArgumentException.class, () -> device.allocate(-1), "size");
        assertArrayEquals(new float[] {1, 2, 3, 4}, floats(buffer));
    }

    @Test
    void fillsSetTheirSliceAndNothingElse() {
        DeviceBuffer buffer = keep(device.allocate(48));
        buffer.fillByte((byte) -1);
        buffer.slice(2, 2).fillShort((short) 0x1234);
        buffer.slice(4, 4).fillFloat(1);
        buffer.slice(8, 16).fillLong(0x1122334455667788L);
        buffer.slice(24, 8).fillDouble(0);
        buffer.slice(32, 8).fillInt(5);
        buffer.slice(48, 0).fillInt(5);
        long[] words = new long[6];
        buffer.copyTo(words);
        assertArrayEquals(new long[] {0x3F8000001234FFFFL, 0x1122334455667788L, 0x1122334455667788L, 0, 0x500000005L,
                -1}, words);
        rejects(IllegalArgumentException.class, () -> buffer.slice(2, 4).fillInt(0), "4 bytes");
        rejects(IllegalArgumentException.class, () -> buffer.slice(0, 12).fillDouble(0), "8 bytes");

        double[] many = new double[1_000_003];
        DeviceBuffer large = keep(device.allocate(8L * many.length));
        large.fillDouble(Math.PI);
        large.copyTo(many);
        assertTrue(Arrays.stream(many).allMatch(value -> value == Math.PI));
    }

    @Test
    void aCopyComesAfterEarlierWorkAndBeforeLaterWork() {
        CudaFunction add = Kernels.ADD;
        CudaStream stream = keep(device.createStream());
        for (int count : new int[] {16, 20_000, 200_000, 1_500_000}) {
            float[] values = new float[count];
            DeviceBuffer buffer = upload(values);
            KernelArguments doubling = KernelArguments.of(buffer, buffer, count);
            delay(stream);
            add.launch(LaunchConfig.covering(count, 256), stream, doubling);
            Arrays.fill(values, 1);
            buffer.copyFrom(values);
            Arrays.fill(values, -1);
            delay(stream);
            add.launch(LaunchConfig.covering(count, 256), stream, doubling);
            Arrays.fill(values, 2);
            assertArrayEquals(values, floats(buffer), count + " floats");
        }
    }

    @Test
    void aStagingSlotIsNotReusedWhileItsCopyIsPending() {
        DeviceBuffer first = keep(device.allocate(100_000));
        DeviceBuffer second = keep(device.allocate(100_000));
        byte[] data = randomBytes(100_000);
        first.copyFrom(data);
        second.copyTo(new byte[100_000]);
        second.copyFrom(new byte[100_000]);
        assertArrayEquals(data, bytes(first));
    }

    @Test
    void stagingPinsBoundedMemoryHoweverManyThreadsCopy() throws Exception {
        byte[] data = randomBytes(5 << 20);
        long before = Fake.IN_USE ? Fake.pinnedBytes() : 0;
        onThreads(24, index -> {
            try (DeviceBuffer buffer = device.allocate(data.length)) {
                buffer.copyFrom(data);
                assertArrayEquals(data, bytes(buffer));
            }
        });
        Fake.require();
        assertTrue(Fake.pinnedBytes() - before <= 8L * (Integer.getInteger("cubind.copyThreads") + 4) << 20);
        assertTrue(Thread.getAllStackTraces().keySet().stream().anyMatch(thread ->
                thread.getName().equals("cubind-copy")));
    }

    @Test
    void aFailureInAStagedCopyIsThrownAndTheNextCopyWorks() {
        Fake.require();
        byte[] data = randomBytes(5 << 20);
        DeviceBuffer buffer = keep(device.allocate(data.length));
        Fake.failNext("cuMemcpyAsync", CUDA_ERROR_ECC_UNCORRECTABLE);
        rejects(CudaException.class, () -> buffer.copyFrom(data), "cuMemcpyAsync", "ECC_UNCORRECTABLE");
        buffer.copyFrom(data);
        assertArrayEquals(data, bytes(buffer));
    }

    static class RoundTrip {
        public static void main(String[] arguments) {
            byte[] data = randomBytes(5 << 20);
            try (DeviceBuffer buffer = CudaDevice.get(0).allocate(data.length)) {
                buffer.copyFrom(data);
                System.out.print(Arrays.equals(data, bytes(buffer)));
            }
        }
    }

    @Test
    @Tag("once")
    void copiesWorkWhenNoMemoryCanBePinned() {
        Fake.require();
        assertEquals(new ChildJvm.Result(0, "true", ""),
                ChildJvm.of(RoundTrip.class).env("FAKE_NO_PINNED_MEMORY", 1).run());
    }

    @Test
    void offsetsAndSizesPass2GiB() {
        long size = (5L << 30) + 8;
        DeviceBuffer buffer = keep(device.allocate(size));
        assertEquals(size, buffer.size());
        buffer.slice(8, 8).fillFloat(0);
        buffer.slice((4L << 30) + 8, 8).copyFrom(new float[] {1, 2});
        assertArrayEquals(new float[] {0, 0}, floats(buffer.slice(8, 8)));
        assertArrayEquals(new float[] {1, 2}, floats(buffer.slice(4L << 30, 16).slice(8, 8)));

        PinnedBuffer pinned = keep(device.allocatePinned((2L << 30) + 8));
        rejects(IllegalStateException.class, pinned::asByteBuffer, "slice");
        pinned.slice(pinned.size() - 8, 8).copyFrom(buffer.slice((4L << 30) + 8, 8));
        assertEquals(2, memGetFloat(pinned.address() + pinned.size() - 4));
    }

    @Test
    void aDirectBuffersPositionPasses2GiB() {
        int position = 1 << 30;
        FloatBuffer huge = memCallocFloat(position + 2);
        DeviceBuffer buffer = upload(0, 0);
        buffer.copyFrom(huge.put(position, 1).put(position + 1, 2).position(position));
        memFree(huge.rewind());
        assertArrayEquals(new float[] {1, 2}, floats(buffer));
    }

    @Test
    @Tag("once")
    void anArrayOfMoreThan2GiBArrivesWhole() {
        assumeTrue(!Fake.IN_USE, "needs a GPU, as simulating one would take over 4 GiB");
        long[] values = new long[(1 << 28) + 5];
        Arrays.setAll(values, index -> index);
        DeviceBuffer buffer = keep(device.allocate(8L * values.length));
        buffer.copyFrom(values);
        long[] last = new long[1];
        buffer.slice(buffer.size() - 8, 8).copyTo(last);
        assertEquals(values.length - 1, last[0]);
        Arrays.fill(values, -1);
        buffer.copyTo(values);
        for (int i = 0; i < values.length; i++) {
            if (values[i] != i) {
                assertEquals(i, values[i]);
            }
        }
    }
}
