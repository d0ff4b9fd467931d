import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.system.MemoryUtil.memAddress;
import static org.lwjgl.system.MemoryUtil.memUTF8;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.CUDA;
import org.lwjgl.system.MemoryStack;

/** What the examples share: the first GPU, and turning result codes into one-line reasons. */
record Gpu(int device, String name) implements AutoCloseable {
    /** Runs an example. If it fails, says why in one line and exits with status 1. */
    static void run(Runnable example) {
        try {
            example.run();
        } catch (IllegalStateException failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }

    /** Makes the first GPU's primary context current. */
    static Gpu first() {
        // Any call would load the driver, but this tells why it cannot.
        String failure = CUDA.loadFailure();
        if (failure != null) {
            throw new IllegalStateException(failure);
        }
        check(cuInit(0), "find a usable GPU");
        try (MemoryStack stack = stackPush()) {
            IntBuffer device = stack.mallocInt(1);
            PointerBuffer context = stack.mallocPointer(1);
            ByteBuffer name = stack.calloc(256);
            check(cuDeviceGet(device, 0), "find a usable GPU");
            check(cuDeviceGetName(name, device.get(0)), "name the GPU");
            check(cuDevicePrimaryCtxRetain(context, device.get(0)), "create a context");
            check(cuCtxSetCurrent(context.get(0)), "use the context");
            return new Gpu(device.get(0), memUTF8(memAddress(name)));
        }
    }

    static void check(int result, String purpose) {
        if (result != CUDA_SUCCESS) {
            try (MemoryStack stack = stackPush()) {
                PointerBuffer name = stack.mallocPointer(1);
                String error = cuGetErrorName(result, name) == CUDA_SUCCESS ? name.getStringUTF8(0) : "error " + result;
                throw new IllegalStateException("Cannot " + purpose + ": " + error);
            }
        }
    }

    long allocate(long bytes) {
        try (MemoryStack stack = stackPush()) {
            PointerBuffer address = stack.mallocPointer(1);
            check(cuMemAlloc(address, bytes), "allocate device memory");
            return address.get(0);
        }
    }

    /** Loads a module from PTX, which must end with a zero, or from a cubin. */
    long loadKernel(ByteBuffer image, String kernelName) {
        try (MemoryStack stack = stackPush()) {
            PointerBuffer module = stack.mallocPointer(1);
            PointerBuffer kernel = stack.mallocPointer(1);
            check(cuModuleLoadData(module, image), "load the module");
            check(cuModuleGetFunction(kernel, module.get(0), kernelName), "find the kernel");
            return kernel.get(0);
        }
    }

    /** Releasing the context for the last time frees its memory and modules. */
    @Override
    public void close() {
        check(cuDevicePrimaryCtxRelease(device), "release the context");
    }
}
