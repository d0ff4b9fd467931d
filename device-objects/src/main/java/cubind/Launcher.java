package cubind;

import static cubind.Cuda.check;
import static org.lwjgl.cuda.CU.ncuLaunchKernel;
import static org.lwjgl.cuda.CU.ncuLaunchKernelEx;
import static org.lwjgl.system.MemoryUtil.NULL;

import cubind.internal.Failures;
import cubind.internal.Trace;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.lwjgl.BufferUtils;
import org.lwjgl.cuda.CU;
import org.lwjgl.cuda.CUlaunchConfig;

/**
 * Makes one launch at a time, and keeps its memory between launches, so that they allocate nothing and
 * repeat no work.
 *
 * <p>The checks are paid for by the driver's quickest way in: it takes less time for {@code cuLaunchKernelEx}
 * than for {@code cuLaunchKernel}, and less for {@code extra} than for {@code kernelParams}.
 */
final class Launcher extends Reservation {
    private static final boolean HAS_LAUNCH_EX = CU.Functions.LaunchKernelEx != NULL;
    /** No {@code CUresult} is negative. */
    private static final int NOT_CURRENT = -1;

    private final CUlaunchConfig config = CUlaunchConfig.create();
    private final long configAddress = config.address();
    private ByteBuffer block = BufferUtils.createByteBuffer(256);
    private long kernelParams;
    private long extra;
    /** What the block and the list were made for. */
    private @Nullable CudaFunction function;
    private @Nullable CudaStream stream;
    private @Nullable KernelArguments arguments;
    private long shape;
    private int count;
    private long version;
    private int[] offsets = {};

    /** Checks the arguments and lays them out. Until {@link #release}, nothing that the launch uses is freed. */
    void prepare(CudaFunction function, CudaStream stream, KernelArguments arguments) {
        if (function != this.function || stream != this.stream || arguments != this.arguments) {
            change(function, stream, arguments);
        } else if (arguments.version() != version) {
            refill(function, stream, arguments);
        }
        if (!areAllOpen()) {
            function.lifetime.requireOpen();
            stream.lifetime.requireOpen();
            arguments.requireOpenMemory();
        }
    }

    private void refill(CudaFunction function, CudaStream stream, KernelArguments arguments) {
        if (arguments.shape() == shape && arguments.count() == count) {
            ArgumentBlock.writeValues(block, arguments, offsets);
            version = arguments.version();
        } else {
            change(function, stream, arguments);
        }
    }

    private void change(CudaFunction function, CudaStream stream, KernelArguments arguments) {
        // In case this fails halfway.
        this.function = null;
        write(function, arguments);
        beginList();
        list(function.lifetime);
        list(stream.lifetime);
        for (int i = 0; i < arguments.count(); i++) {
            list(arguments.lifetime(i));
        }
        endList();
        this.function = function;
        this.stream = stream;
        this.arguments = arguments;
        shape = arguments.shape();
        count = arguments.count();
        version = arguments.version();
    }

    private void write(CudaFunction function, KernelArguments arguments) {
        offsets = function.offsetsOf(arguments);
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

    void configure(int gridX, int gridY, int gridZ, int blockX, int blockY, int blockZ, int sharedMemory, long stream) {
        // The fluent setters would each read the address again.
        long address = configAddress;
        CUlaunchConfig.ngridDimX(address, gridX);
        CUlaunchConfig.ngridDimY(address, gridY);
        CUlaunchConfig.ngridDimZ(address, gridZ);
        CUlaunchConfig.nblockDimX(address, blockX);
        CUlaunchConfig.nblockDimY(address, blockY);
        CUlaunchConfig.nblockDimZ(address, blockZ);
        CUlaunchConfig.nsharedMemBytes(address, sharedMemory);
        CUlaunchConfig.nhStream(address, stream);
    }

    /** Launches what was prepared and configured. */
    void launch(long context, long function) {
        int result = NOT_CURRENT;
        if (HAS_LAUNCH_EX && !Trace.ENABLED && !Caller.isAnyInCallback()) {
            result = launchIfCurrent(CU.Functions.CtxGetCurrent, context,
                    CU.Functions.LaunchKernelEx, configAddress, function, kernelParams, extra);
        }
        check(result == NOT_CURRENT ? enterAndLaunch(context, function) : Failures.noted("cuLaunchKernelEx", result));
    }

    private int enterAndLaunch(long context, long function) {
        Caller caller = Caller.current();
        boolean covered = caller.enter(context);
        int result = HAS_LAUNCH_EX
                ? ncuLaunchKernelEx(configAddress, function, kernelParams, extra)
                : ncuLaunchKernel(function, config.gridDimX(), config.gridDimY(), config.gridDimZ(),
                        config.blockDimX(), config.blockDimY(), config.blockDimZ(), config.sharedMemBytes(),
                        config.hStream(), kernelParams, extra);
        caller.leave(covered);
        return result;
    }

    /** Calls both functions, since a second native call would cost more than all other checks together. */
    private static native int launchIfCurrent(long cuCtxGetCurrent, long context,
            long cuLaunchKernelEx, long config, long function, long kernelParams, long extra);
}
