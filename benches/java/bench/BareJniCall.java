package bench;

import org.lwjgl.system.MemoryUtil;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

@State(Scope.Thread)
public class BareJniCall {
    static {
        System.loadLibrary("bare_jni");
    }

    private final long version = MemoryUtil.nmemAlloc(Integer.BYTES);

    private static native int cuDriverGetVersion(long version);

    @Benchmark
    public void call() {
        Results.check(cuDriverGetVersion(version));
    }
}
