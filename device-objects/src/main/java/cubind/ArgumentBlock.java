package cubind;

import static org.lwjgl.cuda.CU.CU_LAUNCH_PARAM_BUFFER_POINTER;
import static org.lwjgl.cuda.CU.CU_LAUNCH_PARAM_BUFFER_SIZE;
import static org.lwjgl.cuda.CU.CU_LAUNCH_PARAM_END;
import static org.lwjgl.system.MemoryUtil.memAddress;

import java.nio.ByteBuffer;

/** Lays arguments out in native memory, in both forms that a launch accepts. */
final class ArgumentBlock {
    static final int EXTRA_LENGTH = 5;

    private static final int VALUES_SIZE = 0;
    static final int EXTRA = VALUES_SIZE + Long.BYTES;
    static final int KERNEL_PARAMS = EXTRA + EXTRA_LENGTH * Long.BYTES;

    private ArgumentBlock() {}

    /** With room for the last value to be written in whole words. */
    static int size(KernelArguments arguments, int[] offsets) {
        return valuesStart(arguments) + valuesSize(arguments, offsets) + Long.BYTES;
    }

    /** Returns the block's address. */
    static long write(ByteBuffer block, KernelArguments arguments, int[] offsets) {
        long address = memAddress(block);
        int values = valuesStart(arguments);
        block.putLong(VALUES_SIZE, valuesSize(arguments, offsets))
                .putLong(EXTRA, CU_LAUNCH_PARAM_BUFFER_POINTER)
                .putLong(EXTRA + Long.BYTES, address + values)
                .putLong(EXTRA + 2 * Long.BYTES, CU_LAUNCH_PARAM_BUFFER_SIZE)
                .putLong(EXTRA + 3 * Long.BYTES, address + VALUES_SIZE)
                .putLong(EXTRA + 4 * Long.BYTES, CU_LAUNCH_PARAM_END);
        for (int i = 0; i < arguments.count(); i++) {
            block.putLong(KERNEL_PARAMS + i * Long.BYTES, address + values + offsets[i]);
            arguments.writeWords(i, block, values + offsets[i]);
        }
        return address;
    }

    private static int valuesStart(KernelArguments arguments) {
        return KERNEL_PARAMS + arguments.count() * Long.BYTES;
    }

    private static int valuesSize(KernelArguments arguments, int[] offsets) {
        int last = arguments.count() - 1;
        return last < 0 ? 0 : offsets[last] + arguments.size(last);
    }
}
