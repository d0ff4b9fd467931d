package bench;

import jcuda.driver.JCudaDriver;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

@State(Scope.Thread)
public class JCudaCall {
    private final int[] version = new int[1];

    @Benchmark
    public void call() {
        Results.check(JCudaDriver.cuDriverGetVersion(version));
    }
}
