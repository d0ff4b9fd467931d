package cubind;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads that share one transfer. The caller starts at once and helpers join while pieces
 * remain, so a helper that is busy or slow to wake delays nothing.
 */
final class Crew {
    static final int MAX_THREADS = Math.max(1,
            Integer.getInteger("cubind.copyThreads", Math.min(8, Runtime.getRuntime().availableProcessors())));

    private static final int DISMISSED = Integer.MIN_VALUE;
    /** A helper is at most two pieces from its end, which usually takes less time than sleeping does. */
    private static final long SPIN_NANOS = 500_000;
    private static final long NAP_NANOS = 50_000;
    /** Copies tend to come in a row, and waking a thread takes as long as copying a megabyte. */
    private static final long LINGER_NANOS = 200_000;
    private static final ThreadPoolExecutor HELPERS = helpers();
    /** The helpers that are still awake from an earlier transfer, and watch {@link #LATEST} for the next. */
    private static final AtomicInteger LINGERING = new AtomicInteger();
    private static final AtomicReference<@Nullable Crew> LATEST = new AtomicReference<>();

    private final CudaDevice device;
    private final Transfer transfer;
    /** How many more helpers are worth waking. */
    private final AtomicInteger vacancies;
    /** The number of helpers at work, and {@link #DISMISSED} in the sign bit. */
    private final AtomicInteger working = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    Crew(CudaDevice device, Transfer transfer) {
        this.device = device;
        this.transfer = transfer;
        vacancies = new AtomicInteger((int) Math.min(MAX_THREADS, transfer.remaining()) - 1 - LINGERING.get());
    }

    private static ThreadPoolExecutor helpers() {
        int size = Math.max(1, MAX_THREADS - 1);
        ThreadPoolExecutor pool = new ThreadPoolExecutor(size, size, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(),
                task -> Threads.daemon(new Thread(null, task, "cubind-copy", 0, false)));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Returns, or throws, only when no helper will touch the memory again. */
    void lead(Lane lane) {
        LATEST.set(this);
        guarded(() -> work(lane, 1));
        LATEST.compareAndSet(this, null);
        working.addAndGet(DISMISSED);
        long start = System.nanoTime();
        while (working.get() != DISMISSED) {
            if (System.nanoTime() - start < SPIN_NANOS) {
                Thread.onSpinWait();
            } else {
                LockSupport.parkNanos(NAP_NANOS);
            }
        }
        Throwable first = failure.get();
        if (first != null) {
            throw Threads.rethrow(first);
        }
    }

    private static void helpAndLinger(Crew first) {
        for (Crew crew = first; crew != null; crew = awaitAnother(crew)) {
            crew.help();
        }
    }

    private static @Nullable Crew awaitAnother(Crew last) {
        LINGERING.incrementAndGet();
        Crew next = null;
        long start = System.nanoTime();
        while (next == null && System.nanoTime() - start < LINGER_NANOS && HELPERS.getQueue().isEmpty()) {
            Crew latest = LATEST.get();
            next = latest == last ? null : latest;
            // The helper may have been woken on the caller's own core.
            Thread.yield();
        }
        LINGERING.decrementAndGet();
        return next;
    }

    private void help() {
        if (working.getAndUpdate(count -> count < 0 ? count : count + 1) < 0) {
            return;
        }
        guarded(() -> device.run(() -> {
            Lane lane = transfer.remaining() > 0 ? device.staging.tryTake() : null;
            if (lane != null) {
                try {
                    work(lane, 2);
                } finally {
                    device.staging.giveBack(lane);
                }
            }
        }));
        working.decrementAndGet();
    }

    /** Waking a thread takes time, so each member wakes only a few. */
    private void work(Lane lane, int recruits) {
        for (int i = 0; i < recruits && transfer.remaining() > 1 && vacancies.getAndDecrement() > 0; i++) {
            HELPERS.execute(() -> helpAndLinger(this));
        }
        lane.move(transfer);
    }

    private void guarded(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error thrown) {
            transfer.abandon();
            failure.compareAndSet(null, thrown);
        }
    }
}
