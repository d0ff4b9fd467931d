package deviceobjects;

import static deviceobjects.Checks.rejects;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cubind.CudaDevice;
import cubind.CudaMemory;
import cubind.CudaStream;
import cubind.DeviceBuffer;
import cubind.PinnedBuffer;
import cubind.Region;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.lwjgl.cuda.CUuuid;

class RegionsTest extends OnDevice {
    /** A layout in {@code int}s, with a corner. */
    private record Layout(int pitch, int rows, int planes, int x, int y, int z) {
        static Layout around(Random random, int width, int height, int depth) {
            int x = random.nextInt(3);
            int y = random.nextInt(2);
            int z = random.nextInt(2);
            return new Layout(width + x + random.nextInt(2), height + y + random.nextInt(2), depth + z, x, y, z);
        }

        int length() {
            return pitch * rows * planes;
        }

        int index(int dx, int dy, int dz) {
            return ((z + dz) * rows + y + dy) * pitch + x + dx;
        }

        Region on(Region region) {
            return region.withPitch(4L * pitch, rows).at(4L * x, y, z);
        }
    }

    /** Copies a box between two kinds of memory, where null is an array, and compares with loops. */
    private static void compare(Random random, IntFunction<CudaMemory> makeTo, IntFunction<CudaMemory> makeFrom,
            int width, int height, int depth) {
        Layout to = Layout.around(random, width, height, depth);
        Layout from = Layout.around(random, width, height, depth);
        int[] source = new int[from.length()];
        Arrays.setAll(source, index -> index + 1);
        int[] expected = new int[to.length()];
        for (int z = 0; z < depth; z++) {
            for (int y = 0; y < height; y++) {
                System.arraycopy(source, from.index(0, y, z), expected, to.index(0, y, z), width);
            }
        }
        int[] actual = new int[to.length()];
        try (CudaMemory toMemory = makeTo.apply(4 * actual.length); CudaMemory fromMemory =
                makeFrom.apply(4 * source.length)) {
            to.on(region(toMemory, actual)).copyFrom(from.on(region(fromMemory, source)), 4L * width, height, depth);
            if (toMemory != null) {
                toMemory.copyTo(actual);
            }
        }
        assertArrayEquals(expected, actual,
                () -> width + " x " + height + " x " + depth + " from " + from + " to " + to);
    }

    private static Region region(CudaMemory memory, int[] contents) {
        if (memory == null) {
            return Region.of(contents);
        }
        memory.copyFrom(contents);
        memory.device().synchronize();
        return Region.of(memory);
    }

    private static void compareBothWays(IntFunction<CudaMemory> one, IntFunction<CudaMemory> other, int[]... boxes) {
        Random random = new Random(5);
        for (int[] box : boxes) {
            compare(random, one, other, box[0], box[1], box[2]);
            compare(random, other, one, box[0], box[1], box[2]);
        }
    }

    private static final int[][] SMALL = {{1, 1, 1}, {5, 1, 1}, {5, 4, 1}, {1, 1, 3}, {5, 1, 3}, {5, 4, 3}, {7, 3, 2},
            {2, 9, 4}};

    @Test
    void betweenEveryTwoKindsOfMemory() {
        compareBothWays(device::allocate, size -> null, SMALL);
        compareBothWays(device::allocate, device::allocate, SMALL);
        compareBothWays(device::allocate, device::allocatePinned, SMALL);
        compareBothWays(device::allocatePinned, size -> null, SMALL);
        compareBothWays(device::allocatePinned, device::allocatePinned, SMALL);
    }

    @Test
    void stagedInPartsOfRowsInRowsAndInPlanes() {
        compareBothWays(device::allocate, size -> null, new int[][] {{150_001, 2, 2}, {1001, 301, 2}, {33, 21, 701},
                {101, 401, 1}, {301, 70, 53}});
    }

    @Test
    void betweenTwoDevices() {
        assumeTrue(CudaDevice.count() > 1, "needs two devices");
        long before = Fake.IN_USE ? Fake.calls("cuMemcpy3DPeerAsync") : 0;
        compareBothWays(device::allocate, CudaDevice.get(1)::allocate, SMALL);
        compareBothWays(CudaDevice.get(1)::allocate, size -> null, new int[] {1001, 301, 2});
        Fake.require();
        assertTrue(Fake.calls("cuMemcpy3DPeerAsync") > before);
    }

    @Test
    void aPeerCopyComesAfterTheWorkOfTheSourceDevice() {
        assumeTrue(CudaDevice.count() > 1, "needs two devices");
        DeviceBuffer here = upload(0, 0, 0, 0);
        DeviceBuffer there = keep(CudaDevice.get(1).allocate(16));
        delay(device.defaultStream());
        here.fillFloat(1);
        there.copyFrom(here);
        assertArrayEquals(new float[] {1, 1, 1, 1}, floats(there));

        here.fillFloat(2);
        device.defaultStream().copy(Region.of(there).withPitch(8), Region.of(here), 4, 2, 1);
        device.defaultStream().copy(there.slice(12, 4), here.slice(0, 4));
        device.synchronize();
        assertArrayEquals(new float[] {2, 1, 2, 2}, floats(there));
    }

