package cubind;

import static org.lwjgl.cuda.CU.ncuLaunchKernel;
import static org.lwjgl.cuda.CU.ncuLaunchKernelEx;
import static org.lwjgl.system.MemoryUtil.NULL;

import java.nio.ByteBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.cuda.CU;
import org.lwjgl.cuda.CUlaunchConfig;

/**
 * The memory in which one thread lays out its launches, so that they allocate nothing.
 *
 * <p>The checks are paid for by the driver's quickest way in: it takes less time for {@code cuLaunchKernelEx}
 * than for {@code cuLaunchKernel}, and less for {@code extra} than for {@code kernelParams}.
 */
final class LaunchBuffer {
    private static final boolean HAS_LAUNCH_EX = CU.Functions.LaunchKernelEx != NULL;

    /** What the launch under way uses. */
    final Holds holds = new Holds();

    private final CUlaunchConfig config = CUlaunchConfig.create();
    private ByteBuffer block = BufferUtils.createByteBuffer(256);
    private long kernelParams;
    private long extra;

    void configure(int gridX, int gridY, int gridZ, int blockX, int blockY, int blockZ, int sharedMemory) {
        config.gridDimX(gridX).gridDimY(gridY).gridDimZ(gridZ).blockDimX(blockX).blockDimY(blockY).blockDimZ(blockZ)
                .sharedMemBytes(sharedMemory);
    }

    /** Checks the arguments, and lays them out. */
    void write(CudaFunction function, KernelArguments arguments) {
        int[] offsets = function.offsetsOf(arguments);
        int size = ArgumentBlock.size(arguments, offsets);
        if (block.capacity() < size) {
            block = BufferUtils.createByteBuffer(2 * size);
        }
        long address = ArgumentBlock.write(block, arguments, offsets);
        // Unchecked, too few kernelParams would make the driver follow a wild pointer. It knows where extra ends.
        boolean byExtra = function.isDescribed() || arguments.hasCertainLayout();
        kernelParams = arguments.count() == 0 || byExtra ? NULL : address + ArgumentBlock.KERNEL_PARAMS;
        extra = arguments.count() == 0 || !byExtra ? NULL : address + ArgumentBlock.EXTRA;
    }

    /** Launches what was configured and written, and returns the driver's result. */
    int submit(long function, long stream) {
        return HAS_LAUNCH_EX
                ? ncuLaunchKernelEx(config.hStream(stream).address(), function, kernelParams, extra)
                : ncuLaunchKernel(function, config.gridDimX(), config.gridDimY(), config.gridDimZ(),
                        config.blockDimX(), config.blockDimY(), config.blockDimZ(), config.sharedMemBytes(),
                        stream, kernelParams, extra);
    }
}
