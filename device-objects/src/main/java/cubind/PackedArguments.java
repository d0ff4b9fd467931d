package cubind;

import static org.lwjgl.system.MemoryUtil.memCalloc;
import static org.lwjgl.system.MemoryUtil.memPointerBuffer;
import static org.lwjgl.system.MemoryUtil.nmemFree;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;

/**
 * Kernel arguments in native memory, for the raw calls and structs that take {@code kernelParams} or
 * {@code extra}: {@code cuLaunchKernel} and its relatives, {@code CUDA_LAUNCH_PARAMS}, and the kernel
 * nodes of graphs.
 *
 * <p>Until it is closed its memory stays valid, whatever happens to the {@link KernelArguments} that
 * it was made from. So does the memory that its arguments point to: closing such a buffer frees it only
 * when this is closed too. Keep it open for as long as a graph that was made from it may run.
 */
public final class PackedArguments implements AutoCloseable {
    private final Holds holds = new Holds();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final int count;
    private final boolean certainLayout;
    private final long address;

    PackedArguments(KernelArguments arguments, @Nullable CudaFunction function) {
        int[] offsets = function == null ? arguments.naturalOffsets() : function.offsetsOf(arguments);
        count = arguments.count();
        certainLayout = arguments.hasCertainLayout() || function != null && function.isDescribed();
        try {
            if (function != null) {
                holds.add(function.lifetime);
            }
            arguments.holdMemory(holds);
            address = ArgumentBlock.write(memCalloc(ArgumentBlock.size(arguments, offsets)), arguments, offsets);
        } catch (RuntimeException | Error failure) {
            holds.close();
            throw failure;
        }
    }

    /** {@return a pointer to each argument} */
    public PointerBuffer kernelParams() {
        return pointers(ArgumentBlock.KERNEL_PARAMS, count);
    }

    /**
     * {@return the list that passes all arguments as one block, each at its alignment}
     *
     * @throws IllegalStateException if a struct's alignment is unknown or above 16, and the driver did
     *     not say where the kernel expects it; see {@link KernelArguments#pack(CudaFunction)}
     */
    public PointerBuffer extra() {
        if (!certainLayout) {
            throw new IllegalStateException(
                    "only the driver knows where a struct goes whose alignment is unknown or above 16;"
                    + " use kernelParams(), or pack(function) on a driver for CUDA 12.4 or later");
        }
        return pointers(ArgumentBlock.EXTRA, ArgumentBlock.EXTRA_LENGTH);
    }

    private PointerBuffer pointers(int offset, int length) {
        if (closed.get()) {
            throw new IllegalStateException("the packed arguments are closed");
        }
        return memPointerBuffer(address + offset, length);
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            nmemFree(address);
            holds.close();
        }
    }
}
