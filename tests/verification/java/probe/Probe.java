package probe;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.Struct;

/**
 * Examines a jar of CUDA bindings by reflection, so that it misses nothing and also runs on LWJGL's own jar. It only
 * prints what it finds; {@code xtask/src/suites/verification} judges that.
 *
 * <p>Its arguments are a command, the jar, the package, and the classes that hold functions and constants.
 */
public final class Probe {
    private Probe() {}

    public static void main(String[] arguments) throws Exception {
        String packageName = arguments[2];
        List<Class<?>> classes = new ArrayList<>();
        for (String name : List.of(arguments).subList(3, arguments.length)) {
            classes.add(Class.forName(packageName + "." + name));
        }
        switch (arguments[0]) {
            case "declarations" -> {
                for (Class<?> type : classes) {
                    printConstants(type);
                }
                for (Class<?> type : structs(Path.of(arguments[1]), packageName)) {
                    Layout.print(type);
                }
            }
            case "calls" -> new Calls(Class.forName(packageName + ".CUDA")).callAll(classes);
            case "errors" -> printErrorNames(classes.get(0));
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    private static void printConstants(Class<?> type) throws ReflectiveOperationException {
        for (Field field : type.getFields()) {
            if (field.getType().isPrimitive()) {
                String value = Sample.hex(Sample.bytesOf(field.get(null)));
                System.out.println("constant " + type.getSimpleName() + " " + field.getName() + " " + value);
            }
        }
    }

    private static List<Class<?>> structs(Path jar, String packageName) throws Exception {
        List<Class<?>> structs = new ArrayList<>();
        try (JarFile file = new JarFile(jar.toFile())) {
            for (String entry : file.stream().map(each -> each.getName().replace('/', '.')).sorted().toList()) {
                if (entry.startsWith(packageName + ".") && entry.endsWith(".class")) {
                    String name = entry.substring(0, entry.length() - ".class".length());
                    Class<?> type = Class.forName(name, false, Probe.class.getClassLoader());
                    if (Struct.class.isAssignableFrom(type) && Modifier.isPublic(type.getModifiers())) {
                        structs.add(type);
                    }
                }
            }
        }
        return structs;
    }

    private static void printErrorNames(Class<?> driver) throws ReflectiveOperationException {
        Method getName = driver.getMethod("cuGetErrorName", int.class, PointerBuffer.class);
        PointerBuffer name = MemoryUtil.memCallocPointer(1);
        for (int code = 0; code < 10_000; code++) {
            if (getName.invoke(null, code, name).equals(0)) {
                System.out.println(code + " " + name.getStringASCII(0));
            }
        }
    }
}
