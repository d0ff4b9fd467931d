package cubind;

import static org.lwjgl.system.MemoryUtil.memCalloc;
import static org.lwjgl.system.MemoryUtil.memPointerBuffer;
import static org.lwjgl.system.MemoryUtil.nmemFree;

import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;

/**
 * Kernel arguments in native memory, for the raw calls and structs that take {@code kernelParams} or
 * {@code extra}: {@code cuLaunchKernel} and its relatives, {@code CUDA_LAUNCH_PARAMS}, and the kernel
 * nodes of graphs.
 *
 * <p>Until it is closed its memory stays valid, whatever happens to the {@link KernelArguments} that
 * it was made from. So does the memory that its arguments point to: closing such a buffer frees it only
 * when this is closed too. A graph that the thread is capturing when it asks for the pointers keeps that memory as
 * well, and so does one that is given to {@link #keepFor}.
 */
public final class PackedArguments implements AutoCloseable {
    private final Lifetime lifetime;
    private final int count;
    private final boolean certainLayout;
    private final long address;

    PackedArguments(KernelArguments arguments, @Nullable CudaFunction function) {
        int[] offsets = function == null ? arguments.naturalOffsets() : function.offsetsOf(arguments);
        count = arguments.count();
        certainLayout = arguments.hasCertainLayout() || function != null && function.isDescribed();
        Holds holds = new Holds();
        try {
            if (function != null) {
                holds.add(function.lifetime);
            }
            arguments.holdMemory(holds);
            long block = ArgumentBlock.write(memCalloc(ArgumentBlock.size(arguments, offsets)), arguments, offsets);
            address = block;
            lifetime = Lifetime.owning("list of packed arguments", () -> {
                nmemFree(block);
                holds.close();
            });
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

    /**
     * Keeps all that this holds until a graph, its clones and its executables are destroyed, even if this is closed.
     *
     * @param graph a {@code CUgraph} that has a node with these arguments
     */
    public void keepFor(long graph) {
        try (Holds holds = new Holds()) {
            holds.add(lifetime);
            GraphHolds.keepFor(graph, holds);
        }
    }

    private PointerBuffer pointers(int offset, int length) {
        lifetime.handOutForWork();
        return memPointerBuffer(address + offset, length);
    }

    @Override
    public void close() {
        lifetime.close();
    }
}
