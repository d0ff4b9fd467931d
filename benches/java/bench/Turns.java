package bench;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Lets contenders take turns on one thread, a short JMH iteration each. The driver's time differs more between processes,
 * and between seconds, than the bindings differ, so only neighbouring turns can be compared.
 */
@State(Scope.Thread)
public class Turns {
    private static List<? extends Runnable> contenders = List.of();
    private static Runnable preparation = () -> {};

    private int iteration;
    private Runnable contender = () -> {};

    /** The nanoseconds that one run took, for each contender and each of its turns. */
    record Times(double[][] nanoseconds) {
        double median(int contender) {
            return middle(nanoseconds[contender]);
        }

        /** The median over the turns of one contender's time divided by another's. */
        double ratio(int contender, int other) {
            return middle(IntStream.range(0, nanoseconds[other].length)
                    .mapToDouble(turn -> nanoseconds[contender][turn] / nanoseconds[other][turn])
                    .toArray());
        }

        private static double middle(double[] values) {
            double[] sorted = Arrays.stream(values).sorted().toArray();
            return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
        }
    }

    /** {@code untimed} runs before each run of a contender. */
    static Times take(int turns, int milliseconds, Runnable untimed, List<? extends Runnable> all)
            throws RunnerException {
        contenders = all;
        preparation = untimed;
        var options = Jmh.options("Turns.", milliseconds).forks(0).verbosity(VerboseMode.SILENT)
                .warmupIterations(0).measurementIterations(turns * all.size());
        var result = new Runner(options.build()).runSingle().getAggregatedResult();
        double[][] nanoseconds = new double[all.size()][turns];
        int iteration = 0;
        for (IterationResult each : result.getIterationResults()) {
            nanoseconds[whoseTurn(iteration)][iteration / all.size()] = each.getPrimaryResult().getScore();
            iteration++;
        }
        return new Times(nanoseconds);
    }

    /** Each pass starts with another contender. */
    private static int whoseTurn(int iteration) {
        return (iteration + iteration / contenders.size()) % contenders.size();
    }

    @Setup(Level.Iteration)
    public void nextTurn() {
        contender = contenders.get(whoseTurn(iteration++));
    }

    @Setup(Level.Invocation)
    public void prepare() {
        preparation.run();
    }

    @Benchmark
    public void run() {
        contender.run();
    }
}
