package deviceobjects;

import static cubind.Cuda.check;
import static deviceobjects.Checks.rejects;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.cuda.NVRTC.*;

import cubind.*;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;

/** An integer for a floating-point number of the same size, and the reverse. */
class KindsTest extends OnDevice {
    private static final String MANGLED = """
            namespace outer { namespace inner { struct Pair { int a, b; }; template <class T> struct Box { T t[2]; }; } }
            namespace std { struct Own { int a, b; }; }
            using namespace outer::inner;
            enum class Mode { A };
            __global__ void plain(float *, float, int, double, unsigned long long) {}
            __global__ void qualified(const float *__restrict__, const volatile float *, const float *, float, int **) {}
            __global__ void records(Pair, float, Pair *, Pair, Box<float>, Box<int>, Box<float> *, Pair *, double) {}
            __global__ void standard(std::Own, std::Own *, std::Own *, float) {}
            namespace outer { __global__ void nested(inner::Pair *, float *, inner::Pair *, float *, float) {} }
            template <class T> __global__ void one(T *, T, T, const T *, int) {}
            template <int N, class A, bool B, class C> __global__ void two(C, A, Box<A>, A, C *, C) {}
            template <Mode M, class T> __global__ void moded(T, T) {}
            namespace outer { namespace inner { template <class T> __global__ void deep(Box<T> *, T, Box<T> *, T) {} } }
            template __global__ void one(float *, float, float, const float *, int);
            template __global__ void one(int *, int, int, const int *, int);
            template __global__ void two<-3, double, true, int>(int, double, Box<double>, double, int *, int);
            template __global__ void moded<Mode::A, float>(float, float);
            template __global__ void outer::inner::deep(Box<float> *, float, Box<float> *, float);
            """;

    private void assertChecks(CudaModule module) {
        DeviceBuffer out = keep(device.allocate(64));
        CudaFunction echo = module.function("echo_scalars");
        Object[] right = {out, (byte) 1, (short) 2, 3, true, 5L, 6f, 7d};
        Object[][] wrong = {{6, 6, "argument 6 (int, 4 bytes)", "floating"}, {7, 7L, "argument 7 (long", "floating"},
            {3, 3f, "argument 3 (float", "integer"}, {0, 1d, "argument 0 (double", "pointer"},
            {7, out, "argument 7 (DeviceBuffer", "floating"}};
        for (Object[] mistake : wrong) {
            Object[] values = right.clone();
            values[(int) mistake[0]] = mistake[1];
            rejects(IllegalArgumentException.class, () -> echo.launch(1, 1, KernelArguments.of(values)),
                    (String) mistake[2], "echo_scalars", (String) mistake[3]);
        }
        echo.launch(1, 1, KernelArguments.of(right));
        // Bytes have no kind.
        echo.launch(1, 1, KernelArguments.of(out, (byte) 1, (short) 2, 3, true, 5L)
                .addBytes(ByteBuffer.allocate(4), 4).addDouble(7));
    }

    @Test
    void areKnownFromSourceFromPtxAndFromLinkedPtx() {
        assertChecks(Kernels.MODULE);
        assertChecks(keep(device.load("/* .entry echo_scalars(.param .f32 a) */\n" + Kernels.PTX
                + "\n// .entry echo_scalars(.param .f32 a)\n")));
        assertChecks(keep(device.load(keep(device.createLinker()).add(Kernels.PTX, "kernels").complete())));
    }

    /** With no PTX beside it. */
    private byte[] cubin(String source) {
        PointerBuffer program = BufferUtils.createPointerBuffer(1);
        PointerBuffer size = BufferUtils.createPointerBuffer(1);
        String option = "-arch=sm_" + device.attribute(DeviceAttribute.COMPUTE_CAPABILITY_MAJOR)
                + device.attribute(DeviceAttribute.COMPUTE_CAPABILITY_MINOR);
        check(nvrtcCreateProgram(program, source, "mangled.cu", null, null));
        try (MemoryStack stack = MemoryStack.stackPush()) {
            check(nvrtcCompileProgram(program.get(0), stack.pointers(stack.UTF8(option))));
        }
        check(nvrtcGetCUBINSize(program.get(0), size));
        ByteBuffer cubin = BufferUtils.createByteBuffer((int) size.get(0));
        check(nvrtcGetCUBIN(program.get(0), cubin));
        check(nvrtcDestroyProgram(program));
        byte[] bytes = new byte[cubin.capacity()];
        cubin.get(bytes);
        return bytes;
    }

    /** The compiler's PTX says what each mangled name must mean. */
    @Test
    void areKnownFromAMangledName() {
        CudaModule module = keep(device.load(cubin(MANGLED)));
        List<MatchResult> entries =
                Pattern.compile("\\.entry (\\w+)\\(([^)]*)\\)").matcher(device.compileToPtx(MANGLED)).results().toList();
        assertEquals(10, entries.size());
        for (MatchResult entry : entries) {
            CudaFunction kernel = module.function(entry.group(1));
            List<String> parameters = Stream.of(entry.group(2).split(",")).toList();
            IntFunction<KernelArguments> withOneWrong = wrong -> {
                KernelArguments arguments = new KernelArguments();
                for (int i = 0; i < parameters.size(); i++) {
                    add(arguments, parameters.get(i), i == wrong);
                }
                return arguments;
            };
            withOneWrong.apply(-1).pack(kernel).close();
            for (int i = 0; i < parameters.size(); i++) {
                KernelArguments arguments = withOneWrong.apply(i);
                if (!parameters.get(i).contains("[")) {
                    rejects(IllegalArgumentException.class, () -> arguments.pack(kernel), "argument " + i, entry.group(1));
                } else if (parameters.get(i).contains("[8]")) {
                    arguments.pack(kernel).close();
                }
            }
        }
    }

    /** A struct of eight bytes is given as a number, since either kind must do for it. */
    private static KernelArguments add(KernelArguments arguments, String parameter, boolean isWrong) {
        boolean isFloating = parameter.contains(".f") != isWrong;
        if (parameter.contains("[16]")) {
            return arguments.addBytes(ByteBuffer.allocate(16), 8);
        } else if (parameter.contains("64 ") || parameter.contains("[8]")) {
            return isFloating ? arguments.addDouble(0) : arguments.addLong(0);
        }
        return isFloating ? arguments.addFloat(0) : arguments.addInt(0);
    }
}
