package cubind;

import static org.lwjgl.cuda.CU.CUDA_ERROR_INVALID_VALUE;
import static org.lwjgl.cuda.CU.CUDA_SUCCESS;
import static org.lwjgl.cuda.CU.ncuFuncGetParamInfo;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;

/** A kernel's parameters, as the driver describes them. */
record Parameters(int[] offsets, int[] sizes) {
    /** No kernel's parameters take more, so none has more of them either. */
    static final int MAX_BYTES = 32 << 10;

    /** Null if the driver cannot. */
    static @Nullable Parameters describe(long function) {
        IntStream.Builder offsets = IntStream.builder();
        IntStream.Builder sizes = IntStream.builder();
        try (MemoryStack stack = ThreadState.stackPush()) {
            PointerBuffer out = stack.callocPointer(2);
            for (int index = 0; index < MAX_BYTES; index++) {
                int result = ncuFuncGetParamInfo(function, index, out.address(0), out.address(1));
                if (result != CUDA_SUCCESS) {
                    // An index past the last parameter is an invalid value.
                    return result == CUDA_ERROR_INVALID_VALUE
                            ? new Parameters(offsets.build().toArray(), sizes.build().toArray())
                            : null;
                }
                offsets.add((int) out.get(0));
                sizes.add((int) out.get(1));
            }
        }
        return null;
    }

    void requireMatch(String kernel, KernelArguments arguments) {
        int count = arguments.count();
        if (count != sizes.length) {
            throw new IllegalArgumentException(kernel + " has " + sizes.length + " parameters,"
                    + " but got " + count + " arguments: "
                    + (count < sizes.length
                            ? "argument " + count + " (" + sizes[count] + " bytes) is missing"
                            : arguments.describe(sizes.length) + " is the first too many"));
        }
        for (int i = 0; i < count; i++) {
            if (arguments.size(i) != sizes[i]) {
                throw new IllegalArgumentException(arguments.describe(i) + " does not fit " + kernel
                        + ", which takes " + sizes[i] + " bytes there");
            }
        }
    }
}
