package bindings.compatibility;

import static bindings.compatibility.OldModule.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.system.MemoryUtil.*;

import bindings.Recorder;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.stream.IntStream;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.Checks;

/** Calls each function of the old module and ours with the same arguments; the driver must see no difference. */
final class Calls {
    private static final int AREA = 1 << 16;

    /** Zeros, with an area for each parameter. */
    private static final long MEMORY = nmemCalloc(20, AREA);

    static void compare() throws Exception {
        Map<String, String> differing = new TreeMap<>();
        int compared = 0;
        // Loading the driver is a call too, which must not come between another and its record.
        Recorder.lastCall();
        try (var module = new OldModule()) {
            // The recording driver has no Windows function, so CUWGL is not among these.
            for (String name : List.of("CU", "CUGL", "CUDAProfiler", "NVRTC")) {
                for (Method old : module.loadClass("org.lwjgl.cuda." + name).getDeclaredMethods()) {
                    Method our = counterpart(old);
                    for (boolean withNulls : our == null ? new boolean[0] : new boolean[] {false, true}) {
                        List<String> expected = call(old, old, withNulls);
                        if (!Checks.CHECKS || !expected.get(0).contains("Exception")) {
                            List<String> found = call(our, old, withNulls);
                            compared++;
                            if (!agree(expected, found, old)) {
                                differing.put(label(old).replace(".ncu", ".cu"), expected + " became " + found + "\n");
                            }
                        }
                    }
                }
            }
        }
        System.out.println("compared " + compared + " calls");
        assertTrue(compared > 1500);
        assertEquals(List.of(), notIn(guide("Calls that differ"), differing.keySet()), differing::toString);
    }

    /** Null for what is no function, or is left out. */
    private static Method counterpart(Method old) throws ClassNotFoundException {
        try {
            boolean isFunction = Modifier.isPublic(old.getModifiers()) && !old.getName().equals("getLibrary");
            return isFunction ? ours(old.getDeclaringClass()).getMethod(old.getName(), ours(old.getParameterTypes())) : null;
        } catch (NoSuchMethodException leftOut) {
            return null;
        }
    }

    /** Each copies a string to an address of its own. */
    private static boolean agree(List<String> expected, List<String> found, Method old) {
        long strings = Arrays.stream(old.getParameterTypes()).filter(CharSequence.class::equals).count();
        return expected.size() == found.size()
                && expected.get(0).equals(found.get(0))
                && IntStream.range(0, found.size()).filter(i -> !expected.get(i).equals(found.get(i))).count() <= strings;
    }

    /** What the driver saw, or the exception. */
    private static List<String> call(Method method, Method old, boolean withNulls) throws ReflectiveOperationException {
        Object[] arguments = new Object[method.getParameterCount()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = withNulls && Members.isNullable(old, i) ? null : argument(method.getParameterTypes()[i], i);
        }
        try {
            method.invoke(null, arguments);
            return Recorder.lastCall();
        } catch (InvocationTargetException e) {
            return List.of(e.getCause().toString());
        }
    }

    /** Distinct for each position. Buffers are not at their start, and later ones are longer. */
    private static Object argument(Class<?> type, int position) throws ReflectiveOperationException {
        long address = MEMORY + (long) position * AREA;
        int length = 16 + position;
        ByteBuffer bytes = memByteBuffer(address, 8 * length);
        return switch (type.getSimpleName()) {
            case "boolean" -> true;
            case "byte" -> (byte) position;
            case "short" -> (short) position;
            case "int" -> position + 1;
            case "long" -> address;
            case "float" -> position + 0.5f;
            case "CharSequence" -> "text";
            case "ByteBuffer" -> bytes.position(1);
            case "ShortBuffer" -> bytes.asShortBuffer().position(1).limit(length);
            case "IntBuffer" -> bytes.asIntBuffer().position(1).limit(length);
            case "LongBuffer" -> bytes.asLongBuffer().position(1);
            case "FloatBuffer" -> bytes.asFloatBuffer().position(1).limit(length);
            case "DoubleBuffer" -> bytes.asDoubleBuffer().position(1);
            case "PointerBuffer" -> PointerBuffer.create(address, length).position(1);
            case "Buffer" -> type.getDeclaringClass().getMethod("create", long.class, int.class).invoke(null, address, length);
            default -> type.isInterface()
                    ? Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (callback, method, none) -> address)
                    : type.getMethod("create", long.class).invoke(null, address);
        };
    }
}
