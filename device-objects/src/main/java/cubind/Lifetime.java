package cubind;

import static cubind.Cuda.check;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a resource is freed: once it is closed, no call holds it, and no {@link Reservation} covers it.
 * Closing does not wait for those calls to end, since one of them may be waiting for the thread that closes.
 */
final class Lifetime {
    private static final int CLOSED = Integer.MIN_VALUE;
    /** A launch ends within this time, unless it blocks on a full queue. */
    private static final long LAUNCH_NANOS = 2_000_000;
    private static final AtomicIntegerFieldUpdater<Lifetime> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Lifetime.class, "state");

    /** That of the whole, for a part. */
    final @Nullable Lifetime owner;

    private final String what;
    private final @Nullable Runnable free;
    /** The number of holds, and {@link #CLOSED} in the sign bit. */
    private volatile int state;

    private Lifetime(String what, @Nullable Runnable free, @Nullable Lifetime owner) {
        this.what = what;
        this.free = free;
        this.owner = owner;
    }

    /** For a resource that the raw call {@code destroy} frees. */
    static Lifetime owning(String what, CudaDevice device, IntSupplier destroy) {
        return new Lifetime(what, () -> device.run(() -> check(destroy.getAsInt())), null);
    }

    /** For a resource that someone else frees. */
    static Lifetime borrowed(String what) {
        return new Lifetime(what, null, null);
    }

    /** For a part of this resource: it ends with the whole, but closing it frees nothing. */
    Lifetime part(String what) {
        return new Lifetime(what, null, owner == null ? this : owner);
    }

    /** Does not ask the owner. */
    boolean isClosed() {
        return state < 0;
    }

    void requireOpen() {
        if (isClosed()) {
            throw closed();
        }
        if (owner != null) {
            owner.requireOpen();
        }
    }

    /** Keeps the resource from being freed until {@link #release}. */
    void hold() {
        if (free == null) {
            requireOpen();
            if (owner != null) {
                owner.hold();
            }
            return;
        }
        int holds;
        do {
            holds = state;
            if (holds < 0) {
                throw closed();
            }
        } while (!STATE.compareAndSet(this, holds, holds + 1));
    }

    void release() {
        if (owner != null) {
            owner.release();
        } else if (free != null && STATE.decrementAndGet(this) == CLOSED) {
            if (canFreeNow()) {
                freeLate(free);
            } else {
                freeInBackground(free);
            }
        }
    }

    void close() {
        int before = STATE.getAndUpdate(this, holds -> holds | CLOSED);
        Reservation.noteClosing();
        if (before != 0 || free == null) {
            return;
        }
        if (canFreeNow()) {
            free.run();
        } else {
            freeInBackground(free);
        }
    }

    /** Holds the resource while {@code body} runs in the device's context. */
    <T extends @Nullable Object> T call(CudaDevice device, Supplier<T> body) {
        hold();
        try {
            return device.call(body);
        } finally {
            release();
        }
    }

    /** The same for one raw call, whose result it checks. */
    void run(CudaDevice device, IntSupplier rawCall) {
        this.<@Nullable Void>call(device, () -> {
            check(rawCall.getAsInt());
            return null;
        });
    }

    private boolean canFreeNow() {
        return !Caller.isInCallback() && Launchers.awaitUnused(this, LAUNCH_NANOS);
    }

    private void freeInBackground(Runnable free) {
        Threads.inBackground(() -> {
            Launchers.awaitUnused(this, Long.MAX_VALUE);
            freeLate(free);
        });
    }

    /** Whoever closed the resource has moved on, so a failure is logged: it is not this caller's. */
    private void freeLate(Runnable free) {
        try {
            free.run();
        } catch (CudaException failure) {
            System.getLogger("cubind").log(System.Logger.Level.WARNING, "cannot free the closed " + what, failure);
        }
    }

    private IllegalStateException closed() {
        return new IllegalStateException("the " + what + " is closed");
    }
}
