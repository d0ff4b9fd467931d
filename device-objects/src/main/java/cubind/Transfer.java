package cubind;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A copy between Java memory and a device, cut into pieces that any number of threads take in turn. */
final class Transfer {
    final boolean upload;

    private final JavaMemory memory;
    private final Place inJava;
    private final Place onDevice;
    private final Box box;
    /** The size of a full piece: part of a row, some rows of a plane, or some planes. */
    private final Box step;
    private final long perRow;
    private final long perPlane;
    private final long count;
    private final AtomicLong taken = new AtomicLong();

    /** {@code pieceSize} must be a multiple of every element size. */
    Transfer(boolean upload, JavaMemory memory, Place inJava, Place onDevice, Box box, long pieceSize) {
        this.upload = upload;
        this.memory = memory;
        this.inJava = inJava;
        this.onDevice = onDevice;
        this.box = box;
        step = new Box(
                Math.min(box.width(), pieceSize),
                Math.max(1, Math.min(box.height(), pieceSize / box.width())),
                Math.max(1, Math.min(box.depth(), pieceSize / (box.width() * box.height()))));
        perRow = steps(box.width(), step.width());
        perPlane = perRow * steps(box.height(), step.height());
        count = perPlane * steps(box.depth(), step.depth());
    }

    /** The quotient, rounded up. */
    static long steps(long length, long step) {
        return (length + step - 1) / step;
    }

    long remaining() {
        return Math.max(0, count - taken.get());
    }

    /** Null when all have been taken. */
    @Nullable Piece take() {
        long index = taken.getAndIncrement();
        if (index >= count) {
            return null;
        }
        long x = index % perRow * step.width();
        long y = index % perPlane / perRow * step.height();
        long z = index / perPlane * step.depth();
        Box size = new Box(
                Math.min(step.width(), box.width() - x),
                Math.min(step.height(), box.height() - y),
                Math.min(step.depth(), box.depth() - z));
        return new Piece(memory, inJava.at(x, y, z), onDevice.at(x, y, z), size);
    }

    void abandon() {
        taken.set(count);
    }

    /** Moves all pieces one after another, by plain copies through the host memory at {@code address}. */
    void moveThrough(long address) {
        for (Piece piece = take(); piece != null; piece = take()) {
            if (upload) {
                piece.gather(address);
                DriverCopy.plain(piece.onDevice, Place.packed(address, piece.box), piece.box);
            } else {
                DriverCopy.plain(Place.packed(address, piece.box), piece.onDevice, piece.box);
                piece.scatter(address);
            }
        }
    }

    record Piece(JavaMemory memory, Place inJava, Place onDevice, Box box) {
        void gather(long address) {
            memory.gather(inJava, box, address);
        }

        void stage(long address) {
            memory.stage(inJava, box, address);
        }

        void scatter(long address) {
            memory.scatter(inJava, box, address);
        }
    }
}
