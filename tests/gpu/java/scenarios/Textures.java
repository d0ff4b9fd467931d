package scenarios;

import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.system.MemoryUtil.*;
import static scenarios.Expect.*;
import static scenarios.Gpu.*;

import java.nio.FloatBuffer;
import java.nio.LongBuffer;

import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.CUDA_ARRAY_DESCRIPTOR;
import org.lwjgl.cuda.CUDA_MEMCPY2D;
import org.lwjgl.cuda.CUDA_RESOURCE_DESC;
import org.lwjgl.cuda.CUDA_TEXTURE_DESC;
import org.lwjgl.cuda.CUtensorMap;
import org.lwjgl.system.MemoryStack;

/** Descriptors that the device itself reads: texture objects and tensor maps. */
final class Textures {
    private Textures() {
    }

    /** Fills the top left of the array with rows of four-byte elements. */
    static void fillArray(MemoryStack stack, long array, FloatBuffer data, int width) {
        FloatBuffer onStack = stack.mallocFloat(data.remaining()).put(data.duplicate()).flip();
        check(cuMemcpy2D(CUDA_MEMCPY2D.calloc(stack)
            .srcMemoryType(CU_MEMORYTYPE_HOST).srcHost(memByteBuffer(onStack)).srcPitch(width * 4)
            .dstMemoryType(CU_MEMORYTYPE_ARRAY).dstArray(array)
            .WidthInBytes(width * 4).Height(data.remaining() / width)));
    }

    /** Samples 10 x 6 points of an 8 x 4 texture, which clamps to the right and has a border below. */
    static void textureObject(Gpu gpu, MemoryStack stack) {
        CUDA_ARRAY_DESCRIPTOR shape =
            CUDA_ARRAY_DESCRIPTOR.calloc(stack).Width(8).Height(4).Format(CU_AD_FORMAT_FLOAT).NumChannels(1);
        long array = created(out -> cuArrayCreate(out, shape));
        fillArray(stack, array, ramp(8 * 4, 1, 0), 8);
        CUDA_RESOURCE_DESC resource =
            CUDA_RESOURCE_DESC.calloc(stack).resType(CU_RESOURCE_TYPE_ARRAY).res_array_hArray(array);
        CUDA_TEXTURE_DESC sampling = CUDA_TEXTURE_DESC.calloc(stack)
            .addressMode(0, CU_TR_ADDRESS_MODE_CLAMP).addressMode(1, CU_TR_ADDRESS_MODE_BORDER)
            .filterMode(CU_TR_FILTER_MODE_POINT).borderColor(stack.floats(99, 99, 99, 99));
        LongBuffer texture = stack.mallocLong(1);
        check(cuTexObjectCreate(texture, resource, sampling, null));

        long out = gpu.upload(ramp(10 * 6, 0, 0));
        PointerBuffer params = stack.pointers(texture, stack.longs(out));
        check(cuLaunchKernel(gpu.kernel("sample"), 1, 1, 1, 10, 6, 1, 0, NULL, params, null));
        assertSame(gpu.download(out, 10 * 6), rows(10, 6, (x, y) -> y < 4 ? y * 8 + Math.min(x, 7) : 99));
        check(cuTexObjectDestroy(texture.get(0)));
    }

    /** The device loads the 16 x 4 tile whose corner is (8, 3) from a 64 x 32 matrix. */
    static void tensorMap(Gpu gpu, MemoryStack stack) {
        long kernel = gpu.hopperKernel("load_tile");
        long matrix = gpu.upload(ramp(64 * 32, 1, 0));
        long out = gpu.upload(ramp(16 * 4, 0, 0));
        // The driver rejects a map that is not aligned, wherever the stack stood before.
        stack.malloc(1, 1);
        CUtensorMap map = CUtensorMap.malloc(stack);
        check(cuTensorMapEncodeTiled(map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, matrix,
            stack.longs(64, 32), stack.longs(64 * 4), stack.ints(16, 4), stack.ints(1, 1),
            CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
            CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));

        PointerBuffer params = stack.pointers(
            map.address(), memAddress(stack.ints(8)), memAddress(stack.ints(3)), memAddress(stack.longs(out)));
        check(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, params, null));
        assertSame(gpu.download(out, 16 * 4), rows(16, 4, (x, y) -> (y + 3) * 64 + x + 8));
    }
}
