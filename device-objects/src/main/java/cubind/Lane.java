package cubind;

import static cubind.Cuda.check;
import static org.lwjgl.cuda.CU.CU_EVENT_DISABLE_TIMING;
import static org.lwjgl.cuda.CU.CU_STREAM_NON_BLOCKING;
import static org.lwjgl.cuda.CU.cuEventRecord;
import static org.lwjgl.cuda.CU.cuEventSynchronize;
import static org.lwjgl.cuda.CU.cuMemcpyAsync;
import static org.lwjgl.cuda.CU.cuStreamSynchronize;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Two pinned slots for one thread at a time, so that the device works on one piece of a transfer
 * while the thread copies the other. A lane lasts as long as the process.
 *
 * <p>It always waits for the default stream before it records an event there. That fails if the stream is
 * being captured, where the event would become one that can never be waited for.
 */
final class Lane {
    /** From about 3 MiB newer JVMs copy past the cache, which speeds up large downloads. */
    static final int SLOT_SIZE = 4 << 20;

    /** Takes no turns with the default stream, so that other threads' kernels do not get between the pieces. */
    private final long stream;
    private final Slot[] slots = new Slot[2];

    /** If it fails, it has freed what it made. The device's context must be current. */
    Lane(CudaDevice device) {
        Deque<Runnable> undo = new ArrayDeque<>();
        try {
            PinnedBuffer memory = device.allocatePinned((long) slots.length * SLOT_SIZE);
            undo.push(memory::close);
            for (int i = 0; i < slots.length; i++) {
                CudaEvent event = device.createEvent(CU_EVENT_DISABLE_TIMING);
                undo.push(event::close);
                slots[i] = new Slot(memory.address() + (long) i * SLOT_SIZE, event.handle());
            }
            stream = device.createStream(CU_STREAM_NON_BLOCKING, 0).handle();
        } catch (CudaException failure) {
            undo.forEach(Runnable::run);
            throw failure;
        }
    }

    /** Moves pieces in its own stream until none is left, and waits for them. */
    void move(Transfer transfer) {
        if (transfer.upload) {
            upload(transfer);
        } else {
            download(transfer, stream);
        }
        for (Slot slot : slots) {
            slot.await();
        }
    }

    /**
     * Like {@code cuMemcpy}, it may return just before the last bytes arrive, but never while earlier work
     * holds them up. The transfer must fit one slot, so that its pieces can share an event.
     */
    void uploadAfterEarlierWork(Transfer transfer, long defaultStream) {
        Slot slot = nextSlot();
        long used = 0;
        try {
            for (Transfer.Piece piece = transfer.take(); piece != null; piece = transfer.take()) {
                piece.stage(slot.address + used);
                if (used == 0) {
                    check(cuStreamSynchronize(defaultStream));
                }
                Place staged = Place.packed(slot.address + used, piece.box());
                DriverCopy.enqueue(piece.onDevice(), staged, piece.box(), defaultStream);
                used += piece.box().bytes();
            }
        } finally {
            if (used > 0) {
                slot.busyUntilNow(defaultStream);
            }
        }
    }

    /** The same for bytes that the caller has put in the {@link #freeSlot}. */
    void uploadSlotAfterEarlierWork(long onDevice, int bytes, long defaultStream) {
        Slot slot = nextSlot();
        check(cuStreamSynchronize(defaultStream));
        check(cuMemcpyAsync(onDevice, slot.address, bytes, defaultStream));
        slot.busyUntilNow(defaultStream);
    }

    /** Returns when all pieces have arrived. */
    void downloadAfterEarlierWork(Transfer transfer, long defaultStream) {
        check(cuStreamSynchronize(defaultStream));
        download(transfer, defaultStream);
    }

    private void upload(Transfer transfer) {
        for (Transfer.Piece piece = transfer.take(); piece != null; piece = transfer.take()) {
            Slot slot = nextSlot();
            piece.stage(slot.address);
            DriverCopy.enqueue(piece.onDevice(), Place.packed(slot.address, piece.box()), piece.box(), stream);
            slot.busyUntilNow(stream);
        }
    }

    private void download(Transfer transfer, long stream) {
        Transfer.Piece piece = request(transfer, stream);
        while (piece != null) {
            Slot slot = slots[0];
            Transfer.Piece following = request(transfer, stream);
            slot.await();
            piece.scatter(slot.address);
            piece = following;
        }
    }

    private Transfer.@Nullable Piece request(Transfer transfer, long stream) {
        Transfer.Piece piece = transfer.take();
        if (piece != null) {
            Slot slot = nextSlot();
            DriverCopy.enqueue(Place.packed(slot.address, piece.box()), piece.onDevice(), piece.box(), stream);
            slot.busyUntilNow(stream);
        }
        return piece;
    }

    /** The address of the slot whose turn is next, once it is free. */
    long freeSlot() {
        slots[1].await();
        return slots[1].address;
    }

    /** Waits for the work that is now in the default stream, and in the streams that take turns with it. */
    void awaitEarlierWork(long defaultStream) {
        check(cuStreamSynchronize(defaultStream));
        Slot slot = nextSlot();
        slot.busyUntilNow(defaultStream);
        slot.await();
    }

    /** Waits for the slot that was used longest ago, and moves it to the front. */
    private Slot nextSlot() {
        Slot slot = slots[1];
        slots[1] = slots[0];
        slots[0] = slot;
        slot.await();
        return slot;
    }

    private static final class Slot {
        final long address;
        private final long event;
        private boolean busy;

        Slot(long address, long event) {
            this.address = address;
            this.event = event;
        }

        void busyUntilNow(long stream) {
            check(cuEventRecord(event, stream));
            busy = true;
        }

        void await() {
            if (busy) {
                check(cuEventSynchronize(event));
                busy = false;
            }
        }
    }
}
