package cubind;

import static org.lwjgl.system.MemoryUtil.NULL;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.lwjgl.BufferUtils;

/** What one thread keeps between launches, so that they allocate nothing and repeat no work. */
final class Launcher {
    /** What the launch in progress keeps from being freed. */
    final Holds holds = new Holds();

    /** The last two arguments of {@code cuLaunchKernel}, after {@link #prepare}. */
    long kernelParams;
    long extra;

    private ByteBuffer block = BufferUtils.createByteBuffer(256);
    /** What the block holds. */
    private @Nullable CudaFunction function;
    private @Nullable KernelArguments arguments;
    private long version;

    void prepare(CudaFunction function, KernelArguments arguments) {
        if (function != this.function || arguments != this.arguments || arguments.version() != version) {
            write(function, arguments);
        }
    }

    private void write(CudaFunction function, KernelArguments arguments) {
        int[] offsets = function.offsetsOf(arguments);
        int size = ArgumentBlock.size(arguments, offsets);
        if (block.capacity() < size) {
            block = BufferUtils.createByteBuffer(2 * size);
        }
        long address = ArgumentBlock.write(block, arguments, offsets);
        // Unchecked, too few kernelParams would make the driver follow a wild pointer. It knows where extra ends.
        boolean byExtra = !function.isDescribed() && arguments.hasCertainLayout();
        kernelParams = arguments.count() == 0 || byExtra ? NULL : address + ArgumentBlock.KERNEL_PARAMS;
        extra = arguments.count() == 0 || !byExtra ? NULL : address + ArgumentBlock.EXTRA;
        this.function = function;
        this.arguments = arguments;
        version = arguments.version();
    }
}
