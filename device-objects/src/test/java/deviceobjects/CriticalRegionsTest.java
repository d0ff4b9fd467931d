package deviceobjects;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cubind.CudaDevice;
import cubind.DeviceBuffer;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import support.ChildJvm;

/** The JNI critical regions of native copies must not starve other threads of memory. */
class CriticalRegionsTest {
    private static void passes(ChildJvm jvm, String collector) {
        ChildJvm.Result result = jvm.option("-Dfake.driver=" + Fake.IN_USE).option("-Xmx72m")
                .option("-XX:-UseSerialGC").option("-XX:+Use" + collector + "GC").run();
        assertEquals(0, result.status(), result.err());
        Checks.assertContains(result.out(), "violations: 0");
        assertFalse(result.out().contains("WARNING"), result.out());
    }

    static class AllocatesDuringUploads {
        static Object kept;

        public static void main(String[] arguments) throws InterruptedException {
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
                if (round % 6 == 0) {
                    // Lets the uploads go back to native copies.
                    Thread.sleep(250);
                }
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
            passes(ChildJvm.of(AllocatesDuringUploads.class), collector);
        }
    }

    /** No public call shows whether a copy was native, so this asks the class that decides. */
    static class AsksForRegions {
        static Object kept;

        public static void main(String[] arguments) throws Exception {
            // An upload must give its turn back.
            CudaDevice.get(0).allocate(1 << 16).copyFrom(new byte[1 << 16]);
            awaitEntry();
            assertFalse(tryEnter(), "entered a second region");
            call("leave");
            for (Runnable collect : List.<Runnable>of(AsksForRegions::collectYoungObjects, System::gc)) {
                collect.run();
                long start = System.nanoTime();
                assertFalse(tryEnter(), "entered right after a collection");
                awaitEntry();
                assertTrue(System.nanoTime() - start >= TimeUnit.MILLISECONDS.toNanos(100), "entered too early");
                call("leave");
            }
            System.out.println("violations: " + Fake.violations());
        }

        static void collectYoungObjects() {
            for (long before = collections(); collections() == before; ) {
                kept = new byte[1000];
            }
        }

        static long collections() {
            return ManagementFactory.getGarbageCollectorMXBeans().stream()
                    .mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
        }

        static void awaitEntry() throws Exception {
            for (int tries = 0; !tryEnter(); tries++) {
                assertTrue(tries < 2000, "never entered");
                Thread.sleep(5);
            }
        }

        static boolean tryEnter() throws ReflectiveOperationException {
            return (boolean) call("tryEnter");
        }

        static Object call(String name) throws ReflectiveOperationException {
            Method method = Class.forName("cubind.CriticalRegions").getDeclaredMethod(name);
            method.setAccessible(true);
            return method.invoke(null);
        }
    }

    @Test
    void beforeJava25RegionsComeOneAtATimeAndRestAfterAnyCollection() {
        assumeTrue(Runtime.version().feature() < 25, "from Java 25 on, regions are not rationed");
        String opens = "--add-opens=org.lwjgl.cuda/cubind=ALL-UNNAMED";
        for (String collector : List.of("G1", "Parallel")) {
            passes(ChildJvm.of(AsksForRegions.class).option(opens), collector);
        }
        passes(ChildJvm.of(AsksForRegions.class).option(opens).option("-Xcheck:jni"), "Serial");
    }
}
