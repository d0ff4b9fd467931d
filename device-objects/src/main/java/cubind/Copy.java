package cubind;

import static org.lwjgl.system.MemoryUtil.memCopy;

import java.lang.ref.Reference;

/** Checks a copy between two regions, and picks the way to make it. */
final class Copy {
    /** What one NIO buffer can be sure to span. */
    private static final long MAX_VIEW = 1 << 30;

    private final Region destination;
    private final Region source;
    private final Place to;
    private final Place from;
    private final Box box;

    Copy(Region destination, Region source, Box box) {
        if (destination.memory instanceof JavaMemory memory && memory.isReadOnly()) {
            throw new IllegalArgumentException("the destination is read-only");
        }
        if (!(destination.memory instanceof CudaMemory || source.memory instanceof CudaMemory)) {
            throw new IllegalArgumentException(
                    "neither the destination nor the source is device memory or pinned memory");
        }
        this.destination = destination;
        this.source = source;
        to = destination.place(box, "destination");
        from = source.place(box, "source");
        boolean packed = to.isPacked(box) && from.isPacked(box);
        this.box = packed ? new Box(box.bytes(), 1, 1) : box;
        if (packed && isCudaMemoryOnly() && to.device() == from.device()
                && Math.abs(to.address() - from.address()) < box.bytes()) {
            throw new IllegalArgumentException("the destination overlaps the source");
        }
    }

    private boolean isCudaMemoryOnly() {
        return destination.memory instanceof CudaMemory && source.memory instanceof CudaMemory;
    }

    /** Makes the copy with the ordering of {@code cuMemcpy}. */
    void run() {
        try (Holds holds = new Holds()) {
            hold(holds);
            if (box.isEmpty()) {
                return;
            }
            CudaDevice device = to.device() != null ? to.device() : from.device();
            if (device == null) {
                onHost();
            } else {
                withDevice(device);
            }
        } finally {
            // The collector frees a struct that was made by create().
            Reference.reachabilityFence(this);
        }
    }

    void enqueue(CudaStream stream) {
        if (!isCudaMemoryOnly()) {
            throw new IllegalArgumentException("the " + (source.memory instanceof CudaMemory ? "destination" : "source")
                    + " of an asynchronous copy must be a DeviceBuffer or a PinnedBuffer;"
                    + " use copyFrom for other memory");
        }
        try (Holds holds = new Holds()) {
            hold(holds);
            holds.add(stream.lifetime);
            if (!box.isEmpty()) {
                stream.device().run(() -> DriverCopy.enqueue(to, from, box, stream.heldHandle()));
            }
        }
    }

    private void hold(Holds holds) {
        if (destination.memory instanceof CudaMemory memory) {
            holds.add(memory.lifetime);
        }
        if (source.memory instanceof CudaMemory memory) {
            holds.add(memory.lifetime);
        }
    }

    private void withDevice(CudaDevice device) {
        if (source.memory instanceof JavaMemory memory) {
            JavaMemory shared = memory.forOtherThreads();
            device.run(() -> device.staging.copy(true, shared, from, to, box));
        } else if (destination.memory instanceof JavaMemory memory) {
            JavaMemory shared = memory.forOtherThreads();
            device.run(() -> device.staging.copy(false, shared, to, from, box));
        } else if (to.device() == from.device()) {
            device.run(() -> DriverCopy.enqueue(to, from, box, Caller.defaultStream()));
        } else {
            device.run(() -> DriverCopy.plain(to, from, box));
        }
    }

    private void onHost() {
        for (long z = 0; z < box.depth(); z++) {
            for (long y = 0; y < box.height(); y++) {
                for (long x = 0; x < box.width(); x += MAX_VIEW) {
                    Box run = new Box(Math.min(MAX_VIEW, box.width() - x), 1, 1);
                    if (source.memory instanceof JavaMemory memory) {
                        memory.gather(from.at(x, y, z), run, to.addressOf(x, y, z));
                    } else if (destination.memory instanceof JavaMemory memory) {
                        memory.scatter(to.at(x, y, z), run, from.addressOf(x, y, z));
                    } else {
                        memCopy(from.addressOf(x, y, z), to.addressOf(x, y, z), run.width());
                    }
                }
            }
        }
    }
}
