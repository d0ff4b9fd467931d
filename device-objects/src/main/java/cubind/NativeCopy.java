package cubind;

/**
 * The copies between an array and native memory that C makes faster than Java.
 *
 * <p>The array is in a JNI critical region for that copy alone, never during a call of the driver.
 */
enum NativeCopy {
    FROM_ARRAY,
    /**
     * Writes past the processor's cache, for which Java has no instruction. A device reads what is still in a
     * core's cache at less than half its usual speed.
     */
    STREAMED_FROM_ARRAY,
    TO_ARRAY;

    /** A longer copy keeps the collector waiting, and newer JVMs make it past the cache themselves. */
    static final long MAX_SIZE = 2 << 20;
    /** The JNI library must have loaded before this is asked. */
    static final boolean SUPPORTED = CriticalRegions.ALLOWED && isHotSpot() && canStreamInPlace(new byte[1]);

    /** A shorter row does not repay a native call of its own. */
    private static final long MIN_SIZE = 8 << 10;

    static boolean paysFor(long size) {
        return size >= MIN_SIZE && size <= MAX_SIZE;
    }

    /** Whether {@link #attempt} is likely to copy. */
    static boolean isAvailable() {
        return SUPPORTED && !CriticalRegions.areResting();
    }

    /** Checks no bounds. The offset and the size count bytes. Returns false if it has copied nothing. */
    boolean attempt(Object array, long offset, long address, long size) {
        if (!SUPPORTED || !CriticalRegions.tryEnter()) {
            return false;
        }
        try {
            copy(array, offset, address, size, this == TO_ARRAY, this == STREAMED_FROM_ARRAY);
            return true;
        } finally {
            CriticalRegions.leave();
        }
    }

    /** Other JVMs may lend a small array itself, and yet copy the whole of a large one. */
    private static boolean isHotSpot() {
        String name = System.getProperty("java.vm.name", "");
        return name.startsWith("OpenJDK") || name.contains("HotSpot");
    }

    /** Whether the processor has streaming stores, and the JVM lends an array itself rather than a copy. */
    private static native boolean canStreamInPlace(byte[] array);

    private static native void copy(Object array, long offset, long address, long size, boolean toArray, boolean streamed);
}
