package bench;

import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.Loader;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

@State(Scope.Thread)
public class JavaCppCall {
    static {
        // It brings the native methods of IntPointer.
        Loader.load(cudart.class);
    }

    private final IntPointer version = new IntPointer(1L);

    @Benchmark
    public void call() {
        Results.check(cudart.cuDriverGetVersion(version));
    }
}
