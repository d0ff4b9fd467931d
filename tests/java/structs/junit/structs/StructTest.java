package structs;

import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.system.MemoryUtil.*;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.lwjgl.cuda.*;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.NativeResource;
import org.lwjgl.system.Pointer;
import org.lwjgl.system.Struct;

class StructTest {
    private final ByteBuffer memory = ByteBuffer.allocateDirect(32 * 1024);
    /** Whatever comes from it is full of garbage, unless it is zeroed. */
    private final MemoryStack stack = MemoryStack.create(dirty(memory));

    private static ByteBuffer dirty(ByteBuffer buffer) {
        memSet(buffer, 0xA5);
        return buffer;
    }

    private static <T extends Struct<T>> T dirty(T struct) {
        memSet(struct.address(), 0xA5, struct.sizeof());
        return struct;
    }

    private static void assertZero(long address, int bytes) {
        assertEquals(ByteBuffer.allocate(bytes), memByteBuffer(address, bytes));
    }

    private static void assertRefused(Class<? extends Throwable> type, String name, Executable use) {
        String message = assertThrows(type, use).getMessage();
        assertTrue(message.contains(name), message);
    }

    @Test
    void everyAllocationIsAligned() {
        assertEquals(128, CUtensorMap.ALIGNOF);
        List<NativeResource> owned = new ArrayList<>();
        for (int round = 0; round < 20; round++) {
            stack.malloc(1, 1 + round);
            List<NativeResource> heap = List.of(
                    CUtensorMap.malloc(), CUtensorMap.calloc(), CUtensorMap.malloc(3), CUtensorMap.calloc(3));
            owned.addAll(heap);
            List<Object> all = new ArrayList<>(heap);
            all.addAll(List.of(CUtensorMap.create(), CUtensorMap.create(3).get(2)));
            all.addAll(List.of(CUtensorMap.malloc(stack), CUtensorMap.calloc(stack)));
            all.addAll(List.of(CUtensorMap.malloc(2, stack), CUtensorMap.calloc(2, stack)));
            for (Object each : all) {
                assertEquals(0, ((Pointer) each).address() % 128);
                assertZero(((Pointer) each).address(), CUtensorMap.SIZEOF);
            }
        }
        owned.forEach(NativeResource::free);
        CUtensorMap.malloc(2).position(1).free();
    }

    @Test
    void impossibleCapacitiesAreRefused() {
        assertRefused(IllegalArgumentException.class, "capacity", () -> CUuuid.malloc(-1));
        assertRefused(IllegalArgumentException.class, "capacity", () -> CUuuid.calloc(-1, stack));
        // The size in bytes is 0 as an int.
        assertThrows(OutOfMemoryError.class, () -> CUuuid.malloc(1 << 28, stack));
        assertThrows(IllegalArgumentException.class, () -> CUuuid.create(1 << 28));
        try (CUuuid.Buffer empty = CUuuid.calloc(0)) {
            assertEquals(0, empty.remaining() + CUuuid.create(0).remaining());
        }
    }

    @Test
    void mallocLeavesNoGarbageInNewerFields() {
        assertEquals(0, CUDA_CHILD_GRAPH_NODE_PARAMS.malloc(stack).graph(1).ownership());
        assertEquals(0, CUDA_EVENT_RECORD_NODE_PARAMS.malloc(3, stack).get(2).ctx());
        assertZero(CUgraphNodeParams.malloc(stack).address(), CUgraphNodeParams.SIZEOF);
        dirty(CUmemPoolProps.malloc()).free();
        try (CUmemPoolProps reused = CUmemPoolProps.malloc()) {
            assertZero(reused.address(), CUmemPoolProps.SIZEOF);
        }
    }

    @Test
    void olderSetFormsZeroNewerFields() {
        try (CUhostFn host = CUhostFn.create(data -> {})) {
            var node = dirty(CUDA_HOST_NODE_PARAMS_v2.malloc(stack)).set(host, 7);
            assertEquals(List.of(7L, 0, 0L), List.of(node.userData(), node.syncMode(), node.ctx()));
            assertEquals(9, dirty(node).set(host, 7, 1, 9).gCtx());
        }
        var signal = dirty(CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_v2.malloc(stack)).set(null, null, 0);
        assertEquals(0, signal.ctx());

        var pool = dirty(CUmemPoolProps.malloc(stack));
        pool.set(1, 2, pool.location().set(1, 5), NULL, stack.calloc(0));
        assertEquals(List.of(5, 0L, (short) 0), List.of(pool.location().id(), pool.maxSize(), pool.usage()));
        dirty(pool).set(1, 2, pool.location(), NULL);
        assertZero(pool.address() + CUmemPoolProps.MAXSIZE, 64);
        assertZero(dirty(CUcheckpointRestoreArgs.malloc(stack)).set(null, 0).address(), 64);
    }

    @Test
    void plainNamesKeepTheirVersion() {
        assertEquals(List.of(56, 72), List.of(CUDA_KERNEL_NODE_PARAMS.SIZEOF, CUDA_KERNEL_NODE_PARAMS_v2.SIZEOF));
    }

