package structs;

import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.system.MemoryUtil.*;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.CallbackI;
import org.lwjgl.system.CustomBuffer;
import org.lwjgl.system.Struct;
import org.lwjgl.system.StructBuffer;

/** Loads lwjgl-cuda 3.3.6 beside the jar, and compares what each struct accessor does to the same bytes. */
@Tag("once")
class PublishedJarTest {
    private static final String PACKAGE = "org.lwjgl.cuda.";
    private static final int ROOM = 1024;
    /** Where a struct lies, and then what its setters are given. */
    private static final long STRUCT = nmemAlignedAlloc(128, 2 * ROOM);
    private static final long ARGUMENT = STRUCT + ROOM;

    private static final List<Class<?>> published = new ArrayList<>();

    @BeforeAll
    static void load() throws IOException, ClassNotFoundException {
        Path jar = Path.of(System.getenv("LWJGL_CUDA_JAR"));
        ClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                Class<?> loaded = findLoadedClass(name);
                if (loaded != null) {
                    return loaded;
                }
                return name.startsWith(PACKAGE) ? findClass(name) : super.loadClass(name, resolve);
            }
        };
        try (var zip = new ZipFile(jar.toFile())) {
            Stream<String> entries = zip.stream().map(ZipEntry::getName);
            for (String entry : entries.filter(it -> it.matches("org/.*\\.class")).toList()) {
                Class<?> type = loader.loadClass(entry.replace(".class", "").replace('/', '.'));
                if (Modifier.isPublic(type.getModifiers())
                        && (Struct.class.isAssignableFrom(type) || StructBuffer.class.isAssignableFrom(type))) {
                    published.add(type);
                }
            }
        }
        assertTrue(published.size() > 100, "the published jar has " + published);
    }

    private static Class<?> ours(Class<?> type) {
        try {
            return type.getName().startsWith(PACKAGE) ? Class.forName(type.getName()) : type;
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void accessorsDoTheSameToTheSameBytes() throws ReflectiveOperationException {
        Set<String> differing = new TreeSet<>();
        Set<String> writingMore = new TreeSet<>();
        int compared = 0;
        for (Class<?> type : published) {
            for (Method old : Stream.of(type.getDeclaredMethods()).filter(it -> isAccessor(it)).toList()) {
                Class<?>[] types = Stream.of(old.getParameterTypes()).map(it -> ours(it)).toArray(Class<?>[]::new);
                Effect before = effect(old);
                Effect now = effect(ours(type).getMethod(old.getName(), types));
                if (!now.seen.equals(before.seen) || !now.written.entrySet().containsAll(before.written.entrySet())) {
                    differing.add(label(old));
                } else if (!now.written.equals(before.written)) {
                    writingMore.add(label(old));
                }
                compared++;
            }
        }
        assertTrue(compared > 2500, "compared " + compared);

        // The array has `size` elements and not one; the string ends with its 16 bytes.
        assertEquals(Set.of("CUDA_CONDITIONAL_NODE_PARAMS.phGraph_out", "CUuuid.bytesString"), differing);
        assertEquals(
                new TreeSet<>(List.of(
                        // These copy or fill a struct that is larger now.
                        "CUDA_CHILD_GRAPH_NODE_PARAMS.set", "CUgraphNodeParams.params_graph",
                        "CUDA_EVENT_RECORD_NODE_PARAMS.set", "CUgraphNodeParams.params_eventRecord",
                        "CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_v2.set", "CUgraphNodeParams.params_extSemSignal",
                        "CUDA_EXT_SEM_WAIT_NODE_PARAMS_v2.set", "CUgraphNodeParams.params_extSemWait",
                        "CUDA_HOST_NODE_PARAMS_v2.set", "CUgraphNodeParams.params_host",
                        "CUkernelNodeAttrValue.set", "CUstreamAttrValue.set",
                        // These zero what they are not given.
                        "CUgraphEdgeData.set", "CUmemPoolProps.set")),
                writingMore);
    }

    /** The same for a struct's accessor, its static form and its buffer's. */
    private static String label(Method method) {
        String struct = method.getDeclaringClass().getName().replace(PACKAGE, "").replace("$Buffer", "");
        return struct + "." + method.getName().substring(Modifier.isStatic(method.getModifiers()) ? 1 : 0);
    }

    /** Leaves out what allocates, and callbacks, which cannot be made up from random bytes. */
    private static boolean isAccessor(Method method) {
        Stream<Class<?>> types = Stream.concat(Stream.of(method.getParameterTypes()), Stream.of(method.getReturnType()));
        return Modifier.isPublic(method.getModifiers())
                && !method.isSynthetic()
                && !method.getName().matches("[mc]alloc(Stack)?|create(Safe)?|validate|sizeof")
                && types.noneMatch(CallbackI.class::isAssignableFrom);
    }

    /** What a method returned or showed its consumer, and the bytes that it changed, by offset. */
    private record Effect(List<Object> seen, Map<Integer, Byte> written) {}

    private static Effect effect(Method method) throws ReflectiveOperationException {
        // Counts must be positive and fit an int, which here takes zeros in the upper half of a size_t.
        boolean countsInSizeT = method.getName().endsWith("accessDescs");
        ByteBuffer memory = memByteBuffer(STRUCT, 2 * ROOM);
        var random = new Random(1);
        for (int at = 0; at < 2 * ROOM; at += 4) {
            memory.putInt(at, countsInSizeT && at % 8 != 0 ? 0 : random.nextInt(1, Integer.MAX_VALUE));
        }
        byte[] before = new byte[2 * ROOM];
        memory.get(0, before);

        List<Object> seen = new ArrayList<>();
        boolean isStatic = Modifier.isStatic(method.getModifiers());
        Class<?>[] types = method.getParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int at = 0; at < types.length; at++) {
            boolean mayBeIndex = at == (isStatic ? 1 : 0) && types[at] == int.class;
            arguments[at] = mayBeIndex ? (Object) 1 : argument(types[at], at, seen);
        }
        if (isStatic) {
            arguments[0] = STRUCT;
        }
        try {
            seen.add(describe(method.invoke(isStatic ? null : wrap(method.getDeclaringClass(), STRUCT), arguments)));
        } catch (InvocationTargetException e) {
            throw new AssertionError(method.toString(), e.getCause());
        }
        Map<Integer, Byte> written = new HashMap<>();
        for (int at = 0; at < before.length; at++) {
            if (memory.get(at) != before[at]) {
                written.put(at, memory.get(at));
            }
        }
        return new Effect(seen, written);
    }

    private static Object argument(Class<?> type, int position, List<Object> seen) throws ReflectiveOperationException {
        long bits = 0x8192_A3B4_C5D6_E7F8L + position;
        return switch (type.getSimpleName()) {
            case "byte" -> (Object) (byte) bits;
            case "short" -> (Object) (short) bits;
            case "int" -> (Object) (int) bits;
            case "long" -> (Object) bits;
            case "float" -> (Object) (1.5f + position);
            case "ByteBuffer" -> memByteBuffer(ARGUMENT, 2).position(1);
            case "IntBuffer" -> memIntBuffer(ARGUMENT, 3).position(1);
            case "LongBuffer" -> memLongBuffer(ARGUMENT, 3).position(1);
            case "FloatBuffer" -> memFloatBuffer(ARGUMENT, 3).position(1);
            case "PointerBuffer" -> PointerBuffer.create(ARGUMENT, 3).position(1);
            case "Consumer" -> (Consumer<Object>) visited -> seen.add(describe(visited));
            default -> wrap(type, ARGUMENT);
        };
    }

    private static Object wrap(Class<?> type, long address) throws ReflectiveOperationException {
        Constructor<?> constructor = type.getConstructor(ByteBuffer.class);
        Object wrapped = constructor.newInstance(memByteBuffer(address, ROOM));
        return wrapped instanceof StructBuffer<?, ?> buffer ? buffer.limit(2) : wrapped;
    }

    private static String describe(Object result) {
        if (result instanceof java.nio.Buffer buffer) {
            return memAddress(buffer) + " x " + buffer.remaining();
        } else if (result instanceof CustomBuffer<?> buffer) {
            return buffer.address() + " x " + buffer.remaining();
        }
        // A struct prints its class and its address.
        return String.valueOf(result);
    }
}
