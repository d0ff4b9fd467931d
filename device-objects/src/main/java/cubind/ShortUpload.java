package cubind;

import static cubind.Cuda.check;
import static org.lwjgl.cuda.CU.ncuMemcpyHtoD;
import static org.lwjgl.system.MemoryUtil.memAddress;

import java.util.Objects;

/**
 * The commonest copy: a small one without gaps, from Java memory to a device. The objects that a
 * {@link Copy} makes for rows, planes and pieces would add a tenth to its time.
 *
 * <p>Its methods return false if they have copied nothing. They leave bad sizes for {@link Copy} to report.
 */
final class ShortUpload {
    private ShortUpload() {}

    static boolean tryCopy(CudaMemory destination, Region source) {
        return source.memory instanceof JavaMemory && tryCopy(destination, source.memory, source.address, source.size);
    }

    /** For part of an array. It allocates nothing: even a {@link Region} would add a fiftieth. */
    static boolean tryCopy(CudaMemory destination, Object array, int capacity, int elementSize, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, capacity);
        return NativeCopy.SUPPORTED && tryCopy(destination, array, (long) offset * elementSize, (long) length * elementSize);
    }

    /** The source is a {@link JavaMemory} or an array, and holds these bytes. */
    private static boolean tryCopy(CudaMemory destination, Object source, long offset, long size) {
        if (!(destination instanceof DeviceBuffer) || size == 0 || size >= Staging.MIN_SPLIT_UPLOAD
                || size > destination.size() || Threads.isVirtual()) {
            return false;
        }
        Caller caller = Caller.current();
        Staging staging = destination.device.staging;
        boolean covered = false;
        Lane lane = null;
        destination.lifetime.hold();
        try {
            covered = caller.enter(destination.device.context());
            lane = size <= Staging.MAX_PAGEABLE_UPLOAD ? null : staging.tryTake();
            return lane == null
                    ? throughPageable(memAddress(caller.scratch((int) size)), source, offset, destination.address, (int) size)
                    : throughPinned(lane, source, offset, destination.address, (int) size);
        } finally {
            if (lane != null) {
                staging.giveBack(lane);
            }
            destination.lifetime.release();
            caller.leave(covered);
        }
    }

    private static boolean throughPageable(long pageable, Object source, long offset, long onDevice, int size) {
        if (!tryRead(NativeCopy.FROM_ARRAY, source, offset, pageable, size)) {
            return false;
        }
        check(ncuMemcpyHtoD(onDevice, pageable, size));
        Caller.settlePlainCopy();
        return true;
    }

    private static boolean throughPinned(Lane lane, Object source, long offset, long onDevice, int size) {
        if (!tryRead(NativeCopy.STREAMED_FROM_ARRAY, source, offset, lane.freeSlot(), size)) {
            return false;
        }
        lane.uploadSlotAfterEarlierWork(onDevice, size, Caller.defaultStream());
        return true;
    }

    private static boolean tryRead(NativeCopy copy, Object source, long offset, long address, int size) {
        if (source instanceof JavaMemory memory) {
            memory.move(copy, offset, size, address);
            return true;
        }
        return copy.attempt(source, offset, address, size);
    }
}
