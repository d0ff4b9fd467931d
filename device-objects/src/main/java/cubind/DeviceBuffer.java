package cubind;

import static cubind.Cuda.check;
import static org.lwjgl.cuda.CU.cuMemFree;
import static org.lwjgl.cuda.CU.cuMemsetD16Async;
import static org.lwjgl.cuda.CU.cuMemsetD2D32Async;
import static org.lwjgl.cuda.CU.cuMemsetD32Async;
import static org.lwjgl.cuda.CU.cuMemsetD8Async;
import static org.lwjgl.cuda.CU.ncuMemAlloc;

/**
 * Memory on a device.
 *
 * <p>The fills queue their work in the default stream. They throw {@link IllegalArgumentException}
 * unless the buffer's address and size are multiples of the value's size.
 */
public final class DeviceBuffer extends CudaMemory {
    DeviceBuffer(CudaDevice device, Lifetime lifetime, long address, long size) {
        super(device, lifetime, address, size);
    }

    static DeviceBuffer allocate(CudaDevice device, long size) {
        // The driver refuses to allocate nothing, but an empty array is an ordinary input.
        long allocated = Math.max(1, Box.requireSize(size, "size"));
        long address = device.call(() -> Out.ofLong(out -> ncuMemAlloc(out, allocated)));
        return new DeviceBuffer(device, Lifetime.owning("buffer", device, () -> cuMemFree(address)), address, size);
    }

    @Override
    public DeviceBuffer slice(long offset, long size) {
        return new DeviceBuffer(device, lifetime.part("slice"), sliceAddress(offset, size), size);
    }

    /** Sets every byte. */
    public void fillByte(byte value) {
        fill(Byte.BYTES, (count, stream) -> check(cuMemsetD8Async(address, value, count, stream)));
    }

    /** Sets every 16-bit element. */
    public void fillShort(short value) {
        fill(Short.BYTES, (count, stream) -> check(cuMemsetD16Async(address, value, count, stream)));
    }

    /** Sets every 32-bit element. */
    public void fillInt(int value) {
        fill(Integer.BYTES, (count, stream) -> check(cuMemsetD32Async(address, value, count, stream)));
    }

    /** Sets every 64-bit element. */
    public void fillLong(long value) {
        int low = (int) value;
        int high = (int) (value >>> Integer.SIZE);
        // The driver has no 64-bit fill, but the high halves are a column of a 2D array.
        fill(Long.BYTES, (count, stream) -> {
            check(cuMemsetD32Async(address, low, 2 * count, stream));
            if (high != low) {
                check(cuMemsetD2D32Async(address + Integer.BYTES, Long.BYTES, high, 1, count, stream));
            }
        });
    }

    /** Sets every 32-bit element. */
    public void fillFloat(float value) {
        fillInt(Float.floatToRawIntBits(value));
    }

    /** Sets every 64-bit element. */
    public void fillDouble(double value) {
        fillLong(Double.doubleToRawLongBits(value));
    }

    private interface Fill {
        void enqueue(long count, long stream);
    }

    private void fill(int elementSize, Fill fill) {
        if ((address | size()) % elementSize != 0) {
            throw new IllegalArgumentException(this + " is not made of aligned elements of " + elementSize + " bytes");
        }
        try (Holds holds = new Holds()) {
            holds.add(lifetime);
            if (size() > 0) {
                device.run(() -> fill.enqueue(size() / elementSize, Caller.defaultStream()));
            }
        }
    }

    @Override
    public String toString() {
        return "DeviceBuffer[" + size() + " bytes at 0x" + Long.toHexString(address) + " on " + device + "]";
    }
}
