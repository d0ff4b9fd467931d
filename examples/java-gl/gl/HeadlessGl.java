package gl;

import static org.lwjgl.system.MemoryUtil.NULL;
import static org.lwjgl.system.MemoryUtil.memAddress;
import static org.lwjgl.system.libffi.LibFFI.*;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;

import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.APIUtil;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.libffi.FFICIF;

/**
 * An OpenGL context with no display, through EGL on 64-bit Linux. It needs only LWJGL's core; a
 * program with a window would use lwjgl-glfw and lwjgl-opengl instead.
 */
public final class HeadlessGl {
    private static final int EGL_CUDA_DEVICE_NV = 0x323A;
    private static final int EGL_OPENGL_API = 0x30A2;
    private static final int EGL_PLATFORM_DEVICE_EXT = 0x313F;
    private static final int GL_ARRAY_BUFFER = 0x8892;
    private static final int GL_DYNAMIC_DRAW = 0x88E8;

    /** This machine has no EGL, or none for the device. */
    public static final class Unavailable extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unavailable(String reason) {
            super(reason);
        }
    }

    private final long getProcAddress;

    private HeadlessGl() {
        try {
            turnOffThreadedOptimizations();
            getProcAddress = APIUtil.apiCreateLibrary("libEGL.so.1").getFunctionAddress("eglGetProcAddress");
        } catch (UnsatisfiedLinkError e) {
            throw new Unavailable("cannot load libEGL.so.1");
        }
    }

    /**
     * NVIDIA's driver turns these on in an LWJGL process, and CUDA then finds no EGL context. Setting the
     * variable before Java starts does as well.
     */
    private static void turnOffThreadedOptimizations() {
        long setenv = APIUtil.apiCreateLibrary("libc.so.6").getFunctionAddress("setenv");
        try (MemoryStack stack = MemoryStack.stackPush()) {
            long name = memAddress(stack.ASCII("__GL_THREADED_OPTIMIZATIONS"));
            invoke(stack, setenv, name, memAddress(stack.ASCII("0")), 0);
        }
    }

    /** Makes a context current on this thread, on the same GPU as the CUDA device. */
    public static HeadlessGl on(int cudaDevice) {
        HeadlessGl gl = new HeadlessGl();
        long display = gl.call("eglGetPlatformDisplayEXT", EGL_PLATFORM_DEVICE_EXT, gl.find(cudaDevice), NULL);
        gl.call("eglInitialize", display, NULL, NULL);
        gl.call("eglBindAPI", EGL_OPENGL_API);
        long context = gl.call("eglCreateContext", display, NULL, NULL, NULL);
        if (context == NULL || (int) gl.call("eglMakeCurrent", display, NULL, NULL, context) == 0) {
            throw new IllegalStateException("EGL error 0x" + Integer.toHexString((int) gl.call("eglGetError")));
        }
        return gl;
    }

    private long find(int cudaDevice) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            PointerBuffer devices = stack.mallocPointer(32);
            IntBuffer count = stack.ints(0);
            call("eglQueryDevicesEXT", devices.remaining(), devices.address(), memAddress(count));
            for (int i = 0; i < count.get(0); i++) {
                LongBuffer ordinal = stack.longs(-1);
                call("eglQueryDeviceAttribEXT", devices.get(i), EGL_CUDA_DEVICE_NV, memAddress(ordinal));
                if (ordinal.get(0) == cudaDevice) {
                    return devices.get(i);
                }
            }
        }
        throw new Unavailable("EGL does not offer the CUDA device");
    }

    /** Creates and binds a buffer that holds the data. */
    public int createBuffer(FloatBuffer data) {
        IntBuffer name = BufferUtils.createIntBuffer(1);
        call("glGenBuffers", 1, memAddress(name));
        call("glBindBuffer", GL_ARRAY_BUFFER, name.get(0));
        call("glBufferData", GL_ARRAY_BUFFER, 4L * data.remaining(), memAddress(data), GL_DYNAMIC_DRAW);
        Reference.reachabilityFence(data);
        return name.get(0);
    }

    /** The first floats of the bound buffer. */
    public FloatBuffer readBuffer(int count) {
        FloatBuffer data = BufferUtils.createFloatBuffer(count);
        call("glGetBufferSubData", GL_ARRAY_BUFFER, 0, 4L * count, memAddress(data));
        return data;
    }

    /** Calls an EGL or OpenGL function that takes only integers and addresses. */
    public long call(String function, long... arguments) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            long address = invoke(stack, getProcAddress, memAddress(stack.ASCII(function)));
            if (address == NULL) {
                throw new Unavailable("EGL lacks " + function);
            }
            return invoke(stack, address, arguments);
        }
    }

    /** Each argument takes a 64-bit slot on these platforms, whatever its C type. */
    private static long invoke(MemoryStack stack, long function, long... arguments) {
        PointerBuffer types = stack.mallocPointer(arguments.length);
        PointerBuffer values = stack.mallocPointer(arguments.length);
        for (int i = 0; i < arguments.length; i++) {
            types.put(i, ffi_type_pointer);
            values.put(i, stack.longs(arguments[i]));
        }
        FFICIF signature = FFICIF.calloc(stack);
        ByteBuffer result = stack.calloc(8, 8);
        ffi_prep_cif(signature, FFI_DEFAULT_ABI, ffi_type_pointer, types);
        ffi_call(signature, function, result, values);
        return result.getLong(0);
    }
}
