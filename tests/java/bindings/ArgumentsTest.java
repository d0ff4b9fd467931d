package bindings;

import static bindings.Recorder.lastArguments;
import static bindings.Recorder.lastSymbol;
import static bindings.Recorder.values;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.BufferUtils.*;
import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.system.MemoryUtil.*;

import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.*;

/** What the checked forms pass on, and what they refuse. */
class ArgumentsTest {
    private final PointerBuffer out = createPointerBuffer(1);

    private static void assertRefused(Class<? extends Exception> type, String message, Executable call) {
        cuInit(0);
        String found = assertThrows(type, call).getMessage();
        assertTrue(found.startsWith(message), found);
        assertEquals("cuInit", lastSymbol(), "the driver was called");
    }

    private static void assertRefused(String message, Executable call) {
        assertRefused(IllegalArgumentException.class, message, call);
    }

    @Test
    void heapBuffersAreRefused() {
        assertRefused("srcHost is a heap buffer", () -> cuMemcpyHtoD(1, ByteBuffer.allocate(16)));
        assertRefused("srcHost is a heap buffer", () -> cuMemcpyHtoD(1, ByteBuffer.allocate(16).asFloatBuffer()));
        assertRefused("image is a heap buffer", () -> cuModuleLoadData(out, ByteBuffer.allocate(16)));
        assertRefused("leastPriority is a heap buffer", () -> cuCtxGetStreamPriorityRange(IntBuffer.allocate(1), null));
    }

    @Test
    void readOnlyBuffersAreOnlyRead() {
        ByteBuffer readOnly = createByteBuffer(16).asReadOnlyBuffer();
        assertRefused("dstHost is read-only", () -> cuMemcpyDtoH(readOnly, 1));
        assertEquals(CUDA_SUCCESS, cuMemcpyHtoD(1, readOnly));
    }

    @Test
    void shortBuffersAreRefused() {
        assertRefused("count has 0 elements", () -> cuDeviceGetCount(createIntBuffer(1).position(1)));
        assertRefused("optionValues has 1 elements", () -> cuLinkCreate(createIntBuffer(2), out, out));
        assertRefused("nodes has 1 elements", () -> cuGraphGetNodes(1, out, createPointerBuffer(1).put(0, 2)));
        assertRefused("nodes has 1 elements", () -> cuGraphGetNodes(1, out, createPointerBuffer(1).put(0, -1)));
        assertRefused("numNodes has 0 elements", () -> cuGraphGetNodes(1, out, createPointerBuffer(1).position(1)));
        assertRefused("edgeData has 1 elements", () ->
                cuGraphAddDependencies_v2(1, createPointerBuffer(2), createPointerBuffer(2), CUgraphEdgeData.create(1)));
        assertRefused("fname does not end with a zero", () -> cuModuleLoad(out, createByteBuffer(1).put(0, (byte) 'a')));
    }

    @Test
    void anAttributeDecidesHowLargeItsBufferMustBe() {
        IntBuffer one = createIntBuffer(1);
        assertRefused("data has 4 bytes remaining, and needs at least 8",
                () -> cuPointerGetAttribute(one, CU_POINTER_ATTRIBUTE_RANGE_SIZE, 1));
        assertRefused("data has 8 bytes", () -> cuPointerGetAttribute(out, CU_POINTER_ATTRIBUTE_P2P_TOKENS, 1));
        assertRefused("value has 4 bytes", () -> cuMemPoolGetAttribute(1, CU_MEMPOOL_ATTR_USED_MEM_HIGH, one));
        assertRefused("value has 4 bytes", () -> cuMemPoolSetAttribute(1, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, one));
        assertRefused("value has 7 bytes", () -> cuDeviceGetGraphMemAttribute(0, 0, createByteBuffer(7)));
        assertRefused("shareableHandle has 8 bytes", () -> cuMemExportToShareableHandle(out, 1, CU_MEM_HANDLE_TYPE_FABRIC, 0));
        assertRefused("value has 1023 bytes",
                () -> cuCoredumpGetAttributeGlobal(CU_COREDUMP_PIPE, createByteBuffer(1023), out.put(0, 16)));
        assertRefused("name has 0 bytes", () -> cuDeviceGetName(createByteBuffer(0), 0));
        assertRefused("location_out has 2 elements", () -> cuMemGetLocationInfo(1, 9, 4, 0, CUmemLocation.create(2)));
        assertEquals(CUDA_SUCCESS, cuPointerGetAttribute(one, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 1));
        assertEquals(CUDA_SUCCESS, cuMemPoolGetAttribute(1, CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC, one));
        assertEquals(CUDA_SUCCESS, cuMemGetLocationInfo(1, 8, 4, 0, CUmemLocation.create(2)));
    }

    @Test
    void aDriverThatOverrunsItsCapacityIsToldOfLess() {
        ByteBuffer buffer = createByteBuffer(100);
        cuCoredumpGetAttribute(CU_COREDUMP_FILE, buffer, out.put(0, 100));
        assertEquals(99, out.get(0));
        cuCoredumpGetAttribute(CU_COREDUMP_LIGHTWEIGHT, buffer.limit(1), out.put(0, 1));
        assertEquals(1, out.get(0));
        cuLogsDumpToMemory(null, buffer.clear(), out.put(0, 100), 0);
        assertTrue(out.get(0) <= 93 && out.get(0) > 50);
    }

