package cubind;

/**
 * Copies from an array past the processor's cache, for which Java has no instruction. A device reads
 * what is still in a core's cache at less than half its usual speed.
 *
 * <p>The array is in a JNI critical region for that copy alone, never during a call of the driver.
 */
final class StreamingStores {
    /** The JNI library must have loaded before this is asked. */
    static final boolean USABLE = collectorToleratesCriticalRegions() && canStreamInPlace(new byte[1]);

    private StreamingStores() {}

    /**
     * Before Java 25, critical regions that follow each other closely make other threads' allocations
     * fail with {@code OutOfMemoryError} (JDK-8192647). JVMs other than HotSpot may copy the whole array.
     */
    private static boolean collectorToleratesCriticalRegions() {
        String name = System.getProperty("java.vm.name", "");
        return Runtime.version().feature() >= 25 && (name.startsWith("OpenJDK") || name.contains("HotSpot"));
    }

    /** Whether the processor has such stores, and the JVM lends an array itself rather than a copy. */
    private static native boolean canStreamInPlace(byte[] array);

    /** Checks nothing. The offset and the size count bytes. */
    static native void copy(Object array, long offset, long address, long size);
}
