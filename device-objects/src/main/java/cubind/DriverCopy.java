package cubind;

import static cubind.Cuda.check;
import static org.lwjgl.cuda.CU.CU_MEMORYTYPE_DEVICE;
import static org.lwjgl.cuda.CU.CU_MEMORYTYPE_HOST;
import static org.lwjgl.cuda.CU.cuMemcpyAsync;
import static org.lwjgl.cuda.CU.cuMemcpyPeer;
import static org.lwjgl.cuda.CU.cuMemcpyPeerAsync;
import static org.lwjgl.cuda.CU.ncuMemcpy3D;
import static org.lwjgl.cuda.CU.ncuMemcpy3DAsync;
import static org.lwjgl.cuda.CU.ncuMemcpy3DPeer;
import static org.lwjgl.cuda.CU.ncuMemcpy3DPeerAsync;
import static org.lwjgl.cuda.CU.ncuMemcpyDtoH;
import static org.lwjgl.cuda.CU.ncuMemcpyHtoD;

import java.util.Objects;
import java.util.function.LongToIntFunction;
import org.lwjgl.cuda.CUDA_MEMCPY3D_PEER;
import org.lwjgl.system.MemoryStack;

/** Picks the driver's function for a copy between two places in native memory. */
final class DriverCopy {
    private DriverCopy() {}

    /**
     * Between the host and a device, where the host's side may be pageable and is free for reuse on
     * return. Or between two devices, in order with the work of both.
     */
    static void plain(Place to, Place from, Box box) {
        boolean peer = isPeer(to, from);
        if (!to.isPacked(box) || !from.isPacked(box)) {
            pitched(to, from, box, description -> peer ? ncuMemcpy3DPeer(description) : ncuMemcpy3D(description));
        } else if (peer) {
            check(cuMemcpyPeer(to.address(), context(to), from.address(), context(from), box.bytes()));
        } else if (to.device() != null) {
            check(ncuMemcpyHtoD(to.address(), from.address(), box.bytes()));
        } else {
            check(ncuMemcpyDtoH(to.address(), from.address(), box.bytes()));
        }
        Caller.settlePlainCopy();
    }

    /** Between any of device memory and pinned memory. */
    static void enqueue(Place to, Place from, Box box, long stream) {
        boolean peer = isPeer(to, from);
        if (!to.isPacked(box) || !from.isPacked(box)) {
            pitched(to, from, box, description ->
                    peer ? ncuMemcpy3DPeerAsync(description, stream) : ncuMemcpy3DAsync(description, stream));
        } else if (peer) {
            check(cuMemcpyPeerAsync(to.address(), context(to), from.address(), context(from), box.bytes(), stream));
        } else {
            check(cuMemcpyAsync(to.address(), from.address(), box.bytes(), stream));
        }
    }

    private static boolean isPeer(Place to, Place from) {
        return to.device() != null && from.device() != null && to.device() != from.device();
    }

    private static long context(Place place) {
        return Objects.requireNonNull(place.device()).context();
    }

    /**
     * With its contexts left null, a {@code CUDA_MEMCPY3D_PEER} is a {@code CUDA_MEMCPY3D}. The type picks
     * the address.
     */
    private static void pitched(Place to, Place from, Box box, LongToIntFunction call) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            CUDA_MEMCPY3D_PEER copy = CUDA_MEMCPY3D_PEER.calloc(stack)
                    .WidthInBytes(box.width()).Height(box.height()).Depth(box.depth())
                    .dstMemoryType(type(to)).dstPitch(to.pitch()).dstHeight(to.rows())
                    .dstHostAddress(to.address()).dstDevice(to.address())
                    .srcMemoryType(type(from)).srcPitch(from.pitch()).srcHeight(from.rows())
                    .srcHostAddress(from.address()).srcDevice(from.address());
            if (isPeer(to, from)) {
                copy.dstContext(context(to)).srcContext(context(from));
            }
            check(call.applyAsInt(copy.address()));
        }
    }

    private static int type(Place place) {
        return place.device() == null ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    }
}
