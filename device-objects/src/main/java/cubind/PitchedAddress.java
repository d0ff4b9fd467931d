package cubind;

import org.jspecify.annotations.Nullable;

/**
 * The first byte of one side of a copy, and the strides from there.
 *
 * @param device null for the host
 * @param address for {@link JavaMemory}, an offset into it
 */
record PitchedAddress(@Nullable CudaDevice device, long address, long pitch, long rows) {
    long addressOf(long x, long y, long z) {
        return address + (z * rows + y) * pitch + x;
    }

    PitchedAddress at(long x, long y, long z) {
        return new PitchedAddress(device, addressOf(x, y, z), pitch, rows);
    }

    boolean isPacked(Extent extent) {
        if (extent.depth() > 1) {
            return pitch == extent.width() && rows == extent.height();
        }
        return extent.height() == 1 || pitch == extent.width();
    }
}
