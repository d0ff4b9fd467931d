package probe;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.lwjgl.system.MemoryUtil;

/** Finds out which bytes of a struct each accessor of its class reads or writes, by trying it. */
final class Layout {
    /** These copy whole elements, and reach no member. */
    private static final Set<String> OF_ALL_BUFFERS = Set.of("get", "put");

    private final Class<?> type;
    private final ByteBuffer memory;
    private final Object struct;

    private Layout(Object struct, ByteBuffer memory) {
        this.type = struct.getClass();
        this.memory = memory;
        this.struct = struct;
    }

    /** Examines the class and its {@code Buffer}, whose accessors act on the element at its position. */
    static void print(Class<?> type) throws ReflectiveOperationException {
        // The second half takes what a wrong accessor writes past the end.
        ByteBuffer memory = MemoryUtil.memCalloc(2 * type.getField("SIZEOF").getInt(null) + 1024);
        long address = MemoryUtil.memAddress(memory);
        new Layout(type.getMethod("create", long.class).invoke(null, address), memory).print();
        new Layout(type.getMethod("create", long.class, int.class).invoke(null, address, 1), memory).print();
    }

    private void print() throws ReflectiveOperationException {
        for (Field field : type.getDeclaredFields()) {
            if (Modifier.isPublic(field.getModifiers()) && field.getType() == int.class) {
                print("number", field.getName(), field.get(null));
            }
        }
        for (Method method : type.getDeclaredMethods()) {
            int modifiers = method.getModifiers();
            boolean accessor = !method.isBridge() && !OF_ALL_BUFFERS.contains(method.getName());
            if (Modifier.isPublic(modifiers) && !Modifier.isStatic(modifiers) && accessor) {
                MemoryUtil.memSet(memory, 0);
                examine(method);
            }
        }
    }

    private void examine(Method method) throws ReflectiveOperationException {
        Class<?> result = method.getReturnType();
        Class<?>[] parameters = method.getParameterTypes();
        if (result == type && parameters.length == 1 && parameters[0] != Consumer.class) {
            print("writes", method.getName(), written(method));
        } else if (result == type || result == void.class || !(result.isPrimitive() || View.fits(result))) {
            return;
        } else if (parameters.length == 0) {
            print("reads", method.getName(), read(method));
        } else if (parameters.length == 1 && parameters[0] == int.class) {
            // The second element of an array, or one element behind a pointer.
            print("reads-second", method.getName(), read(method, 1));
        }
    }

    /** The offset at which a setter leaves its argument's address, or else its contents. */
    private int written(Method setter) throws ReflectiveOperationException {
        Sample sample = Sample.of(setter.getParameterTypes()[0], 0, 1);
        setter.invoke(struct, sample.value());
        int offset = find(sample.bytes());
        int size = Math.min(sample.elementSize(), sample.contents().length);
        return offset >= 0 || size == 0 ? offset : find(Arrays.copyOf(sample.contents(), size));
    }

    private int find(byte[] bytes) {
        for (int offset = 0; offset + bytes.length <= memory.capacity(); offset++) {
            if (memory.slice(offset, bytes.length).equals(ByteBuffer.wrap(bytes))) {
                return offset;
            }
        }
        return -1;
    }

    /** The bytes that a getter gives a view of, or else those on which its result depends. */
    private String read(Method getter, Object... arguments) throws ReflectiveOperationException {
        Object ofZeros = getter.invoke(struct, arguments);
        if (ofZeros != null && View.fits(ofZeros.getClass())) {
            View view = View.of(ofZeros);
            long start = view.address() - MemoryUtil.memAddress(memory);
            return start + ".." + (start + (long) view.count() * view.elementSize());
        }
        BitSet matters = new BitSet();
        for (int offset = 0; offset < memory.capacity() / 2; offset++) {
            memory.put(offset, (byte) 1);
            matters.set(offset, differs(getter, arguments, ofZeros));
            memory.put(offset, (byte) 0);
        }
        return matters.nextSetBit(0) + ".." + matters.length();
    }

    private boolean differs(Method getter, Object[] arguments, Object ofZeros) throws ReflectiveOperationException {
        try {
            return !Objects.equals(ofZeros, getter.invoke(struct, arguments));
        } catch (InvocationTargetException thrown) {
            // The byte belongs to a count, and made it too large for a buffer.
            if (thrown.getCause() instanceof ArithmeticException) {
                return false;
            }
            throw thrown;
        }
    }

    private void print(String fact, String member, Object value) {
        String name = type.getName().substring(type.getPackageName().length() + 1);
        System.out.println(fact + " " + name + " " + member + " " + value);
    }
}
