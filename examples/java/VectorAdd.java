import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.system.MemoryUtil.memAddress;

import java.nio.FloatBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;

/**
 * Adds two vectors on the first GPU, and checks the result.
 *
 * <pre>
 * cargo xtask jar
 * javac -cp 'target/jar/*' -sourcepath examples/java -d target/examples examples/java/VectorAdd.java
 * java -cp 'target/jar/*:target/examples' VectorAdd
 * </pre>
 */
public final class VectorAdd {
    private static final int COUNT = 1_000_000;
    private static final int BLOCK_SIZE = 256;

    private static final String PTX = """
            .version 7.0
            .target sm_52
            .address_size 64

            .visible .entry add(.param .u64 a, .param .u64 b, .param .u64 sums, .param .u32 count) {
                .reg .pred %past;
                .reg .u32 %block, %size, %thread, %i, %count;
                .reg .u64 %offset, %address;
                .reg .f32 %x, %y;

                mov.u32 %block, %ctaid.x;
                mov.u32 %size, %ntid.x;
                mov.u32 %thread, %tid.x;
                mad.lo.u32 %i, %block, %size, %thread;
                ld.param.u32 %count, [count];
                setp.ge.u32 %past, %i, %count;
                @%past ret;

                mul.wide.u32 %offset, %i, 4;
                ld.param.u64 %address, [a];
                add.u64 %address, %address, %offset;
                ld.f32 %x, [%address];
                ld.param.u64 %address, [b];
                add.u64 %address, %address, %offset;
                ld.f32 %y, [%address];
                add.f32 %x, %x, %y;
                ld.param.u64 %address, [sums];
                add.u64 %address, %address, %offset;
                st.f32 [%address], %x;
                ret;
            }
            """;

    private VectorAdd() {}

    public static void main(String[] arguments) {
        Gpu.run(VectorAdd::addAndCheck);
    }

    private static void addAndCheck() {
        FloatBuffer a = BufferUtils.createFloatBuffer(COUNT);
        FloatBuffer b = BufferUtils.createFloatBuffer(COUNT);
        FloatBuffer sums = BufferUtils.createFloatBuffer(COUNT);
        for (int i = 0; i < COUNT; i++) {
            a.put(i, i);
            b.put(i, 0.5f * i + 1);
        }
        try (Gpu gpu = Gpu.first()) {
            add(gpu, a, b, sums);
            for (int i = 0; i < COUNT; i++) {
                if (sums.get(i) != a.get(i) + b.get(i)) {
                    throw new IllegalStateException(a.get(i) + " + " + b.get(i) + " gave " + sums.get(i));
                }
            }
            System.out.println("Added " + COUNT + " pairs of floats on " + gpu.name() + ", and every sum is right");
        }
    }

    private static void add(Gpu gpu, FloatBuffer a, FloatBuffer b, FloatBuffer sums) {
        try (MemoryStack stack = stackPush()) {
            long kernel = gpu.loadKernel(stack.ASCII(PTX), "add");
            long bytes = (long) COUNT * Float.BYTES;
            PointerBuffer vectors = stack.pointers(gpu.allocate(bytes), gpu.allocate(bytes), gpu.allocate(bytes));
            Gpu.check(cuMemcpyHtoD(vectors.get(0), a), "upload a");
            Gpu.check(cuMemcpyHtoD(vectors.get(1), b), "upload b");

            // The driver takes the address of each argument.
            PointerBuffer parameters = stack.pointers(
                    vectors.address(0), vectors.address(1), vectors.address(2), memAddress(stack.ints(COUNT)));
            int blocks = (COUNT + BLOCK_SIZE - 1) / BLOCK_SIZE;
            Gpu.check(
                    cuLaunchKernel(kernel, blocks, 1, 1, BLOCK_SIZE, 1, 1, 0, CU_STREAM_LEGACY, parameters, null),
                    "launch the kernel");

            // This copy waits for the kernel.
            Gpu.check(cuMemcpyDtoH(sums, vectors.get(2)), "download the sums");
        }
    }
}
