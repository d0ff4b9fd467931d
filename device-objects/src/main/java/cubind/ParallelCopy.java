package cubind;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One transfer, shared among threads. The caller starts at once and helpers join while pieces remain, so a helper that
 * is busy, slow to wake or out of memory delays nothing.
 */
final class ParallelCopy {
    static final int MAX_THREADS = Math.max(1,
            Integer.getInteger("cubind.copyThreads", Math.min(8, Runtime.getRuntime().availableProcessors())));

    /** Waking a thread takes as long as copying this much. */
    private static final long MIN_BYTES_PER_THREAD = 1 << 20;
    private static final int DISMISSED = Integer.MIN_VALUE;
    /** A helper is at most two pieces from its end, which usually takes less time than sleeping does. */
    private static final long SPIN_NANOS = 500_000;
    private static final long NAP_NANOS = 50_000;
    private static final ThreadPoolExecutor HELPERS = helpers();

    private final CudaDevice device;
    private final Transfer transfer;
    /** How many more helpers are worth waking. */
    private final AtomicInteger vacancies;
    /** The number of helpers at work, and {@link #DISMISSED} in the sign bit. */
    private final AtomicInteger working = new AtomicInteger();
    private volatile @Nullable Throwable failure;

    ParallelCopy(CudaDevice device, Transfer transfer) {
        this.device = device;
        this.transfer = transfer;
        vacancies = new AtomicInteger((int) Math.min(MAX_THREADS, transfer.bytes() / MIN_BYTES_PER_THREAD) - 1);
    }

    private static ThreadPoolExecutor helpers() {
        int size = Math.max(1, MAX_THREADS - 1);
        ThreadPoolExecutor pool = new ThreadPoolExecutor(size, size, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(),
                task -> new Daemon("cubind-copy", task));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Returns, or throws, only when no helper will touch the memory again. */
    void lead(StagingBuffer buffer) {
        try {
            work(buffer);
        } catch (RuntimeException | Error thrown) {
            fail(thrown);
        }
        working.addAndGet(DISMISSED);
        long start = System.nanoTime();
        while (working.get() != DISMISSED) {
            if (System.nanoTime() - start < SPIN_NANOS) {
                Thread.onSpinWait();
            } else {
                LockSupport.parkNanos(NAP_NANOS);
            }
        }
        Throwable thrown = failure;
        if (thrown != null) {
            throw Throwables.unchecked(thrown);
        }
    }

    /** Nothing between joining and the {@code try} allocates, so a helper that has joined always leaves. */
    private void help() {
        if (working.getAndUpdate(count -> count < 0 ? count : count + 1) < 0) {
            return;
        }
        try {
            device.runRelaxed(() -> {
                StagingBuffer buffer = transfer.remaining() > 0 ? device.staging.tryTake() : null;
                if (buffer != null) {
                    try {
                        work(buffer);
                    } finally {
                        device.staging.giveBack(buffer);
                    }
                }
            });
        } catch (RuntimeException | Error thrown) {
            fail(thrown);
        } finally {
            working.decrementAndGet();
        }
    }

    /** Waking a thread takes time, so each member wakes only two. */
    private void work(StagingBuffer buffer) {
        for (int i = 0; i < 2 && transfer.remaining() > 1 && vacancies.getAndDecrement() > 0; i++) {
            HELPERS.execute(this::help);
        }
        buffer.move(transfer);
    }

    private void fail(Throwable thrown) {
        transfer.abandon();
        if (failure == null) {
            failure = thrown;
        }
    }
}
