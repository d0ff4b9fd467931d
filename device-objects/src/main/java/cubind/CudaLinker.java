package cubind;

import static org.lwjgl.cuda.CU.cuLinkDestroy;
import static org.lwjgl.cuda.CU.ncuLinkAddData;
import static org.lwjgl.cuda.CU.ncuLinkComplete;
import static org.lwjgl.cuda.CU.ncuLinkCreate;
import static org.lwjgl.system.MemoryUtil.NULL;
import static org.lwjgl.system.MemoryUtil.memByteBuffer;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;

/** Links PTX, cubins and libraries into one cubin. A call that fails throws with the linker's log. */
public final class CudaLinker implements AutoCloseable {
    private final CudaDevice device;
    /** The driver writes to these options until the linker is destroyed. Calls take turns on them. */
    private final JitCall jit;
    private final Signatures signatures = new Signatures();
    private final long handle;
    private final Lifetime lifetime;

    CudaLinker(CudaDevice device, JitOptions options) {
        JitCall jit = new JitCall(options);
        long handle;
        try {
            handle = device.callRelaxed(() ->
                    Out.ofLong(out -> jit.finish(ncuLinkCreate(jit.count, jit.keys, jit.values, out))));
        } catch (RuntimeException failure) {
            jit.close();
            throw failure;
        }
        this.device = device;
        this.jit = jit;
        this.handle = handle;
        lifetime = Lifetime.owning("linker", device, () -> {
            try (jit) {
                return cuLinkDestroy(handle);
            }
        });
    }

    /** {@return the {@code CUlinkState}} */
    public long handle() {
        lifetime.handOut();
        return handle;
    }

    /**
     * Adds PTX.
     *
     * @param ptx the text
     * @param name what the logs call it
     * @return this linker
     */
    public CudaLinker add(String ptx, String name) {
        return add(JitInput.PTX, ptx.getBytes(StandardCharsets.UTF_8), name);
    }

    /**
     * Adds the contents of a file.
     *
     * @param type what they are
     * @param contents the bytes
     * @param name what the logs call them
     * @return this linker
     */
    public CudaLinker add(JitInput type, byte[] contents, String name) {
        long size = contents.length + (type == JitInput.PTX ? 1 : 0);
        try (Image image = new Image(contents); Text text = new Text(name)) {
            step(stack -> {
                jit.finish(ncuLinkAddData(handle, type.value(), image.address(), size, text.address(), 0, NULL, NULL));
                return type == JitInput.PTX ? signatures.add(contents) : signatures;
            });
        }
        return this;
    }

    /**
     * Adds a file.
     *
     * @param type what it holds
     * @param file its path
     * @return this linker
     * @throws UncheckedIOException if it cannot be read
     */
    public CudaLinker add(JitInput type, Path file) {
        try {
            return add(type, Files.readAllBytes(file), file.toString());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** {@return the linked cubin, for {@link CudaDevice#load(byte[])}} */
    public byte[] complete() {
        return step(stack -> {
            PointerBuffer out = stack.callocPointer(2);
            jit.finish(ncuLinkComplete(handle, out.address(0), out.address(1)));
            byte[] cubin = new byte[Math.toIntExact(out.get(1))];
            memByteBuffer(out.get(0), cubin.length).get(cubin);
            return signatures.noteFor(cubin);
        });
    }

    private <T> T step(Function<MemoryStack, T> body) {
        return lifetime.call(device, () -> {
            synchronized (jit) {
                try (MemoryStack stack = MemoryStack.stackPush()) {
                    return body.apply(stack);
                }
            }
        });
    }

    @Override
    public void close() {
        lifetime.close();
    }
}
