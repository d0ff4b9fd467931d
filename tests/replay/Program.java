import static org.lwjgl.cuda.CU.*;

import java.nio.IntBuffer;
import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.CUDA_KERNEL_NODE_PARAMS;
import org.lwjgl.cuda.CUmemLocation;
import org.lwjgl.cuda.CUmemPoolProps;
import org.lwjgl.cuda.CUtensorMap;
import org.lwjgl.system.MemoryStack;

/** Written for CUDA 12.0, on the names and structs that later releases change. It is only compiled. */
final class Program {
    private Program() {}

    static int run(MemoryStack stack, long graph, long stream) {
        IntBuffer device = stack.mallocInt(1);
        PointerBuffer handle = stack.mallocPointer(1);
        cuDeviceGet(device, 0);
        cuCtxCreate(handle, CU_CTX_SCHED_AUTO & CU_CTX_FLAGS_MASK, device.get(0));
        cuMemPrefetchAsync(handle.get(0), 64, device.get(0), stream);
        cuMemAdvise(handle.get(0), 64, CU_MEM_ADVISE_SET_READ_MOSTLY, CU_DEVICE_CPU);
        cuEventElapsedTime(stack.mallocFloat(1), handle.get(0), handle.get(0));

        CUmemLocation location = CUmemLocation.malloc(stack).set(CU_MEM_LOCATION_TYPE_DEVICE, 0);
        CUmemPoolProps pool = CUmemPoolProps.calloc(stack).location(location.id(device.get(0)));
        cuMemPoolCreate(handle, pool);
        cuGraphAddKernelNode(handle, graph, null, CUDA_KERNEL_NODE_PARAMS.calloc(stack).gridDimX(1));
        return CUtensorMap.calloc(stack).sizeof();
    }
}