    @Test
    void aRegionWithNoPitchIsPacked() {
        DeviceBuffer buffer = upload(0, 0, 0, 0, 0, 0);
        Region.of(buffer).withPitch(12).at(4, 0, 0).copyFrom(Region.of(new float[] {9, 1, 2, 3, 4}, 1, 4), 8, 2);
        assertArrayEquals(new float[] {0, 1, 2, 0, 3, 4}, floats(buffer));
    }

    @Test
    void pitchesAndBoundsAreChecked() {
        Region buffer = Region.of(keep(device.allocate(100)));
        Region array = Region.of(new float[100]);
        Class<IndexOutOfBoundsException> outside = IndexOutOfBoundsException.class;
        rejects(outside, () -> buffer.withPitch(8).copyFrom(array, 12, 2), "12 bytes",
                "a row of the destination has 8");
        rejects(outside, () -> buffer.copyFrom(array.withPitch(16).at(8, 0, 0), 12, 2), "20 bytes",
                "a row of the source has 16");
        rejects(outside, () -> buffer.withPitch(8, 2).copyFrom(array, 8, 3, 2), "3 rows",
                "a plane of the destination has 2");
        rejects(outside, () -> buffer.withPitch(48).copyFrom(array, 8, 3), "104 bytes", "the destination has 100");
        rejects(outside, () -> buffer.withPitch(1L << 62).copyFrom(array, 4, 5), "the destination has 100");
        rejects(outside, () -> buffer.withPitch(4, 1L << 62).at(0, 0, 4).copyFrom(array, 4, 1),
                "the destination has 100");
        rejects(outside, () -> buffer.copyFrom(array, 1L << 32, 1L << 32), "the destination has 100");
        rejects(IllegalArgumentException.class, () -> buffer.copyFrom(array.withPitch(10), 8, 2), "source",
                "multiples of 4");
        rejects(IllegalArgumentException.class, () -> buffer.copyFrom(array, 8, -1), "height");
        rejects(IllegalArgumentException.class, () -> buffer.withPitch(0), "pitch");
        rejects(IllegalArgumentException.class, () -> array.copyFrom(array, 4, 1), "neither");
        // The last row need not be followed by its padding.
        buffer.withPitch(48).copyFrom(array, 4, 3);
    }

    @Test
    void sidesThatShareAByteAreRefusedAndThoseThatInterleaveAreCopied() {
        Random random = new Random(1);
        byte[] before = randomBytes(600);
        for (CudaMemory memory : List.of(keep(device.allocate(600)), keep(device.allocatePinned(600)))) {
            int refused = 0;
            for (int round = 0; round < 300; round++) {
                int width = 1 + random.nextInt(4);
                int height = 1 + random.nextInt(4);
                int depth = 1 + random.nextInt(2);
                Region[] sides = new Region[2];
                int[][] places = new int[2][];
                for (int side = 0; side < 2; side++) {
                    int start = random.nextInt(30);
                    int pitch = width + random.nextInt(12);
                    int rows = height + random.nextInt(3);
                    sides[side] = Region.of(memory.slice(start, 500)).withPitch(pitch, rows);
                    places[side] = IntStream.range(0, width * height * depth)
                            .map(i -> start + (i / width / height * rows + i / width % height) * pitch + i % width).toArray();
                }
                memory.copyFrom(before);
                byte[] expected = before.clone();
                if (IntStream.concat(IntStream.of(places[0]), IntStream.of(places[1])).distinct().count() < 2 * places[0].length) {
                    refused++;
                    rejects(IllegalArgumentException.class, () -> sides[0].copyFrom(sides[1], width, height, depth), "overlaps");
                    rejects(IllegalArgumentException.class,
                            () -> device.defaultStream().copy(sides[0], sides[1], width, height, depth), "overlaps");
                } else {
                    sides[0].copyFrom(sides[1], width, height, depth);
                    IntStream.range(0, places[0].length).forEach(i -> expected[places[0][i]] = before[places[1][i]]);
                }
                assertArrayEquals(expected, bytes(memory));
            }
            assertTrue(refused > 50 && refused < 250, refused + " were refused");
        }
    }

    @Test
    void pinnedMemoryOverlapsItsOwnView() {
        PinnedBuffer pinned = keep(device.allocatePinned(16));
        rejects(IllegalArgumentException.class, () -> pinned.copyFrom(pinned.asByteBuffer().position(4)), "overlaps");
        pinned.copyFrom(pinned.asByteBuffer().put(8, (byte) 7).position(8));
        assertEquals(7, bytes(pinned)[0]);
    }

    @Test
    void anAsynchronousCopyRefusesMemoryThatTheCollectorManages() {
        CudaStream stream = keep(device.createStream());
        DeviceBuffer buffer = upload(1, 2, 3, 4);
        rejects(IllegalArgumentException.class,
                () -> stream.copy(Region.of(buffer), Region.of(new float[4]), 16, 1, 1), "source", "PinnedBuffer");
        rejects(IllegalArgumentException.class,
                () -> stream.copy(Region.of(CUuuid.create()), Region.of(buffer), 16, 1, 1), "destination");

        PinnedBuffer column = keep(device.allocatePinned(8));
        stream.copy(Region.of(column), Region.of(buffer).withPitch(8).at(4, 0, 0), 4, 2, 1);
        stream.synchronize();
        assertArrayEquals(new float[] {2, 4}, floats(column));
    }
}
