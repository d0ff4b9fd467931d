package cubind;

/** The extent of a copy: bytes in a row, rows in a plane, and planes. */
record Extent(long width, long height, long depth) {
    Extent {
        requireSize(width, "width");
        requireSize(height, "height");
        requireSize(depth, "depth");
    }

    static long requireSize(long value, String name) {
        if (value < 0) {
            throw new IllegalArgumentException(name + " must not be negative, but is " + value);
        }
        return value;
    }

    boolean isEmpty() {
        return width == 0 || height == 0 || depth == 0;
    }

    long bytes() {
        return width * height * depth;
    }
}
