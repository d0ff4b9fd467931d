package gl;

import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.cuda.CUGL.*;
import static org.lwjgl.system.MemoryUtil.NULL;

import java.nio.FloatBuffer;
import java.nio.IntBuffer;

import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.CUDA;
import org.lwjgl.system.MemoryStack;

/** A CUDA kernel moves the vertices in an OpenGL buffer, with no copy through the host. */
public final class SharedBuffer {
    /** Adds {@code distance} to the float of each thread. */
    private static final String PTX = """
        .version 7.0
        .target sm_52
        .address_size 64
        .visible .entry shift(.param .u64 vertices, .param .f32 distance) {
            .reg .u32 %i;
            .reg .u64 %vertex;
            .reg .f32 %x, %distance;
            ld.param.u64 %vertex, [vertices];
            ld.param.f32 %distance, [distance];
            mov.u32 %i, %tid.x;
            mad.wide.u32 %vertex, %i, 4, %vertex;
            ld.f32 %x, [%vertex];
            add.f32 %x, %x, %distance;
            st.f32 [%vertex], %x;
            ret;
        }
        """;

    private SharedBuffer() {
    }

    public static void main(String[] arguments) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            run(stack);
        } catch (HeadlessGl.Unavailable e) {
            System.err.println(e.getMessage());
            System.exit(77); // Test runners read this status as "skipped".
        } catch (IllegalStateException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private static void run(MemoryStack stack) {
        if (CUDA.loadFailure() != null) {
            throw new IllegalStateException(CUDA.loadFailure());
        }
        IntBuffer device = stack.mallocInt(1);
        PointerBuffer out = stack.mallocPointer(1);
        check(cuInit(0));
        check(cuDeviceGet(device, 0));
        check(cuDevicePrimaryCtxRetain(out, device.get(0)));
        check(cuCtxSetCurrent(out.get(0)));
        check(cuModuleLoadData(out, stack.ASCII(PTX)));
        check(cuModuleGetFunction(out, out.get(0), "shift"));
        long kernel = out.get(0);

        HeadlessGl gl = HeadlessGl.on(device.get(0));
        int buffer = gl.createBuffer(stack.floats(0, 0, 1, 0, 0, 1));

        // Register once; then map, launch and unmap in every frame.
        PointerBuffer resource = stack.mallocPointer(1);
        check(cuGraphicsGLRegisterBuffer(resource, buffer, CU_GRAPHICS_REGISTER_FLAGS_NONE));
        PointerBuffer vertices = stack.mallocPointer(1);
        PointerBuffer size = stack.mallocPointer(1);
        PointerBuffer params = stack.mallocPointer(2).put(0, vertices.address()).put(1, stack.floats(0.5f));
        for (int frame = 0; frame < 4; frame++) {
            check(cuGraphicsMapResources(resource, NULL));
            check(cuGraphicsResourceGetMappedPointer(vertices, size, resource.get(0)));
            check(cuLaunchKernel(kernel, 1, 1, 1, (int) size.get(0) / Float.BYTES, 1, 1, 0, NULL, params, null));
            check(cuGraphicsUnmapResources(resource, NULL));
        }
        check(cuGraphicsUnregisterResource(resource.get(0)));
        check(cuDevicePrimaryCtxRelease(device.get(0)));

        FloatBuffer moved = gl.readBuffer(6);
        if (!moved.equals(stack.floats(2, 2, 3, 2, 2, 3))) {
            throw new IllegalStateException("OpenGL does not see what CUDA wrote");
        }
        System.out.println("OpenGL sees the triangle that CUDA moved");
    }

    private static void check(int result) {
        if (result != CUDA_SUCCESS) {
            try (MemoryStack stack = MemoryStack.stackPush()) {
                PointerBuffer name = stack.mallocPointer(1);
                boolean isKnown = cuGetErrorName(result, name) == CUDA_SUCCESS;
                throw new IllegalStateException("CUDA failed: " + (isKnown ? name.getStringASCII(0) : result));
            }
        }
    }
}
