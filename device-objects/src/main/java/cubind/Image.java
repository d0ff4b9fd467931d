package cubind;

import static org.lwjgl.system.MemoryUtil.memAddress;
import static org.lwjgl.system.MemoryUtil.memCalloc;
import static org.lwjgl.system.MemoryUtil.memFree;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A cubin, a fatbin or PTX in native memory, followed by the zero that ends PTX. */
final class Image implements AutoCloseable {
    private static final int ELF_MAGIC = 0x464C457F;
    private static final int ELF_HEADER_SIZE = 64;
    private static final int FATBIN_MAGIC = 0xBA55ED50;

    private final ByteBuffer bytes;

    Image(byte[] image) {
        requireWhole(image);
        bytes = memCalloc(image.length + ELF_HEADER_SIZE).put(0, image);
    }

    /** Whether it is neither a cubin nor a fatbin, and so may be PTX. */
    static boolean isText(byte[] image) {
        int magic = header(image).getInt(0);
        return magic != ELF_MAGIC && magic != FATBIN_MAGIC;
    }

    private static ByteBuffer header(byte[] image) {
        return ByteBuffer.wrap(Arrays.copyOf(image, ELF_HEADER_SIZE)).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The driver is not told an image's size, so it would read past the end of one that is cut short. */
    private static void requireWhole(byte[] image) {
        ByteBuffer header = header(image);
        long size = switch (header.getInt(0)) {
            case ELF_MAGIC -> {
                long segmentsEnd = header.getLong(0x20) + (long) header.getChar(0x36) * header.getChar(0x38);
                long sectionsEnd = header.getLong(0x28) + (long) header.getChar(0x3A) * header.getChar(0x3C);
                yield Math.max(ELF_HEADER_SIZE, Math.max(segmentsEnd, sectionsEnd));
            }
            case FATBIN_MAGIC -> header.getChar(6) + header.getLong(8);
            default -> 0;
        };
        if (size > image.length) {
            throw new IllegalArgumentException(
                    "the image is cut short: it has " + image.length + " of " + size + " bytes");
        }
    }

    long address() {
        return memAddress(bytes);
    }

    @Override
    public void close() {
        memFree(bytes);
    }
}
