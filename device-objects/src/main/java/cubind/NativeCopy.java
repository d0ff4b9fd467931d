package cubind;

/**
 * Copies from an array past the processor's cache, for which Java has no instruction. A device reads what is still in a
 * core's cache at less than half its usual speed.
 *
 * <p>The array is in a JNI critical region for that copy alone, never during a call of the driver.
 */
final class NativeCopy {
    /** A shorter row does not repay a native call of its own. */
    private static final long MIN_SIZE = 8 << 10;
    /** A longer copy keeps the collector waiting, and the JVM makes it past the cache itself. */
    private static final long MAX_SIZE = 2 << 20;
    /** Before Java 25, critical regions can give other threads an {@code OutOfMemoryError} (JDK-8192647). */
    private static final boolean IS_SAFE = Runtime.version().feature() >= 25
            && !"false".equalsIgnoreCase(System.getProperty("cubind.criticalRegions"))
            && isHotSpot() && canStreamInPlace(new byte[1]);

    private NativeCopy() {}

    static boolean suits(long size) {
        return IS_SAFE && size >= MIN_SIZE && size <= MAX_SIZE;
    }

    /** Other JVMs may lend a small array itself, and yet copy the whole of a large one. */
    private static boolean isHotSpot() {
        String name = System.getProperty("java.vm.name", "");
        return name.startsWith("OpenJDK") || name.contains("HotSpot");
    }

    /** Whether the processor has streaming stores, and the JVM lends an array itself rather than a copy. */
    private static native boolean canStreamInPlace(byte[] array);

    /** Checks no bounds. The offset and the size count bytes. */
    static native void stream(Object array, long offset, long address, long size);
}
