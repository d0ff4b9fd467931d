package bench;

import java.nio.IntBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.cuda.CU;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Runs on our jar or on LWJGL's, whichever is on the class path. */
@State(Scope.Thread)
public class CheckedCall {
    private final IntBuffer version = BufferUtils.createIntBuffer(1);

    @Benchmark
    public void call() {
        Results.check(CU.cuDriverGetVersion(version));
    }
}
