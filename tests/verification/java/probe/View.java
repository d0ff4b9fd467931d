package probe;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.ShortBuffer;
import org.lwjgl.system.CustomBuffer;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.Struct;

/** The native memory that a struct or a buffer stands for. */
record View(Object object, long address, int count, int elementSize) {
    static boolean fits(Class<?> type) {
        return Struct.class.isAssignableFrom(type)
                || CustomBuffer.class.isAssignableFrom(type)
                || Buffer.class.isAssignableFrom(type);
    }

    static View of(Object object) {
        if (object instanceof Struct<?> struct) {
            return new View(object, struct.address(), 1, struct.sizeof());
        } else if (object instanceof CustomBuffer<?> buffer) {
            return new View(object, buffer.address(), buffer.remaining(), buffer.sizeof());
        }
        Buffer buffer = (Buffer) object;
        return new View(object, MemoryUtil.memAddress(buffer), buffer.remaining(), elementSize(buffer));
    }

    private static int elementSize(Buffer buffer) {
        if (buffer instanceof ByteBuffer) {
            return Byte.BYTES;
        } else if (buffer instanceof ShortBuffer) {
            return Short.BYTES;
        }
        return buffer instanceof IntBuffer || buffer instanceof FloatBuffer ? Integer.BYTES : Long.BYTES;
    }
}
