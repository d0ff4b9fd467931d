import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.cuda.NVRTC.*;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.system.MemoryUtil.memAddress;
import static org.lwjgl.system.MemoryUtil.memUTF8;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.CUDA;
import org.lwjgl.system.MemoryStack;

/** Compiles CUDA C++ with NVRTC, runs it on the first GPU, and checks the result. It starts like {@link VectorAdd}. */
public final class CompileAndRun {
    private static final int COUNT = 1024;

    private static final String SOURCE = """
            extern "C" __global__ void squares(int *out) {
                out[threadIdx.x] = threadIdx.x * threadIdx.x;
            }
            """;

    private CompileAndRun() {}

    public static void main(String[] arguments) {
        Gpu.run(CompileAndRun::squareAndCheck);
    }

    private static void squareAndCheck() {
        try (Gpu gpu = Gpu.first(); MemoryStack stack = stackPush()) {
            long kernel = gpu.loadKernel(compile(architecture(gpu)), "squares");
            PointerBuffer out = stack.pointers(gpu.allocate((long) COUNT * Integer.BYTES));
            Gpu.check(
                    cuLaunchKernel(kernel, 1, 1, 1, COUNT, 1, 1, 0, CU_STREAM_LEGACY, stack.pointers(out), null),
                    "launch the kernel");

            IntBuffer squares = stack.mallocInt(COUNT);
            Gpu.check(cuMemcpyDtoH(squares, out.get(0)), "download the squares");
            for (int i = 0; i < COUNT; i++) {
                if (squares.get(i) != i * i) {
                    throw new IllegalStateException("The square of " + i + " came out as " + squares.get(i));
                }
            }
            System.out.println("Compiled a kernel for " + gpu.name() + ", and its " + COUNT + " squares are right");
        }
    }

    private static String architecture(Gpu gpu) {
        try (MemoryStack stack = stackPush()) {
            IntBuffer major = stack.mallocInt(1);
            IntBuffer minor = stack.mallocInt(1);
            Gpu.check(cuDeviceGetAttribute(major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, gpu.device()), "ask the GPU");
            Gpu.check(cuDeviceGetAttribute(minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, gpu.device()), "ask the GPU");
            return "sm_" + major.get(0) + minor.get(0);
        }
    }

    /** Gives a cubin, which unlike PTX also loads on a driver that is older than NVRTC. */
    private static ByteBuffer compile(String architecture) {
        String missing = CUDA.whyMissing("nvrtcGetCUBIN");
        if (missing != null) {
            throw new IllegalStateException(missing);
        }
        try (MemoryStack stack = stackPush()) {
            PointerBuffer program = stack.mallocPointer(1);
            PointerBuffer size = stack.mallocPointer(1);
            check(nvrtcCreateProgram(program, SOURCE, "squares.cu", null, null));
            try {
                PointerBuffer options = stack.pointers(stack.UTF8("--gpu-architecture=" + architecture));
                if (nvrtcCompileProgram(program.get(0), options) != NVRTC_SUCCESS) {
                    check(nvrtcGetProgramLogSize(program.get(0), size));
                    ByteBuffer log = stack.malloc((int) size.get(0));
                    check(nvrtcGetProgramLog(program.get(0), log));
                    throw new IllegalStateException("Cannot compile: " + memUTF8(memAddress(log)));
                }
                check(nvrtcGetCUBINSize(program.get(0), size));
                ByteBuffer cubin = BufferUtils.createByteBuffer((int) size.get(0));
                check(nvrtcGetCUBIN(program.get(0), cubin));
                return cubin;
            } finally {
                check(nvrtcDestroyProgram(program));
            }
        }
    }

    private static void check(int result) {
        if (result != NVRTC_SUCCESS) {
            throw new IllegalStateException("NVRTC failed: " + nvrtcGetErrorString(result));
        }
    }
}
