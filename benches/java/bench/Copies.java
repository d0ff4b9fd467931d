package bench;

import static bench.Results.check;

import cubind.CudaDevice;
import cubind.DeviceBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.lwjgl.cuda.CU;
import org.lwjgl.system.MemoryUtil;
import org.openjdk.jmh.runner.RunnerException;

/** {@code Copies KiB...} times a {@code float[]} against {@code cuMemcpy} on memory from {@code malloc}. */
public final class Copies {
    /** Longer than the threads of a large copy stay awake. */
    private static final long PAUSE_NANOS = 500_000;
    private static final long WARM_UP_NANOS = 3_000_000_000L;

    /** An upload may return before it has arrived, so {@code SYNC} also waits for it. */
    private enum Way { UP, SYNC, DOWN, SYNC_AFTER_PAUSE, DOWN_AFTER_PAUSE }

    private final CudaDevice gpu = CudaDevice.get(0);
    private final float[] array;
    private final long pageable;
    private final DeviceBuffer buffer;

    private Copies(int mostBytes) {
        array = new float[mostBytes / Float.BYTES];
        Arrays.fill(array, 1);
        pageable = MemoryUtil.nmemAllocChecked(mostBytes);
        MemoryUtil.memSet(pageable, 1, mostBytes);
        buffer = gpu.allocate(mostBytes);
    }

    public static void main(String[] args) throws RunnerException {
        int[] sizes = Arrays.stream(args).mapToInt(kibibytes -> Integer.parseInt(kibibytes) << 10).toArray();
        Copies copies = new Copies(Arrays.stream(sizes).max().orElseThrow());
        copies.warmUp(sizes);
        for (int bytes : sizes) {
            for (Way way : Way.values()) {
                copies.measure(way, bytes);
            }
        }
    }

    /** Takes every path, since the JIT starts again when it meets a new one. Small copies are made most often. */
    private void warmUp(int[] sizes) {
        long start = System.nanoTime();
        for (long pass = 1; System.nanoTime() - start < WARM_UP_NANOS; pass++) {
            for (int bytes : sizes) {
                if (pass % (bytes / (32 << 10) + 1) == 0) {
                    List.of(Way.SYNC, Way.DOWN).forEach(way -> contenders(way, bytes).forEach(Runnable::run));
                }
            }
        }
    }

    private void measure(Way way, int bytes) throws RunnerException {
        boolean pauses = way == Way.SYNC_AFTER_PAUSE || way == Way.DOWN_AFTER_PAUSE;
        Runnable untimed = () -> {
            check(CU.cuCtxSetCurrent(gpu.context()));
            for (long start = System.nanoTime(); pauses && System.nanoTime() - start < PAUSE_NANOS; ) {
                Thread.onSpinWait();
            }
        };
        Turns.Times times = Turns.take(bytes > 64 << 20 ? 3 : 15, pauses ? 10 : 3, untimed, contenders(way, bytes));
        String metric = (bytes >> 10) + " KiB " + way.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        System.out.println("array: " + metric + " ratio = " + times.ratio(1, 0));
        System.out.println("array: " + metric + " GB/s = " + bytes / times.median(0));
        System.out.println("pageable: " + metric + " GB/s = " + bytes / times.median(1));
    }

    private List<Runnable> contenders(Way way, int bytes) {
        int length = bytes / Float.BYTES;
        Runnable arrayUp = () -> buffer.copyFrom(array, 0, length);
        Runnable pageableUp = () -> check(CU.ncuMemcpyHtoD(buffer.address(), pageable, bytes));
        return switch (way) {
            case UP -> List.of(arrayUp, pageableUp);
            case SYNC, SYNC_AFTER_PAUSE -> List.of(awaited(arrayUp), awaited(pageableUp));
            case DOWN, DOWN_AFTER_PAUSE -> List.of(
                    () -> buffer.copyTo(array, 0, length),
                    () -> check(CU.ncuMemcpyDtoH(pageable, buffer.address(), bytes)));
        };
    }

    private static Runnable awaited(Runnable upload) {
        return () -> {
            upload.run();
            check(CU.cuStreamSynchronize(MemoryUtil.NULL));
        };
    }
}
