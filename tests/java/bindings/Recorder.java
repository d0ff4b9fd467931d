package bindings;

import static org.lwjgl.system.JNI.invokeP;
import static org.lwjgl.system.MemoryUtil.memASCII;

import java.util.Arrays;
import java.util.List;
import org.lwjgl.cuda.CU;

/** Reads what the recording driver saw. */
public final class Recorder {
    private static final long LAST_CALL = CU.getLibrary().getFunctionAddress("recorder_last_call");

    private Recorder() {}

    /** This thread's latest call: the symbol, then the bytes of each argument in hexadecimal. */
    public static List<String> lastCall() {
        return List.of(memASCII(invokeP(LAST_CALL)).split(" "));
    }

    static String lastSymbol() {
        return lastCall().get(0);
    }

    /** For a call whose arguments have at most eight bytes each. */
    static List<Long> lastArguments() {
        return lastCall().stream().skip(1).map(Recorder::littleEndian).toList();
    }

    static List<Long> values(long... values) {
        return Arrays.stream(values).boxed().toList();
    }

    private static long littleEndian(String hex) {
        return Long.reverseBytes(Long.parseUnsignedLong(hex + "0".repeat(16 - hex.length()), 16));
    }
}
