package deviceobjects;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;
import support.ChildJvm;

final class Checks {
    private Checks() {}

    static void assertContains(String text, String... parts) {
        for (String part : parts) {
            assertTrue(text.contains(part), () -> "no \"" + part + "\" in: " + text);
        }
    }

    static <T extends Throwable> T rejects(Class<T> type, Executable call, String... messageParts) {
        T thrown = assertThrows(type, call);
        assertContains(thrown.getMessage(), messageParts);
        return thrown;
    }

    /** Runs a program on the same driver, and requires that it ends well. */
    static ChildJvm.Result passes(ChildJvm jvm) {
        ChildJvm.Result result = jvm.option("-Dfake.driver=" + Fake.IN_USE).run();
        assertEquals(0, result.status(), result.err());
        return result;
    }

    /** Collects garbage until the condition holds. */
    static void await(BooleanSupplier condition) {
        for (int tries = 0; !condition.getAsBoolean(); tries++) {
            assertTrue(tries < 1000, "waited in vain");
            System.gc();
            LockSupport.parkNanos(10_000_000);
        }
    }

    interface Task {
        void run(int index) throws Exception;
    }

    static void onThreads(int count, Task task) throws Exception {
        runAll(Executors.newFixedThreadPool(count), count, task);
    }

    static void onVirtualThreads(int count, Task task) throws Exception {
        assumeTrue(Runtime.version().feature() >= 21, "needs virtual threads");
        runAll((ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null), count,
                task);
    }

    private static void runAll(ExecutorService threads, int count, Task task) throws Exception {
        try {
            List<Callable<Void>> tasks = IntStream.range(0, count).<Callable<Void>>mapToObj(index -> () -> {
                task.run(index);
                return null;
            }).toList();
            for (Future<Void> result : threads.invokeAll(tasks)) {
                result.get();
            }
        } finally {
            threads.shutdown();
        }
    }
}
