package cubind;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** Asks about {@code java.lang.foreign}, which Java 17 lacks. */
final class Arenas {
    /** Never started, so it owns no arena. */
    private static final Thread STRANGER = new Thread(null, null, "cubind-stranger", 0, false);
    private static final @Nullable MethodHandle IS_ACCESSIBLE_BY = findIsAccessibleBy();

    private Arenas() {}

    private static @Nullable MethodHandle findIsAccessibleBy() {
        try {
            Class<?> segment = Class.forName("java.lang.foreign.MemorySegment");
            MethodHandles.Lookup lookup = MethodHandles.publicLookup();
            return MethodHandles.filterArguments(
                    lookup.findVirtual(segment, "isAccessibleBy", MethodType.methodType(boolean.class, Thread.class)),
                    0, lookup.findStatic(segment, "ofBuffer", MethodType.methodType(segment, Buffer.class)));
        } catch (ReflectiveOperationException beforeJava21) {
            return null;
        }
    }

    /** Whether a direct buffer is a view of an arena that only one thread may use. */
    static boolean isConfined(Buffer buffer) {
        try {
            return IS_ACCESSIBLE_BY != null && !(boolean) IS_ACCESSIBLE_BY.invokeExact(buffer, STRANGER);
        } catch (Throwable failure) {
            throw Throwables.unchecked(failure);
        }
    }
}
