import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import org.lwjgl.system.CustomBuffer;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.Struct;

/**
 * Measures twins through their accessors. Each line of input is a class, for its size and alignment,
 * or a class and an accessor, for the first bit of that member and how many bits it has.
 */
public final class Measure {
    private Measure() {}

    public static void main(String[] args) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            Class<?> twin = Class.forName(words[0]);
            try (AutoCloseable struct = (AutoCloseable) twin.getMethod("calloc").invoke(null)) {
                long[] figures = words.length == 1 ? whole((Struct<?>) struct) : member((Struct<?>) struct, words[1]);
                System.out.println(figures[0] + " " + figures[1]);
            }
        }
    }

    private static long[] whole(Struct<?> struct) throws Exception {
        int alignment = struct.getClass().getField("ALIGNOF").getInt(null);
        if (struct.address() % alignment != 0) {
            throw new AssertionError(struct.getClass() + " is allocated out of alignment");
        }
        return new long[] {struct.sizeof(), alignment};
    }

    private static long[] member(Struct<?> struct, String name) throws Exception {
        Method getter = Arrays.stream(struct.getClass().getDeclaredMethods())
                .filter(method -> method.getName().equals(name) && method.getReturnType() != struct.getClass())
                .min((a, b) -> a.getParameterCount() - b.getParameterCount())
                .orElseThrow(() -> new AssertionError(struct.getClass() + " has no " + name));
        if (getter.getReturnType().isPrimitive()) {
            return scalar(struct, getter);
        }
        // A flexible array's getter takes its length.
        Object view = getter.getParameterCount() == 0 ? getter.invoke(struct) : getter.invoke(struct, 0);
        long start;
        long size;
        if (view instanceof Struct<?> inner) {
            start = inner.address();
            size = inner.sizeof();
        } else if (view instanceof CustomBuffer<?> array) {
            start = array.address();
            size = (long) array.remaining() * array.sizeof();
        } else {
            Buffer array = (Buffer) view;
            start = MemoryUtil.memAddress(array);
            size = MemoryUtil.memAddress(array.position(array.limit())) - start;
        }
        return new long[] {(start - struct.address()) * 8, size * 8};
    }

    /** Writes all ones, which must read back as such, and finds the bits that changed. */
    private static long[] scalar(Struct<?> struct, Method getter) throws Exception {
        Class<?> type = getter.getReturnType();
        Object ones = switch (type.getName()) {
            case "boolean" -> true;
            case "byte" -> (byte) -1;
            case "short" -> (short) -1;
            case "int" -> -1;
            case "long" -> -1L;
            case "float" -> Float.intBitsToFloat(-1);
            default -> Double.longBitsToDouble(-1);
        };
        struct.getClass().getMethod(getter.getName(), type).invoke(struct, ones);
        ByteBuffer bytes = MemoryUtil.memByteBuffer(struct.address(), struct.sizeof());
        BitSet written = BitSet.valueOf(bytes);

        Object read = getter.invoke(struct);
        boolean isUnsignedBitField = read instanceof Number number
                && number.longValue() == (1L << written.cardinality()) - 1;
        if (!read.equals(ones) && !isUnsignedBitField) {
            throw new AssertionError(getter + " read " + read);
        }
        return new long[] {written.nextSetBit(0), written.cardinality()};
    }
}
