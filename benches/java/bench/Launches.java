package bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Launches are timed in batches, which start on an empty queue and cannot fill it, so they never wait for the GPU. */
@State(Scope.Thread)
public abstract class Launches {
    protected static final int BATCH = 256;

    protected abstract void load(String ptx, String kernel);

    protected abstract void awaitGpu();

    /** One batch. */
    public abstract void launch();

    @Setup(Level.Trial)
    public void beforeAll() throws IOException {
        load(Files.readString(Path.of("kernel.ptx")), "nothing");
    }

    @Setup(Level.Invocation)
    public void beforeBatch() {
        awaitGpu();
    }
}
