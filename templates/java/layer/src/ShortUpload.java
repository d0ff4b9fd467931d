package cubind;

/**
 * The commonest copy: a small one without gaps, from Java memory to a device. The objects that a
 * {@link Copy} makes for rows, planes and pieces would add a tenth to its time.
 */
final class ShortUpload {
    private ShortUpload() {}

    /** Returns false, and has done nothing, if this is no such copy. It leaves bad sizes for {@link Copy} to report. */
    static boolean tryCopy(CudaMemory destination, Region source) {
        if (!(destination instanceof DeviceBuffer && source.memory instanceof JavaMemory memory)
                || source.size == 0 || source.size >= Staging.MIN_SPLIT_UPLOAD || source.size > destination.size()
                || Threads.isVirtual()) {
            return false;
        }
        Caller caller = Caller.current();
        boolean covered = false;
        destination.lifetime.hold();
        try {
            covered = caller.enter(destination.device.context());
            destination.device.staging.uploadWhole(caller, memory, source.address, destination.address, (int) source.size);
        } finally {
            destination.lifetime.release();
            caller.leave(covered);
        }
        return true;
    }
}
