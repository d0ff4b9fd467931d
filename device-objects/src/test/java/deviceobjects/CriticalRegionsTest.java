package deviceobjects;

import static org.junit.jupiter.api.Assertions.assertFalse;

import cubind.CudaDevice;
import cubind.DeviceBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import support.ChildJvm;

/** The JNI critical regions of native copies must not starve other threads of memory. */
class CriticalRegionsTest {
    private static void passes(ChildJvm jvm, String collector) {
        ChildJvm.Result result =
                Checks.passes(jvm.option("-Xmx72m").option("-XX:-UseSerialGC").option("-XX:+Use" + collector + "GC"));
        Checks.assertContains(result.out(), "violations: 0");
        assertFalse(result.out().contains("WARNING"), result.out());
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
            passes(ChildJvm.of(AllocatesDuringUploads.class), collector);
        }
    }
}
