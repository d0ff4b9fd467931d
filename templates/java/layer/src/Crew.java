package cubind;

import java.util.concurrent.Executor;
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
    static final int MAX_THREADS =
            Math.max(1, Integer.getInteger("cubind.copyThreads", Math.min(8, Runtime.getRuntime().availableProcessors())));

    private static final int DISMISSED = Integer.MIN_VALUE;
    /** A helper is at most two pieces from its end, which usually takes less time than sleeping does. */
    private static final long SPIN_NANOS = 500_000;
    private static final long NAP_NANOS = 50_000;
    private static final Executor HELPERS = helpers();

    private final CudaDevice device;
    private final Transfer transfer;
    private final AtomicInteger vacancies = new AtomicInteger(MAX_THREADS - 1);
    /** The number of helpers at work, and {@link #DISMISSED} in the sign bit. */
    private final AtomicInteger working = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    Crew(CudaDevice device, Transfer transfer) {
        this.device = device;
        this.transfer = transfer;
    }

    private static Executor helpers() {
        int size = Math.max(1, MAX_THREADS - 1);
        ThreadPoolExecutor pool = new ThreadPoolExecutor(size, size, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(),
                task -> Threads.daemon(new Thread(null, task, "cubind-copy", 0, false)));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Returns, or throws, only when no helper will touch the memory again. */
    void lead(Lane lane) {
        guarded(() -> work(lane, 1));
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
            HELPERS.execute(this::help);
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