    @Test
    void faultsOfLwjglAreCorrected() {
        assertEquals(List.of(64, 64), List.of(CUstreamAttrValue.SIZEOF, CUkernelNodeAttrValue.SIZEOF));
        assertEquals(-3, CUstreamAttrValue.calloc(stack).priority(-3).priority());
        assertEquals(1L << 33, memGetLong(CUmemPoolProps.calloc(stack).maxSize(1L << 33).address() + 24));
        var value = CUlaunchAttributeValue.calloc(stack).deviceUpdatableKernelNode_devNode(5).sharedMemCarveout(50);
        assertEquals(List.of(50L, 5L), List.of(memGetLong(value.address()), memGetLong(value.address() + 8)));

        // No terminator follows the 16 bytes.
        CUuuid uuid = CUuuid.create(stack.nmalloc(8, 32));
        assertEquals("\u00A5".repeat(16), uuid.bytesString());
    }

    @Test
    void nullThatTheHeaderAllowsPasses() {
        CUDA_MEMCPY_NODE_PARAMS.validate(CUDA_MEMCPY_NODE_PARAMS.calloc(stack).copyCtx(NULL).address());
        CUaccessPolicyWindow.validate(CUaccessPolicyWindow.calloc(stack).base_ptr(NULL).address());
        CUDA_MEM_ALLOC_NODE_PARAMS.validate(CUDA_MEM_ALLOC_NODE_PARAMS.calloc(stack).accessDescs(null).address());
        assertNull(CUDA_CONDITIONAL_NODE_PARAMS.calloc(stack).phGraph_out());
        assertNull(CUDA_HOST_NODE_PARAMS.calloc(stack).fn());
    }

    @Test
    void missingPointerIsNamed() {
        assertRefused(NullPointerException.class, "fn",
                () -> CU.cuGraphHostNodeSetParams(1, CUDA_HOST_NODE_PARAMS.calloc(stack)));
        assertRefused(NullPointerException.class, "attrs",
                () -> CUlaunchConfig.validate(CUlaunchConfig.calloc(stack).numAttrs(1).address()));
        assertRefused(NullPointerException.class, "dst", () -> CUDA_MEMSET_NODE_PARAMS.calloc(stack).dst(NULL));
    }

    @Test
    void heapReadOnlyAndShortBuffersAreRefused() {
        Class<IllegalArgumentException> refusal = IllegalArgumentException.class;
        ByteBuffer heap = ByteBuffer.allocate(256);
        ByteBuffer readOnly = stack.calloc(256).asReadOnlyBuffer();
        for (ByteBuffer bad : List.of(heap, readOnly)) {
            assertRefused(refusal, "container", () -> new CUDA_MEMCPY2D(bad));
            assertRefused(refusal, "container", () -> new CUDA_MEMCPY2D.Buffer(bad));
            assertRefused(refusal, "dstHost", () -> CUDA_MEMCPY2D.calloc(stack).dstHost(bad));
        }
        assertRefused(refusal, "container", () -> new CUuuid(stack.malloc(15)));
        assertRefused(refusal, "srcHost", () -> CUDA_MEMCPY2D.calloc(stack).srcHost(heap));
        assertEquals(memAddress(readOnly), CUDA_MEMCPY2D.calloc(stack).srcHost(readOnly).srcHostAddress());

        CUDA_TEXTURE_DESC texture = CUDA_TEXTURE_DESC.calloc(stack);
        assertRefused(refusal, "borderColor", () -> texture.borderColor(FloatBuffer.allocate(4)));
        assertRefused(refusal, "borderColor", () -> texture.borderColor(stack.callocFloat(5)));
        assertThrows(IndexOutOfBoundsException.class, () -> texture.borderColor(4, 1f));
        assertThrows(IndexOutOfBoundsException.class, () -> texture.borderColor(-1));
    }

    @Test
    void arraySetsItsCountUnlessThatIsSharedOrARequest() {
        CUlaunchAttribute.Buffer attributes = CUlaunchAttribute.calloc(4, stack).position(1);
        CUlaunchConfig config = CUlaunchConfig.calloc(stack).attrs(attributes);
        assertEquals(List.of(3, 3), List.of(config.numAttrs(), config.attrs().remaining()));
        assertEquals(attributes.address(), config.attrs().address());
        assertEquals(0, config.attrs(null).numAttrs());

        assertEquals(0, CUDA_EXT_SEM_WAIT_NODE_PARAMS.calloc(stack).extSemArray(stack.callocPointer(2)).numExtSems());
        var conditional = CUDA_CONDITIONAL_NODE_PARAMS.calloc(stack).size(2).phGraph_out(stack.callocPointer(5));
        assertEquals(2, conditional.phGraph_out().remaining());
    }

    @Test
    void nestedAndUnnamedMembersShareTheirBytes() {
        CUgraphNodeParams node = CUgraphNodeParams.calloc(stack).free_(it -> it.dptr(11));
        assertEquals(11, node.params_free().dptr());

        CUmemLocation location = CUmemLocation.calloc(stack).id(0x0201);
        assertEquals(List.of((byte) 1, (byte) 2),
                List.of(location.localized_deviceId(), location.localized_localityDomainId()));

        CUstreamBatchMemOpParams operation = CUstreamBatchMemOpParams.calloc(stack).writeValue_value64(3L << 32 | 4);
        assertEquals(4, operation.writeValue().value());
    }

    @Test
    void bufferAccessorsWorkAtThePosition() {
        var devices = CUcheckpointCustomStoragePerDeviceData.calloc(3, stack);
        devices.position(1).stream_(42);
        assertEquals(List.of(0L, 42L, 0L), devices.rewind().stream().map(it -> it.stream()).toList());
    }
}
