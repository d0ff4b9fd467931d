package deviceobjects;

import static org.lwjgl.system.MemoryUtil.memAddress;

import java.nio.ByteBuffer;
import org.lwjgl.system.Struct;

/** A struct as {@code cubind mirror} writes them, with more alignment than any member needs. */
public final class Aligned extends Struct<Aligned> {
    public static final int SIZEOF = 32;
    public static final int ALIGNOF = 16;

    Aligned(ByteBuffer container) {
        this(memAddress(container), container);
    }

    private Aligned(long address, ByteBuffer container) {
        super(address, container);
    }

    @Override
    protected Aligned create(long address, ByteBuffer container) {
        return new Aligned(address, container);
    }

    @Override
    public int sizeof() {
        return SIZEOF;
    }
}
