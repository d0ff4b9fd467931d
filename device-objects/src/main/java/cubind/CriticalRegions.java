package cubind;

import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Says when a thread may enter a JNI critical region.
 *
 * <p>Before Java 25, an allocation throws {@code OutOfMemoryError} once such regions have put off its
 * collection four times (JDK-8192647). Each time, the JVM collects as the last thread leaves its region. So
 * there only one thread enters at a time, and none until collections have stopped for a while.
 */
final class CriticalRegions {
    static final boolean ALLOWED = !"false".equalsIgnoreCase(System.getProperty("cubind.criticalRegions"));
    static final boolean RATIONED = Runtime.version().feature() < 25;

    /** Ample for a thread whose collection was put off to ask for it again. */
    private static final long REST_NANOS = 100_000_000;
    private static final AtomicBoolean TAKEN = new AtomicBoolean();

    private static volatile long restEnd = System.nanoTime();

    private CriticalRegions() {}

    /** Whether {@link #tryEnter} is sure to refuse. */
    static boolean areResting() {
        return RATIONED && System.nanoTime() - restEnd < 0;
    }

    /** If it returns true, the caller may enter one region, and must then call {@link #leave}. */
    static boolean tryEnter() {
        if (!RATIONED) {
            return true;
        }
        if (TAKEN.getAndSet(true)) {
            return false;
        }
        boolean allowed = false;
        try {
            allowed = !areResting() && !startsRest();
            return allowed;
        } finally {
            if (!allowed) {
                leave();
            }
        }
    }

    static void leave() {
        if (RATIONED) {
            TAKEN.setRelease(false);
        }
    }

    private static boolean startsRest() {
        boolean collected = collectedSinceLastCall();
        if (collected) {
            restEnd = System.nanoTime() + REST_NANOS;
        }
        return collected;
    }

    /** For one thread at a time. */
    private static native boolean collectedSinceLastCall();
}
