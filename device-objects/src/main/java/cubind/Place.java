package cubind;

import org.jspecify.annotations.Nullable;

/**
 * The first byte of one side of a copy, and the strides from there.
 *
 * @param device null for the host
 * @param address for {@link JavaMemory}, an offset into it
 */
record Place(@Nullable CudaDevice device, long address, long pitch, long rows) {
    /** Host memory that holds {@code box} with no gaps. */
    static Place packed(long address, Box box) {
        return new Place(null, address, box.width(), box.height());
    }

    long addressOf(long x, long y, long z) {
        return address + (z * rows + y) * pitch + x;
    }

    Place at(long x, long y, long z) {
        return new Place(device, addressOf(x, y, z), pitch, rows);
    }

    boolean isPacked(Box box) {
        if (box.depth() > 1) {
            return pitch == box.width() && rows == box.height();
        }
        return box.height() == 1 || pitch == box.width();
    }
}
