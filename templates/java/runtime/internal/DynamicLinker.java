package cubind.internal;

/**
 * The system's dynamic linker; usable once {@link GlueLibrary} has loaded. LWJGL's own takes several times as long over
 * hundreds of symbols in a cold JVM, and can lose the reason for a failure.
 */
final class DynamicLinker {
    private DynamicLinker() {}

    /** @throws UnsatisfiedLinkError with the system's reason */
    static native long open(String file);

    static native void close(long library);

    /** Zero if there is no such symbol. */
    static native long find(long library, String symbol);

    /** Calls an {@code int function(int *answer)} for its result. */
    static native int resultOfQuery(long function);
}