    @Test
    void aPitchedCopyMustFitTheBufferThatItsStructWasGiven() {
        CUDA_MEMCPY2D flat = CUDA_MEMCPY2D.create().dstMemoryType(CU_MEMORYTYPE_HOST).dstHost(createByteBuffer(36))
                .dstPitch(10).dstXInBytes(2).dstY(1).WidthInBytes(4).Height(3);
        assertEquals(CUDA_SUCCESS, cuMemcpy2D(flat));
        assertRefused("dstHost has 36 bytes, and needs at least 37", () -> cuMemcpy2D(flat.WidthInBytes(5)));
        assertEquals(CUDA_SUCCESS, cuMemcpy2D(flat.dstMemoryType(CU_MEMORYTYPE_DEVICE)));
        CUDA_MEMCPY3D deep = CUDA_MEMCPY3D.create().srcMemoryType(CU_MEMORYTYPE_HOST).srcHost(createByteBuffer(23))
                .srcPitch(4).srcHeight(3).WidthInBytes(4).Height(3).Depth(2);
        assertRefused("srcHost has 23 bytes, and needs at least 24", () -> cuMemcpy3DAsync(deep, 0));
    }

    @Test
    void optionalOutputsMayBeNull() {
        assertEquals(CUDA_SUCCESS, cuCtxPopCurrent(null) | cuMemGetInfo(null, out) | cuMemGetInfo(out, null)
                | cuStreamGetCtx_v2(1, null, null) | cuGraphExecUpdate(1, 2, null, createIntBuffer(1)));
        assertEquals(NULL, lastArguments().get(2));
    }

    @Test
    void nullIsRefusedByName() {
        assertRefused(NullPointerException.class, "dptr", () -> cuMemAlloc(null, 1));
        assertRefused(NullPointerException.class, "pCopy", () -> cuMemcpy2D(null));
        assertRefused(NullPointerException.class, "fname", () -> cuModuleLoad(out, (String) null));
        assertRefused(NullPointerException.class, "fn", () -> cuLaunchHostFunc(0, null, 0));
    }

    @Test
    void nullThatTheHeaderAllowsReachesTheDriver() {
        assertEquals(CUDA_SUCCESS, cuCtxSetCurrent(NULL));
        assertEquals(values(0), lastArguments());
        cuGraphAddEmptyNode(out, 7, null);
        assertEquals(values(out.address(), 7, 0, 0), lastArguments());
    }

    @Test
    void flagsArriveUnchanged() {
        for (int flags : new int[] {0, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING, -1}) {
            cuEventCreate(out, flags);
            assertEquals(values(out.address(), Integer.toUnsignedLong(flags)), lastArguments());
        }
    }

    @Test
    void aBufferIsWhatRemainsOfItAndDoesNotMove() {
        FloatBuffer floats = createFloatBuffer(10).position(2).limit(7);
        cuMemcpyHtoD(1, floats);
        assertEquals(values(1, memAddress0(floats) + 8, 20), lastArguments());
        assertEquals(2, floats.position());
    }

    @Test
    void sizesAbove2GiBSurvive() {
        // The recording driver does not touch the memory.
        LongBuffer huge = memLongBuffer(4096, 1 << 30);
        cuMemcpyDtoH(huge, 1);
        assertEquals(values(4096, 1, 8L << 30), lastArguments());
        cuMemAlloc(out, 5L << 30);
        assertEquals(values(out.address(), 5L << 30), lastArguments());
    }

    @Test
    void tensorMapsTake32BitBoxesAndOneStrideFewerThanTheRank() {
        var map = CUtensorMap.create();
        LongBuffer two = createLongBuffer(2);
        IntBuffer box = createIntBuffer(2);
        assertEquals(CUDA_SUCCESS, cuTensorMapEncodeTiled(map, 0, 2, 256, two, createLongBuffer(1), box, box, 0, 0, 0, 0));
        assertRefused("boxDim has 1 elements", () ->
                cuTensorMapEncodeTiled(map, 0, 2, 256, two, two, createIntBuffer(1), box, 0, 0, 0, 0));
    }

    @Test
    void structsTravelByValue() {
        cuMemAdvise(1, 2, 3, CUmemLocation.create().type(4).id(5));
        assertEquals(values(1, 2, 3, 5L << 32 | 4), lastArguments());
    }

    @Test
    void checkedCallsAllocateNothing() {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        IntBuffer version = createIntBuffer(1);
        long allocated = 0;
        // The first round links the calls.
        for (int round = 0; round < 2; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 10_000; i++) {
                cuDriverGetVersion(version);
                cuLaunchKernel(1, 1, 1, 1, 1, 1, 1, 0, NULL, out, null);
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        assertTrue(allocated < 10_000, allocated + " bytes");
    }
}
