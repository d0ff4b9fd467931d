package cubind;

import static org.lwjgl.cuda.CU.CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER;
import static org.lwjgl.cuda.CU.CUDA_ERROR_NO_DEVICE;
import static org.lwjgl.cuda.CU.CUDA_SUCCESS;
import static org.lwjgl.cuda.CU.ncuGetErrorName;
import static org.lwjgl.cuda.CU.ncuGetErrorString;
import static org.lwjgl.system.MemoryUtil.NULL;
import static org.lwjgl.system.MemoryUtil.memUTF8;

import cubind.internal.Failures;
import cubind.internal.Libraries;
import java.util.Objects;
import java.util.function.LongToIntFunction;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;

/** A call of the driver, or of NVRTC, failed. */
public final class CudaException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The result code. */
    private final int code;
    /** The code's name. */
    private final String name;
    /** The library's text for the code. */
    private final String description;
    /** The function that failed. */
    private final String function;
    /** The compiler's log. */
    private final String log;

    private CudaException(int code, String name, String description, String function, String log) {
        super((function.isEmpty() ? "CUDA" : function) + " failed with "
                + (name.equals(Integer.toString(code)) ? "code " + code : name + " (" + code + ")")
                + (description.isEmpty() || description.equals(name) ? "" : ": " + description)
                + (log.isEmpty() ? "" : "\n" + log));
        this.code = code;
        this.name = name;
        this.description = description;
        this.function = function;
        this.log = log;
    }

    /** For the result that a raw call of either library on this thread has just returned. */
    static CudaException ofEither(int code) {
        return Libraries.isNvrtcFunction(lastFunction(code)) ? ofNvrtc(code, "") : ofDriver(code, "");
    }

    /** For the result that a raw call of the driver on this thread has just returned. */
    static CudaException ofDriver(int code, String log) {
        String function = lastFunction(code);
        String name = text(out -> ncuGetErrorName(code, out), EnumType.CUresult.nameOf(code));
        // The bindings give these two codes themselves when they cannot reach the driver.
        String reason = switch (code) {
            case CUDA_ERROR_NO_DEVICE -> Libraries.driver().failure();
            case CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER -> function.isEmpty() ? null : Libraries.whyMissing(function);
            default -> null;
        };
        String description = reason != null ? reason : text(out -> ncuGetErrorString(code, out), "");
        return new CudaException(code, name, description + VersionAdvice.forDriver(code), function, log);
    }

    /** For the result that a raw call of NVRTC on this thread has just returned. */
    static CudaException ofNvrtc(int code, String log) {
        String description = Objects.requireNonNullElse(Libraries.nvrtc().failure(), "");
        return new CudaException(code, EnumType.nvrtcResult.nameOf(code), description, lastFunction(code), log);
    }

    private static String lastFunction(int code) {
        return Objects.requireNonNullElse(Failures.lastFunction(code), "");
    }

    static CudaException ofStartup(String reason) {
        String name = EnumType.CUresult.nameOf(CUDA_ERROR_NO_DEVICE);
        return new CudaException(CUDA_ERROR_NO_DEVICE, name, reason, "cuInit", "");
    }

    private static String text(LongToIntFunction call, String otherwise) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            PointerBuffer out = stack.callocPointer(1);
            boolean known = call.applyAsInt(out.address()) == CUDA_SUCCESS && out.get(0) != NULL;
            return known ? memUTF8(out.get(0)) : otherwise;
        }
    }

    CudaException describedAs(String cause) {
        return new CudaException(code, name, cause, function, log);
    }

    /** The same failure, with the stack trace of this thread. */
    CudaException again() {
        return new CudaException(code, name, description, function, log);
    }

    /** {@return the {@code CUresult}, or the {@code nvrtcResult} if {@link #function} is NVRTC's} */
    public int code() {
        return code;
    }

    /** {@return the code's name, such as {@code CUDA_ERROR_OUT_OF_MEMORY}, or its number if it has none} */
    public String name() {
        return name;
    }

    /** {@return what the library says that the code means, which may be empty} */
    public String description() {
        return description;
    }

    /** {@return the function that failed, or an empty string if that is not known} */
    public String function() {
        return function;
    }

    /** {@return the log of the compiler or linker if it was one of them that failed, else an empty string} */
    public String log() {
        return log;
    }
}
