package scenarios;

import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.system.MemoryUtil.*;
import static scenarios.Expect.*;
import static scenarios.Gpu.*;

import java.nio.FloatBuffer;
import java.nio.LongBuffer;

import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.CUDA_ARRAY3D_DESCRIPTOR;
import org.lwjgl.cuda.CUDA_MEMCPY2D;
import org.lwjgl.cuda.CUDA_MEMCPY3D;
import org.lwjgl.system.MemoryStack;

/** Copies between host and device. */
final class Copies {
    private Copies() {
    }

    /** Only what lies between a buffer's position and its limit is copied. */
    static void linear(Gpu gpu, MemoryStack stack) {
        long source = gpu.upload(ramp(COUNT, 1, 0).position(4).limit(COUNT - 4));
        long target = created(out -> cuMemAlloc(out, COUNT * 4));
        check(cuMemsetD32(target, Float.floatToIntBits(7), COUNT));
        check(cuMemcpyDtoD(target, source + 6 * 4, COUNT / 2 * 4));

        FloatBuffer result = ramp(COUNT + 2, 0, -1);
        check(cuMemcpyDtoH(result.position(1).limit(COUNT + 1), target));
        assertSame(result, rows(COUNT, 1, (x, y) -> x < COUNT / 2 ? x + 10 : 7));
        assertTrue(result.clear().get(0) == -1 && result.get(COUNT + 1) == -1, "wrote outside the buffer");
        check(cuMemFree(source));
        check(cuMemFree(target));
    }

    /** Uploads 50 x 20 floats to pitched memory, and fetches the 8 x 4 whose corner is (3, 5). */
    static void rectangle(Gpu gpu, MemoryStack stack) {
        FloatBuffer whole = stack.mallocFloat(50 * 20).put(ramp(50 * 20, 1, 0)).flip();
        FloatBuffer part = stack.callocFloat(8 * 4);
        PointerBuffer pitch = stack.mallocPointer(1);
        long device = created(out -> cuMemAllocPitch(out, pitch, 50 * 4, 20, 4));
        check(cuMemcpy2D(CUDA_MEMCPY2D.calloc(stack)
            .srcMemoryType(CU_MEMORYTYPE_HOST).srcHost(memByteBuffer(whole)).srcPitch(50 * 4)
            .dstMemoryType(CU_MEMORYTYPE_DEVICE).dstDevice(device).dstPitch(pitch.get(0))
            .WidthInBytes(50 * 4).Height(20)));
        check(cuMemcpy2D(CUDA_MEMCPY2D.calloc(stack)
            .srcMemoryType(CU_MEMORYTYPE_DEVICE).srcDevice(device).srcPitch(pitch.get(0))
            .srcXInBytes(3 * 4).srcY(5)
            .dstMemoryType(CU_MEMORYTYPE_HOST).dstHost(memByteBuffer(part)).dstPitch(8 * 4)
            .WidthInBytes(8 * 4).Height(4)));
        assertSame(part, rows(8, 4, (x, y) -> (y + 5) * 50 + x + 3));
    }

    /** Uploads 16 x 8 x 6 floats to an array, and fetches the 4 x 3 x 2 whose corner is (1, 2, 3). */
    static void cuboid(Gpu gpu, MemoryStack stack) {
        FloatBuffer whole = stack.mallocFloat(16 * 8 * 6).put(ramp(16 * 8 * 6, 1, 0)).flip();
        FloatBuffer part = stack.callocFloat(4 * 3 * 2);
        CUDA_ARRAY3D_DESCRIPTOR shape = CUDA_ARRAY3D_DESCRIPTOR.calloc(stack)
            .Width(16).Height(8).Depth(6).Format(CU_AD_FORMAT_FLOAT).NumChannels(1);
        long array = created(out -> cuArray3DCreate(out, shape));
        check(cuMemcpy3D(CUDA_MEMCPY3D.calloc(stack)
            .srcMemoryType(CU_MEMORYTYPE_HOST).srcHost(memByteBuffer(whole)).srcPitch(16 * 4).srcHeight(8)
            .dstMemoryType(CU_MEMORYTYPE_ARRAY).dstArray(array)
            .WidthInBytes(16 * 4).Height(8).Depth(6)));
        check(cuMemcpy3D(CUDA_MEMCPY3D.calloc(stack)
            .srcMemoryType(CU_MEMORYTYPE_ARRAY).srcArray(array).srcXInBytes(4).srcY(2).srcZ(3)
            .dstMemoryType(CU_MEMORYTYPE_HOST).dstHost(memByteBuffer(part)).dstPitch(4 * 4).dstHeight(3)
            .WidthInBytes(4 * 4).Height(3).Depth(2)));
        check(cuArrayDestroy(array));
        assertSame(part, rows(4, 3 * 2, (x, row) -> ((row / 3 + 3) * 8 + row % 3 + 2) * 16 + x + 1));
    }

    /** Up from memory that the driver allocated, through a kernel, and down to registered memory. */
    static void pinnedAsync(Gpu gpu, MemoryStack stack) {
        long stream = gpu.stream();
        long device = gpu.upload(ramp(COUNT, 0, 0));
        FloatBuffer pinned = pinned(COUNT).put(ramp(COUNT, 1, 0)).flip();
        FloatBuffer registered = memCallocFloat(COUNT);
        check(cuMemHostRegister(memByteBuffer(registered), 0));
        check(cuMemcpyHtoDAsync(device, pinned, stream));
        gpu.scale(stream, device, 2, 1);
        check(cuMemcpyDtoHAsync(registered, device, stream));
        check(cuStreamSynchronize(stream));
        check(cuMemHostUnregister(memByteBuffer(registered)));
        check(cuMemFreeHost(memByteBuffer(pinned)));
        assertSame(registered, ramp(COUNT, 2, 1));
        memFree(registered);
    }

    /** One copy each way, of more bytes than an {@code int} can count. */
    static void over2Gib(Gpu gpu, MemoryStack stack) {
        int mebibytes = 2049;
        long size = (long) mebibytes << 20;
        PointerBuffer out = stack.mallocPointer(1);
        int result = cuMemAlloc(out, size);
        skipIf(result == CUDA_ERROR_OUT_OF_MEMORY, "needs more than 2 GiB of free device memory");
        check(result);
        long device = out.get(0);
        assertEquals(created(allocated -> cuMemGetAddressRange(null, allocated, device)), size);

        // The last word of each MiB gets that MiB's number.
        LongBuffer host = memCallocLong(mebibytes << 17);
        for (int mib = 1; mib <= mebibytes; mib++) {
            host.put((mib << 17) - 1, mib);
        }
        check(cuMemcpyHtoD(device, host));
        memSet(memAddress(host), 0, size);
        check(cuMemcpyDtoH(host, device));
        for (int mib = 1; mib <= mebibytes; mib++) {
            assertEquals(host.get((mib << 17) - 1), mib);
        }
        memFree(host);
    }
}
