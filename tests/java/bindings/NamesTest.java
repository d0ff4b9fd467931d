package bindings;

import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.BufferUtils.createPointerBuffer;
import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.system.MemoryUtil.NULL;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.*;

/** Which symbol a name reaches. */
class NamesTest {
    private final PointerBuffer out = createPointerBuffer(1);

    private static void assertReaches(String symbol, int result) {
        assertEquals(CUDA_SUCCESS, result);
        assertEquals(symbol, Recorder.lastSymbol());
    }

    @Test
    void aPlainNameKeepsItsOldMeaningAndGainsNewerOnesAsOverloads() {
        assertReaches("cuCtxCreate_v2", cuCtxCreate(out, 0, 0));
        assertReaches("cuCtxCreate_v4", cuCtxCreate(out, null, 0, 0));
        assertReaches("cuGraphInstantiate_v2", cuGraphInstantiate(out, 1, null, null));
        assertReaches("cuGraphInstantiateWithFlags", cuGraphInstantiate(out, 1, 0));
        assertReaches("cuStreamBeginCapture", cuStreamBeginCapture(1));
        assertReaches("cuStreamBeginCapture_v2", cuStreamBeginCapture(1, CU_STREAM_CAPTURE_MODE_RELAXED));
        assertReaches("cuEventElapsedTime", ncuEventElapsedTime(NULL, 1, 2));
    }

    @Test
    void aSuffixedNameReachesExactlyItsSymbol() {
        assertReaches("cuMemAlloc_v2", cuMemAlloc_v2(out, 1));
        assertReaches("cuCtxCreate_v3", cuCtxCreate_v3(out, null, 0, 0));
        assertReaches("cuEventElapsedTime_v2", ncuEventElapsedTime_v2(NULL, 1, 2));
        assertReaches("cuGraphAddNode", ncuGraphAddNode_v1(NULL, 1, NULL, 0, NULL));
    }

    @Test
    void functionsHoldsTheLibrarysAddresses() {
        assertEquals(CU.getLibrary().getFunctionAddress("cuMemAlloc_v2"), CU.Functions.MemAlloc);
        assertEquals(CU.Functions.MemAlloc, CU.Functions.MemAlloc_v2);
        assertNotEquals(NULL, CUGL.Functions.GraphicsGLRegisterBuffer);
    }

    @Test
    void hasKnowsOnlyBoundNames() {
        assertNull(CUDA.loadFailure());
        assertTrue(CUDA.has("cuCtxCreate_v4"));
        assertTrue(CUDA.has("cuGraphAddNode_v1"));
        assertFalse(CUDA.has("recorder_calls"));
        assertFalse(CUDA.has(""));
    }

    @Test
    void glMapFlagsAreTheHeaders() {
        assertEquals(List.of(0, 1, 2), List.of(
                CUGL.CU_GL_MAP_RESOURCE_FLAGS_NONE,
                CUGL.CU_GL_MAP_RESOURCE_FLAGS_READ_ONLY,
                CUGL.CU_GL_MAP_RESOURCE_FLAGS_WRITE_DISCARD));
    }
}
