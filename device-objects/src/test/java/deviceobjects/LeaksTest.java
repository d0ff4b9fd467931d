package deviceobjects;

import static deviceobjects.Checks.assertContains;
import static deviceobjects.Checks.await;
import static org.junit.jupiter.api.Assertions.*;

import cubind.*;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.lwjgl.system.MemoryUtil;
import support.ChildJvm;

/** Objects that are dropped unclosed, and the views of pinned memory. */
class LeaksTest extends OnDevice {
    private static void collect() {
        for (int i = 0; i < 4; i++) {
            System.gc();
            LockSupport.parkNanos(20_000_000);
        }
    }

    static class DropsEverything {
        static final List<String> FREES = List.of("cuMemFree_v2", "cuMemHostUnregister", "cuStreamDestroy_v2",
                "cuEventDestroy_v2", "cuModuleUnload", "cuLinkDestroy");

        public static void main(String[] arguments) {
            drop(CudaDevice.get(0));
            await(() -> FREES.stream().allMatch(free -> Fake.calls(free) == 1));
            collect();
        }

        static void drop(CudaDevice device) {
            DeviceBuffer buffer = device.allocate(4);
            buffer.copyFrom(new float[1]);
            KernelArguments arguments = KernelArguments.of(buffer, buffer.slice(0, 4), 1);
            device.load(".version").function("add").launch(LaunchConfig.of(1, 1), device.createStream(1, 0), arguments);
            arguments.pack();
            device.allocatePinned(4).asByteBuffer();
            device.createEvent();
            device.createLinker();
        }
    }

    @Test
    @Tag("once")
    void whatIsDroppedIsFreedAndLoggedOnce() {
        Fake.require();
        String log = Checks.passes(ChildJvm.of(DropsEverything.class)).err();
        assertEquals(1, log.lines().filter(line -> line.contains("never closed")).count(), log);
    }

    @Test
    void whatIsStillInReachOrWasHandedOutIsNotFreed() {
        long handedOut = device.allocate(8).slice(4, 4).address();
        DeviceBuffer slice = device.allocate(8).slice(0, 4);
        KernelArguments arguments = KernelArguments.of(slice, device.allocate(4), 1);
        CudaFunction add = device.load(Kernels.PTX).function("add");
        ByteBuffer view = device.allocatePinned(4).asByteBuffer();
        collect();
        add.launch(1, 1, arguments);
        device.synchronize();
        assertTrue(Raw.isAllocated(device.defaultStream(), handedOut));
        assertTrue(Raw.isAllocated(device.defaultStream(), MemoryUtil.memAddress(view)));
        Reference.reachabilityFence(view);
    }

    static class DropsMoreThanTheDeviceHas {
        public static void main(String[] arguments) {
            CudaDevice device = CudaDevice.get(0);
            for (int i = 0; i < 40; i++) {
                device.allocate(device.totalMemory() / 16);
            }
        }
    }

    @Test
    @Tag("once")
    void anAllocationThatFailsFirstFreesWhatWasDropped() {
        assertContains(Checks.passes(ChildJvm.of(DropsMoreThanTheDeviceHas.class)).err(), "never closed");
    }

    @Test
    void aViewKeepsItsContentsButNotThePinning() {
        int size = 8 << 20;
        PinnedBuffer pinned = device.allocatePinned(size);
        long address = pinned.address();
        pinned.copyFrom(new byte[size]);
        IntBuffer view = pinned.slice(8, size - 8).asByteBuffer().position(4).slice().asIntBuffer().put(size / 8, 5);
        pinned.close();
        assertFalse(Raw.isAllocated(device.defaultStream(), address));
        collect();
        keep(device.allocatePinned(size)).copyFrom(randomBytes(size));
        assertEquals(List.of(0, 5, 6), List.of(view.get(size / 16), view.get(size / 8), view.put(0, 6).get(0)));
    }

    static class ViewsAndCloses {
        public static void main(String[] arguments) throws IOException {
            CudaDevice device = CudaDevice.get(0);
            long before = residentBytes();
            for (int i = 0; i < 60; i++) {
                try (PinnedBuffer pinned = device.allocatePinned(32 << 20)) {
                    pinned.asByteBuffer().putInt(1);
                }
            }
            assertTrue(!Fake.IN_USE || Fake.pinnedBytes() == 0);
            assertEquals(0, ManagementFactory.getGarbageCollectorMXBeans().stream()
                    .mapToLong(GarbageCollectorMXBean::getCollectionCount).sum());
            assertTrue(residentBytes() - before < 512 << 20);
        }

        static long residentBytes() throws IOException {
            return 4096 * Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
        }
    }

    @Test
    @Tag("once")
    void viewingAndClosingInALoopNeedsNoCollection() {
        Checks.passes(ChildJvm.of(ViewsAndCloses.class).option("-Xmn200m"));
    }

    static class ViewsWhereNothingCanBeRegistered {
        public static void main(String[] arguments) {
            PinnedBuffer pinned = CudaDevice.get(0).allocatePinned(4096);
            ByteBuffer view = pinned.asByteBuffer().putInt(0, 5);
            pinned.close();
            collect();
            assertEquals(4096, Fake.pinnedBytes());
            assertEquals(5, view.getInt(0));
            view = null;
            await(() -> Fake.pinnedBytes() == 0);
        }
    }

    @Test
    @Tag("once")
    void theDriversOwnMemoryStaysUntilItsViewsAreCollected() {
        Fake.require();
        Checks.passes(ChildJvm.of(ViewsWhereNothingCanBeRegistered.class).env("FAKE_LIKE_WINDOWS", 1));
    }

    static class ViewsAtEachUse {
        public static void main(String[] arguments) throws Exception {
            PinnedBuffer pinned = CudaDevice.get(0).allocatePinned(4096);
            Checks.onThreads(3, index -> {
                for (int i = 0; i < 3_000_000; i++) {
                    pinned.slice(i % 1000, 4).asByteBuffer().putInt(0, i);
                }
            });
            pinned.close();
        }
    }

    @Test
    @Tag("once")
    void aViewAtEachUseLeavesTheHeapFlat() {
        Checks.passes(ChildJvm.of(ViewsAtEachUse.class).option("-Xmx16m"));
    }
}
