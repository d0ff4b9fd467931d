package cubind;

import static org.lwjgl.system.MemoryUtil.memAddress;
import static org.lwjgl.system.MemoryUtil.memByteBuffer;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Objects;

/**
 * An array or NIO buffer. Its contents are copied to and from native memory, so the driver never sees
 * memory that the collector may move.
 */
final class JavaMemory {
    final int elementSize;

    /** From the buffer's start, not its position: the JDK's {@code slice} overflows from 2 GiB on. */
    private final Buffer elements;

    JavaMemory(Buffer buffer) {
        elements = buffer.duplicate().rewind();
        if (buffer instanceof ByteBuffer) {
            elementSize = Byte.BYTES;
        } else if (buffer instanceof ShortBuffer || buffer instanceof CharBuffer) {
            elementSize = Short.BYTES;
        } else if (buffer instanceof IntBuffer || buffer instanceof FloatBuffer) {
            elementSize = Integer.BYTES;
        } else {
            elementSize = Long.BYTES;
        }
    }

    boolean isReadOnly() {
        return elements.isReadOnly();
    }

    /**
     * The same elements, for other threads to copy while this one waits. A confined arena would refuse
     * them, so they get a view of its address; it cannot be closed while its thread waits.
     */
    JavaMemory forOtherThreads() {
        if (!elements.isDirect() || !Arenas.isConfined(elements)) {
            return this;
        }
        // Throws if the arena is closed, or is another thread's.
        put(view(ByteBuffer.allocate(elementSize)), 0, elements, 0, 1);
        return new JavaMemory(view(memByteBuffer(memAddress(elements), elements.remaining() * elementSize).order(order())));
    }

    /** Copies the box at {@code place} to native memory, with no gaps. It must be under 2 GiB. */
    void gather(Place place, Box box, long address) {
        move(NativeCopy.FROM_ARRAY, place, box, address);
    }

    /** As {@link #gather}, for pinned memory that a device is about to read. */
    void stage(Place place, Box box, long address) {
        move(NativeCopy.STREAMED_FROM_ARRAY, place, box, address);
    }

    /** The reverse of {@link #gather}. */
    void scatter(Place place, Box box, long address) {
        move(NativeCopy.TO_ARRAY, place, box, address);
    }

    /** Whether {@link #stage} is likely to write past the processor's cache. */
    boolean streams(long rowBytes) {
        return suitsNativeCopy(rowBytes) && NativeCopy.isAvailable();
    }

    /** Copies one row as {@code copy} would: by it where that pays and is allowed, and else in Java. */
    void move(NativeCopy copy, long offset, int bytes, long address) {
        Objects.checkFromIndexSize(offset, bytes, (long) elements.limit() * elementSize);
        if (!suitsNativeCopy(bytes)
                || !copy.attempt(elements.array(), (long) elements.arrayOffset() * elementSize + offset, address, bytes)) {
            moveInJava(copy, offset, view(memByteBuffer(address, bytes)), 0, bytes);
        }
    }

    private void move(NativeCopy copy, Place place, Box box, long address) {
        int width = (int) box.width();
        // Short rows share one view.
        Buffer packed = suitsNativeCopy(width) ? null : view(memByteBuffer(address, (int) box.bytes()));
        int done = 0;
        for (long z = 0; z < box.depth(); z++) {
            for (long y = 0; y < box.height(); y++, done += width) {
                if (packed == null) {
                    move(copy, place.addressOf(0, y, z), width, address + done);
                } else {
                    moveInJava(copy, place.addressOf(0, y, z), packed, done, width);
                }
            }
        }
    }

    private boolean suitsNativeCopy(long rowBytes) {
        return NativeCopy.paysFor(rowBytes) && elements.hasArray();
    }

    private void moveInJava(NativeCopy copy, long offset, Buffer packed, int packedOffset, int bytes) {
        int index = (int) (offset / elementSize);
        if (copy == NativeCopy.TO_ARRAY) {
            put(elements, index, packed, packedOffset / elementSize, bytes / elementSize);
        } else {
            put(packed, packedOffset / elementSize, elements, index, bytes / elementSize);
        }
    }

    private Buffer view(ByteBuffer bytes) {
        return elements instanceof ByteBuffer ? bytes
                : elements instanceof FloatBuffer ? bytes.asFloatBuffer()
                : elements instanceof IntBuffer ? bytes.asIntBuffer()
                : elements instanceof DoubleBuffer ? bytes.asDoubleBuffer()
                : elements instanceof LongBuffer ? bytes.asLongBuffer()
                : elements instanceof ShortBuffer ? bytes.asShortBuffer()
                : bytes.asCharBuffer();
    }

    private ByteOrder order() {
        return elements instanceof ByteBuffer bytes ? bytes.order()
                : elements instanceof FloatBuffer floats ? floats.order()
                : elements instanceof IntBuffer ints ? ints.order()
                : elements instanceof DoubleBuffer doubles ? doubles.order()
                : elements instanceof LongBuffer longs ? longs.order()
                : elements instanceof ShortBuffer shorts ? shorts.order()
                : ((CharBuffer) elements).order();
    }

    /** These forms of {@code put} touch no position, so several threads can share the buffers. */
    private static void put(Buffer to, int toIndex, Buffer from, int fromIndex, int length) {
        if (to instanceof ByteBuffer bytes) {
            bytes.put(toIndex, (ByteBuffer) from, fromIndex, length);
        } else if (to instanceof FloatBuffer floats) {
            floats.put(toIndex, (FloatBuffer) from, fromIndex, length);
        } else if (to instanceof IntBuffer ints) {
            ints.put(toIndex, (IntBuffer) from, fromIndex, length);
        } else if (to instanceof DoubleBuffer doubles) {
            doubles.put(toIndex, (DoubleBuffer) from, fromIndex, length);
        } else if (to instanceof LongBuffer longs) {
            longs.put(toIndex, (LongBuffer) from, fromIndex, length);
        } else if (to instanceof ShortBuffer shorts) {
            shorts.put(toIndex, (ShortBuffer) from, fromIndex, length);
        } else {
            ((CharBuffer) to).put(toIndex, (CharBuffer) from, fromIndex, length);
        }
    }
}
