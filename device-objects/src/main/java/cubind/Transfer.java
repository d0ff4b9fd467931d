package cubind;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A copy between Java memory and a device, cut into pieces that any number of threads take in turn. */
final class Transfer {
    final boolean upload;

    private final JavaMemory memory;
    private final PitchedAddress inJava;
    private final PitchedAddress onDevice;
    private final Extent extent;
    /** The size of a full piece: part of a row, some rows of a plane, or some planes. */
    private final Extent step;
    private final long perRow;
    private final long perPlane;
    private final long count;
    private final AtomicLong taken = new AtomicLong();

    /** {@code pieceSize} must be a multiple of every element size. */
    Transfer(boolean upload, JavaMemory memory, PitchedAddress inJava, PitchedAddress onDevice, Extent extent,
            long pieceSize) {
        this.upload = upload;
        this.memory = memory;
        this.inJava = inJava;
        this.onDevice = onDevice;
        this.extent = extent;
        step = new Extent(
                Math.min(extent.width(), pieceSize),
                Math.max(1, Math.min(extent.height(), pieceSize / extent.width())),
                Math.max(1, Math.min(extent.depth(), pieceSize / (extent.width() * extent.height()))));
        perRow = steps(extent.width(), step.width());
        perPlane = perRow * steps(extent.height(), step.height());
        count = perPlane * steps(extent.depth(), step.depth());
    }

    /** The quotient, rounded up. */
    static long steps(long length, long step) {
        return (length + step - 1) / step;
    }

    long bytes() {
        return extent.bytes();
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
        Extent size = new Extent(
                Math.min(step.width(), extent.width() - x),
                Math.min(step.height(), extent.height() - y),
                Math.min(step.depth(), extent.depth() - z));
        return new Piece(memory, inJava.at(x, y, z), onDevice.at(x, y, z), size);
    }

    void abandon() {
        taken.set(count);
    }

    /** Moves all pieces one after another in a stream, through the pageable memory at {@code address}. */
    void moveThrough(long address, long stream) {
        for (Piece piece = take(); piece != null; piece = take()) {
            if (upload) {
                piece.memory.gather(piece.inJava, piece.extent, address);
                DriverCopy.complete(piece.onDevice, piece.packedAt(address), piece.extent, stream);
            } else {
                DriverCopy.complete(piece.packedAt(address), piece.onDevice, piece.extent, stream);
                piece.scatter(address);
            }
        }
    }

    record Piece(JavaMemory memory, PitchedAddress inJava, PitchedAddress onDevice, Extent extent) {
        /** Its copy in host memory, which has no gaps. */
        PitchedAddress packedAt(long address) {
            return new PitchedAddress(null, address, extent.width(), extent.height());
        }

        void stage(long address) {
            memory.stage(inJava, extent, address);
        }

        void scatter(long address) {
            memory.scatter(inJava, extent, address);
        }
    }
}
