package cubind;

/** Whether the two sides of a copy share a byte. Sides whose rows only interleave do not. */
final class Overlap {
    private Overlap() {}

    /** Both have real addresses, and the extent is not empty. */
    static boolean exists(PitchedAddress a, PitchedAddress b, Extent extent) {
        long rows = extent.height() * extent.depth();
        if (start(a, extent, rows - 1) + extent.width() <= b.address()
                || start(b, extent, rows - 1) + extent.width() <= a.address()) {
            return false;
        }
        // The rows of each side ascend, so they can be walked together.
        long rowOfA = 0;
        long rowOfB = 0;
        while (rowOfA < rows && rowOfB < rows) {
            long distance = start(a, extent, rowOfA) - start(b, extent, rowOfB);
            if (Math.abs(distance) < extent.width()) {
                return true;
            }
            if (distance < 0) {
                rowOfA++;
            } else {
                rowOfB++;
            }
        }
        return false;
    }

    private static long start(PitchedAddress side, Extent extent, long row) {
        return side.addressOf(0, row % extent.height(), row / extent.height());
    }
}
