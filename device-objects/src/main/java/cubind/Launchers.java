package cubind;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;

/**
 * All {@link Launcher}s, so that whoever frees a resource can ask whether a launch still uses it. Their number
 * does not grow with that of the kernels or the threads, only with that of the launches that overlap.
 */
final class Launchers {
    /** A loop over up to this many kernels finds each one's last launch still laid out. */
    private static final int MAX_ASSIGNED = 64;
    private static final long POLL_NANOS = 200_000;
    private static final List<Launcher> ALL = new CopyOnWriteArrayList<>();

    private static int lastAssigned = -1;

    private Launchers() {}

    /** The one that a new kernel should try first. */
    static synchronized Launcher assign() {
        lastAssigned = (lastAssigned + 1) % MAX_ASSIGNED;
        if (lastAssigned == ALL.size()) {
            ALL.add(new Launcher());
        }
        return ALL.get(lastAssigned);
    }

    /** Never waits for another launch. The caller must release the result. */
    static Launcher claim(Launcher assigned) {
        return assigned.tryClaim() ? assigned : claimAny();
    }

    private static Launcher claimAny() {
        while (true) {
            // The newest are the least likely to be assigned. An iterator would be an allocation.
            for (int i = ALL.size() - 1; i >= 0; i--) {
                Launcher launcher = ALL.get(i);
                if (launcher.tryClaim()) {
                    return launcher;
                }
            }
            ALL.add(new Launcher());
        }
    }

    /** Whether all launches that use a closed resource ended within this time. */
    static boolean awaitUnused(Lifetime closed, long nanos) {
        // The thread that closed it may not have got that far.
        Reservation.noteClosing();
        long start = System.nanoTime();
        for (Launcher launcher : ALL) {
            while (launcher.covers(closed)) {
                if (System.nanoTime() - start > nanos) {
                    return false;
                }
                LockSupport.parkNanos(POLL_NANOS);
            }
        }
        return true;
    }
}
