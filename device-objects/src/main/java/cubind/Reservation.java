package cubind;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Keeps resources from being freed during one short call at a time. It costs one atomic operation, where
 * {@link Holds} costs two for each resource.
 *
 * <p>The user claims it, lists the resources, passes a fence, and checks that they are open. Whoever frees a
 * resource has marked it closed before reading the list. So at least one of the two notices the other.
 */
abstract class Reservation {
    private static final AtomicIntegerFieldUpdater<Reservation> CLAIMED =
            AtomicIntegerFieldUpdater.newUpdater(Reservation.class, "claimed");
    private static final AtomicLong CLOSINGS = new AtomicLong();
    private static final long NEVER = -1;

    private volatile int claimed;
    /** Outlasts the claim, since the next call often uses the same. Nulls follow the last. */
    private @Nullable Lifetime[] list = new Lifetime[4];
    private int length;
    private boolean listChanged;
    /** The count of closings when all on the list were last seen open. */
    private long openAt = NEVER;

    /** Must follow each closing, and come before asking {@link #covers}. It ends the trust in earlier checks. */
    static void noteClosing() {
        CLOSINGS.incrementAndGet();
    }

    /** This is also the fence for a list that stays as it is. */
    final boolean tryClaim() {
        return CLAIMED.compareAndSet(this, 0, 1);
    }

    final void release() {
        CLAIMED.lazySet(this, 0);
    }

    /** For any thread to ask about a closed resource. Once the answer is no, no call will use it. */
    final boolean covers(Lifetime closed) {
        boolean covers = claimed != 0 && Arrays.asList(list).contains(closed);
        VarHandle.acquireFence();
        return covers;
    }

    final void beginList() {
        length = 0;
    }

    /** Lists a part together with its whole. */
    final void list(@Nullable Lifetime resource) {
        for (Lifetime lifetime = resource; lifetime != null; lifetime = lifetime.owner) {
            if (length == list.length) {
                list = Arrays.copyOf(list, 2 * length);
            }
            if (list[length] != lifetime) {
                list[length] = lifetime;
                listChanged = true;
            }
            length++;
        }
    }

    final void endList() {
        for (int i = length; i < list.length && list[i] != null; i++) {
            list[i] = null;
        }
        if (listChanged) {
            VarHandle.fullFence();
            openAt = NEVER;
            listChanged = false;
        }
    }

    /** If so, none of them is freed before {@link #release}. */
    final boolean areAllOpen() {
        long closings = CLOSINGS.get();
        if (closings == openAt) {
            return true;
        }
        for (int i = 0; i < length; i++) {
            Lifetime lifetime = list[i];
            if (lifetime != null && lifetime.isClosed()) {
                return false;
            }
        }
        openAt = closings;
        return true;
    }
}
