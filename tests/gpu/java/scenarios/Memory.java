package scenarios;

import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.system.MemoryUtil.*;
import static scenarios.Expect.*;
import static scenarios.Gpu.*;

import java.nio.LongBuffer;

import org.lwjgl.cuda.CUmemAccessDesc;
import org.lwjgl.cuda.CUmemAllocationProp;
import org.lwjgl.cuda.CUmemPoolProps;
import org.lwjgl.system.MemoryStack;

/** Virtual memory and pools. */
final class Memory {
    private Memory() {
    }

    /** Maps one allocation twice, writes through one address and reads through the other. */
    static void virtualMemory(Gpu gpu, MemoryStack stack) {
        skipIf(gpu.attribute(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) == 0,
            "the device has no virtual memory management");
        CUmemAllocationProp properties =
            CUmemAllocationProp.calloc(stack).type(CU_MEM_ALLOCATION_TYPE_PINNED).location(gpu::locate);
        long size = created(out -> cuMemGetAllocationGranularity(out, properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
        LongBuffer allocation = stack.mallocLong(1);
        check(cuMemCreate(allocation, size, properties, 0));
        long first = created(out -> cuMemAddressReserve(out, 2 * size, 0, NULL, 0));
        long second = first + size;
        check(cuMemMap(first, size, 0, allocation.get(0), 0));
        check(cuMemMap(second, size, 0, allocation.get(0), 0));
        check(cuMemSetAccess(first, 2 * size,
            CUmemAccessDesc.calloc(1, stack).location(gpu::locate).flags(CU_MEM_ACCESS_FLAGS_PROT_READWRITE)));

        check(cuMemsetD32(first, Float.floatToIntBits(2), COUNT));
        gpu.scale(NULL, first, 4, 1);
        assertSame(gpu.download(second, COUNT), ramp(COUNT, 0, 9));

        check(cuMemUnmap(first, size));
        check(cuMemUnmap(second, size));
        check(cuMemRelease(allocation.get(0)));
        check(cuMemAddressFree(first, 2 * size));
    }

    static void pool(Gpu gpu, MemoryStack stack) {
        skipIf(gpu.attribute(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) == 0, "the device has no memory pools");
        CUmemPoolProps properties =
            CUmemPoolProps.calloc(stack).allocType(CU_MEM_ALLOCATION_TYPE_PINNED).location(gpu::locate);
        long stream = gpu.stream();
        long pool = created(out -> cuMemPoolCreate(out, properties));
        long data = created(out -> cuMemAllocFromPoolAsync(out, COUNT * 4, pool, stream));
        check(cuMemsetD32Async(data, Float.floatToIntBits(3), COUNT, stream));
        gpu.scale(stream, data, 4, 1);
        assertSame(gpu.download(data, COUNT), ramp(COUNT, 0, 13));

        LongBuffer inUse = stack.longs(-1);
        check(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, inUse));
        assertTrue(inUse.get(0) >= COUNT * 4, inUse.get(0) + " bytes in use");
        check(cuMemFreeAsync(data, stream));
        check(cuStreamSynchronize(stream));
        check(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, inUse));
        assertEquals(inUse.get(0), 0);
        check(cuMemPoolDestroy(pool));
    }
}
