package bindings;

import static bindings.Scenario.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.BufferUtils.*;
import static org.lwjgl.cuda.NVRTC.*;
import static org.lwjgl.system.MemoryUtil.*;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.CUDA;

/** The real NVRTC, which needs no driver. */
@Tag("once")
class NvrtcTest {
    @TempDir
    Path folder;

    static void compile() {
        // Larger than LWJGL's memory stack, and not ASCII.
        String source = "// " + "\u00e9".repeat(100_000) + "\nextern \"C\" __global__ void kernel() {}";
        PointerBuffer program = createPointerBuffer(1);
        PointerBuffer size = createPointerBuffer(1);
        assertEquals(NVRTC_SUCCESS, nvrtcCreateProgram(program, source, null, null, null));
        assertEquals(NVRTC_SUCCESS, nvrtcCompileProgram(program.get(0), null));
        assertEquals(NVRTC_SUCCESS, nvrtcGetPTXSize(program.get(0), size));
        ByteBuffer ptx = createByteBuffer((int) size.get(0));
        assertThrows(IllegalArgumentException.class, () -> nvrtcGetPTX(program.get(0), ptx.slice(1, ptx.capacity() - 1)));
        assertThrows(IllegalArgumentException.class, () -> nvrtcGetSupportedArchs(createIntBuffer(1)));
        assertEquals(NVRTC_SUCCESS, nvrtcGetPTX(program.get(0), ptx));
        assertContains(memASCII(ptx), ".entry kernel");
        assertEquals(NVRTC_SUCCESS, nvrtcDestroyProgram(program));
        assertEquals("NVRTC_ERROR_COMPILATION", nvrtcGetErrorString(NVRTC_ERROR_COMPILATION));
    }

    @Test
    void itIsFoundThroughTheEnvironment() {
        quietly(jvm().env("CUBIND_LIBNVRTC", file("NVRTC")), NvrtcTest.class, "compile");
    }

    @Test
    void itIsFoundThroughLwjglsProperties() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("lib64"), file("NVRTC").getParent());
        quietly(jvm().option("-Dorg.lwjgl.cuda.toolkit.path=" + folder), NvrtcTest.class, "compile");
        Files.delete(link);
        quietly(jvm().option("-Dorg.lwjgl.cuda.nvrtc.libname=" + file("NVRTC")), NvrtcTest.class, "compile");
    }

    @Test
    void itIsFoundByItsVersionedName() {
        quietly(jvm().env("LD_LIBRARY_PATH", file("NVRTC").getParent()), NvrtcTest.class, "compile");
    }

    static void printFailure() {
        assertEquals(NVRTC_ERROR_INTERNAL_ERROR, nvrtcVersion(createIntBuffer(1), createIntBuffer(1)));
        assertEquals("NVRTC_ERROR_INTERNAL_ERROR", nvrtcGetErrorString(NVRTC_ERROR_INTERNAL_ERROR));
        System.out.print(CUDA.whyMissing("nvrtcVersion"));
    }

    @Test
    void withoutItCallsFailAndTheReasonIsKept() {
        Path missing = folder.resolve("missing.so");
        assertContains(quietly(jvm().env("CUBIND_LIBNVRTC", missing), NvrtcTest.class, "printFailure"), "NVRTC", missing + " (");
        var badBuiltins = jvm().env("CUBIND_LIBNVRTC", file("NVRTC")).option("-Dorg.lwjgl.cuda.nvrtc-builtins.libname=" + missing);
        assertContains(quietly(badBuiltins, NvrtcTest.class, "printFailure"), "built-ins", missing + " (");
    }
}
