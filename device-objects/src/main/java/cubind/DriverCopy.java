package cubind;

import static cubind.Cuda.check;
import static org.lwjgl.cuda.CU.CU_MEMORYTYPE_DEVICE;
import static org.lwjgl.cuda.CU.CU_MEMORYTYPE_HOST;
import static org.lwjgl.cuda.CU.CU_STREAM_LEGACY;
import static org.lwjgl.cuda.CU.cuMemcpyAsync;
import static org.lwjgl.cuda.CU.cuMemcpyPeerAsync;
import static org.lwjgl.cuda.CU.cuStreamSynchronize;
import static org.lwjgl.cuda.CU.ncuMemcpy3DAsync;
import static org.lwjgl.cuda.CU.ncuMemcpy3DPeerAsync;
import static org.lwjgl.cuda.CU.ncuMemcpyDtoH;
import static org.lwjgl.cuda.CU.ncuMemcpyHtoD;

import java.util.Objects;
import java.util.function.LongToIntFunction;
import org.lwjgl.cuda.CUDA_MEMCPY3D_PEER;
import org.lwjgl.system.MemoryStack;

/** Picks the driver's function for a copy between two places in native memory. */
final class DriverCopy {
    /**
     * The driver reads a small pinned source at once if the stream itself is idle, even while it should wait its turn
     * with the legacy stream. Waiting for an event of its own makes it busy. Driver 580 does so for 16 KiB, but not 32.
     */
    private static final long MAX_EAGER_UPLOAD = 64 << 10;

    private DriverCopy() {}

    /** Returns when the host's side, which may be pageable, is free for reuse. */
    static void complete(PitchedAddress to, PitchedAddress from, Extent extent, long stream) {
        if (stream != CU_STREAM_LEGACY || isPeer(to, from) || !to.isPacked(extent) || !from.isPacked(extent)) {
            enqueue(to, from, extent, stream);
            check(cuStreamSynchronize(stream));
        } else if (to.device() != null) {
            // This returns as soon as a small upload is on its way.
            check(ncuMemcpyHtoD(to.address(), from.address(), extent.bytes()));
        } else {
            check(ncuMemcpyDtoH(to.address(), from.address(), extent.bytes()));
        }
    }

    static void enqueue(PitchedAddress to, PitchedAddress from, Extent extent, long stream) {
        boolean peer = isPeer(to, from);
        if (!to.isPacked(extent) || !from.isPacked(extent)) {
            pitched(to, from, extent, description ->
                    peer ? ncuMemcpy3DPeerAsync(description, stream) : ncuMemcpy3DAsync(description, stream));
        } else if (peer) {
            check(cuMemcpyPeerAsync(to.address(), context(to), from.address(), context(from), extent.bytes(), stream));
        } else {
            if (from.device() == null && to.device() != null && extent.bytes() <= MAX_EAGER_UPLOAD) {
                Events.follow(stream, stream);
            }
            check(cuMemcpyAsync(to.address(), from.address(), extent.bytes(), stream));
        }
    }

    private static boolean isPeer(PitchedAddress to, PitchedAddress from) {
        return to.device() != null && from.device() != null && to.device() != from.device();
    }

    private static long context(PitchedAddress side) {
        return Objects.requireNonNull(side.device()).context();
    }

    /**
     * With its contexts left null, a {@code CUDA_MEMCPY3D_PEER} is a {@code CUDA_MEMCPY3D}. The type picks
     * the address.
     */
    private static void pitched(PitchedAddress to, PitchedAddress from, Extent extent, LongToIntFunction call) {
        try (MemoryStack stack = ThreadState.stackPush()) {
            CUDA_MEMCPY3D_PEER copy = CUDA_MEMCPY3D_PEER.calloc(stack)
                    .WidthInBytes(extent.width()).Height(extent.height()).Depth(extent.depth())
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

    private static int type(PitchedAddress side) {
        return side.device() == null ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    }
}
