package cubind;

import static org.lwjgl.system.MemoryUtil.memByteBuffer;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Makes the {@code ByteBuffer}s of one pinned allocation and its slices. All are cut from a few windows, which they keep
 * reachable, so the collector has to watch only those.
 */
final class PinnedViews {
    /** A window spans almost twice this. */
    private static final long WINDOW_STEP = 1 << 30;

    private final HostMemory memory;
    private final long size;
    private final Lifetime lifetime;
    /** By their offset. */
    private final Map<Long, ByteBuffer> windows = new ConcurrentHashMap<>();

    PinnedViews(HostMemory memory, long size, Lifetime lifetime) {
        this.memory = memory;
        this.size = size;
        this.lifetime = lifetime;
    }

    /** The allocation must be held. */
    ByteBuffer of(long address, int length) {
        long offset = address - memory.address;
        long start = offset % WINDOW_STEP + length <= Integer.MAX_VALUE ? offset - offset % WINDOW_STEP : offset;
        return windows.computeIfAbsent(start, this::window).slice((int) (offset - start), length)
                .order(ByteOrder.nativeOrder());
    }

    private ByteBuffer window(long start) {
        ByteBuffer window = memByteBuffer(memory.address + start, (int) Math.min(Integer.MAX_VALUE, size - start));
        memory.addView();
        Reclaimer.whenUnreachable(window, afterWindow(memory, lifetime));
        return window;
    }

    /** It refers to the lifetime, so that memory that was never closed stays pinned for as long as it is viewed. */
    private static Runnable afterWindow(HostMemory memory, Lifetime lifetime) {
        return () -> {
            memory.removeUser();
            Reference.reachabilityFence(lifetime);
        };
    }

    /** From now on only the user's views keep a window. */
    void close() {
        windows.clear();
    }
}
