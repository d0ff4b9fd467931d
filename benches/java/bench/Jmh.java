package bench;

import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** {@code Jmh CLASS MILLISECONDS} runs a class's benchmark in one fork, and prints its figures for the harness. */
public final class Jmh {
    private Jmh() {}

    public static void main(String[] args) throws RunnerException {
        var options = options(args[0] + ".", Integer.parseInt(args[1])).forks(1).warmupIterations(6).measurementIterations(5);
        RunResult result = new Runner(options.addProfiler(GCProfiler.class).build()).runSingle();
        System.out.println("ns = " + median(result));
        System.out.println("bytes allocated = " + result.getSecondaryResults().get("gc.alloc.rate.norm").getScore());
    }

    /** For the benchmarks whose names start so, with iterations of this length. */
    static ChainedOptionsBuilder options(String name, int milliseconds) {
        return new OptionsBuilder()
                .include(Pattern.quote("bench." + name))
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .warmupTime(TimeValue.milliseconds(milliseconds))
                .measurementTime(TimeValue.milliseconds(milliseconds))
                .shouldFailOnError(true);
    }

    /** In nanoseconds. */
    static double median(RunResult result) {
        return result.getPrimaryResult().getStatistics().getPercentile(50);
    }
}
