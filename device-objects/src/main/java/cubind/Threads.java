package cubind;

import cubind.internal.Failures;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the calls of virtual threads on platform threads.
 *
 * <p>The current context belongs to the platform thread, and a virtual thread may move to another
 * one wherever it blocks, so between two calls of the driver. Pinning it instead would let a few
 * threads that wait for the GPU occupy every carrier.
 */
final class Threads {
    private static final int MAX_STAND_INS = 128;
    private static final MethodHandle IS_VIRTUAL = findIsVirtual();
    private static final Semaphore FREE_STAND_INS = new Semaphore(MAX_STAND_INS);
    private static final Executor STAND_INS = Executors.newCachedThreadPool(task -> daemon(new StandIn(task)));

    private Threads() {}

    private static final class StandIn extends Thread {
        StandIn(Runnable task) {
            super(null, task, "cubind-call", 0, false);
        }
    }

    private static MethodHandle findIsVirtual() {
        try {
            return MethodHandles.publicLookup().findVirtual(Thread.class, "isVirtual",
                    MethodType.methodType(boolean.class));
        } catch (ReflectiveOperationException beforeJava21) {
            return MethodHandles.dropArguments(MethodHandles.constant(boolean.class, false), 0, Thread.class);
        }
    }

    static Thread daemon(Thread thread) {
        thread.setDaemon(true);
        return thread;
    }

    static boolean isVirtual() {
        try {
            return (boolean) IS_VIRTUAL.invokeExact(Thread.currentThread());
        } catch (Throwable failure) {
            throw rethrow(failure);
        }
    }

    /** Whether the caller's next call may be made by another platform thread than this one. */
    static boolean isWandering() {
        return isVirtual() || Thread.currentThread() instanceof StandIn;
    }

    /** Runs {@code body} on one platform thread from start to end. Like a native call, it ignores interrupts. */
    static <T extends @Nullable Object> T onPlatformThread(Supplier<T> body) {
        if (!isVirtual()) {
            return body.get();
        }
        FREE_STAND_INS.acquireUninterruptibly();
        try {
            return CompletableFuture.supplyAsync(Failures.onBehalfOfThisThread(body), STAND_INS).join();
        } catch (CompletionException wrapper) {
            Throwable failure = Objects.requireNonNullElse(wrapper.getCause(), wrapper);
            failure.setStackTrace(Stream.of(failure, new Throwable())
                    .flatMap(part -> Arrays.stream(part.getStackTrace()))
                    .toArray(StackTraceElement[]::new));
            throw rethrow(failure);
        } finally {
            FREE_STAND_INS.release();
        }
    }

    static void inBackground(Runnable task) {
        STAND_INS.execute(task);
    }

    /** Throws an error itself, and returns anything else for the caller to throw. */
    static RuntimeException rethrow(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(failure);
    }
}
