package bench;

import static bench.Results.check;

import cubind.CudaDevice;
import cubind.DeviceBuffer;
import java.util.Arrays;
import org.lwjgl.cuda.CU;
import org.lwjgl.system.MemoryUtil;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;

/**
 * {@code Copies KiB...} times a {@code float[]} against {@code cuMemcpy} on memory from {@code malloc}. They take turns
 * in one JVM, since starting CUDA and touching the memory take longer than the copies.
 */
@State(Scope.Thread)
public class Copies {
    private static final CudaDevice GPU = CudaDevice.get(0);
    private static float[] array;
    private static long pageable;
    private static DeviceBuffer buffer;

    /** {@code sync} is an upload, and a wait until it has arrived. */
    @Param({"up", "sync", "down"})
    public String way;

    @Param("4096")
    public int bytes;

    public static void main(String[] args) throws RunnerException {
        int[] sizes = Arrays.stream(args).mapToInt(Integer::parseInt).toArray();
        int mostBytes = Arrays.stream(sizes).max().orElseThrow() << 10;
        array = new float[mostBytes / Float.BYTES];
        Arrays.fill(array, 1);
        pageable = MemoryUtil.nmemAllocChecked(mostBytes);
        MemoryUtil.memSet(pageable, 1, mostBytes);
        buffer = GPU.allocate(mostBytes);

        // The JIT takes some 200,000 copies to finish.
        new Runner(Jmh.options("Copies.", 700).forks(0).warmupIterations(0).measurementIterations(1).build()).run();
        for (int size : sizes) {
            for (String way : new String[] {"up", "sync", "down"}) {
                measure("array", way, size);
                measure("pageable", way, size);
            }
        }
    }

    private static void measure(String contender, String way, int kibibytes) throws RunnerException {
        int bytes = kibibytes << 10;
        var options = Jmh.options("Copies." + contender, 20).forks(0).warmupIterations(1).measurementIterations(3);
        var result = new Runner(options.param("way", way).param("bytes", "" + bytes).build()).runSingle();
        System.out.println(contender + ": " + kibibytes + " KiB " + way + " GB/s = " + bytes / Jmh.median(result));
    }

    @Setup
    public void enterContext() {
        check(CU.cuCtxSetCurrent(GPU.context()));
    }

    @Benchmark
    public void array() {
        if (way.equals("down")) {
            buffer.copyTo(array, 0, bytes / Float.BYTES);
        } else {
            buffer.copyFrom(array, 0, bytes / Float.BYTES);
        }
        finish();
    }

    @Benchmark
    public void pageable() {
        if (way.equals("down")) {
            check(CU.ncuMemcpyDtoH(pageable, buffer.address(), bytes));
        } else {
            check(CU.ncuMemcpyHtoD(buffer.address(), pageable, bytes));
        }
        finish();
    }

    private void finish() {
        if (way.equals("sync")) {
            check(CU.cuStreamSynchronize(MemoryUtil.NULL));
        }
    }
}
