package cubind;

import static org.lwjgl.system.MemoryUtil.memAddress;
import static org.lwjgl.system.MemoryUtil.memFree;
import static org.lwjgl.system.MemoryUtil.memUTF8;

import java.nio.ByteBuffer;

/** A user's string in native memory, followed by a zero. It may be too long for the memory stack. */
final class Text implements AutoCloseable {
    private final ByteBuffer bytes;

    Text(String text) {
        bytes = memUTF8(text);
    }

    long address() {
        return memAddress(bytes);
    }

    @Override
    public void close() {
        memFree(bytes);
    }
}
