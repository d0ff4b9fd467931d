package probe;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Calls every function in every form, and prints its half of the transcript. */
final class Calls {
    /** LWJGL's jar has none. */
    private final Optional<Method> has;

    Calls(Class<?> loader) {
        has = Arrays.stream(loader.getMethods()).filter(method -> method.getName().equals("has")).findAny();
    }

    void callAll(List<Class<?>> classes) throws ReflectiveOperationException {
        for (Class<?> type : classes) {
            Method[] methods = type.getDeclaredMethods();
            Arrays.sort(methods, Comparator.comparing(Calls::label));
            for (Method method : methods) {
                if (Modifier.isPublic(method.getModifiers()) && !method.getName().startsWith("get")) {
                    call(method);
                }
            }
        }
    }

    private void call(Method method) throws ReflectiveOperationException {
        boolean isThere = has.isEmpty() || (Boolean) has.get().invoke(null, functionName(method));
        StringBuilder lines = new StringBuilder("call " + label(method) + " " + isThere);
        Class<?>[] types = method.getParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int position = 0; position < types.length; position++) {
            Sample sample = Sample.of(types[position], position, 3 + 2 * position);
            arguments[position] = sample.value();
            lines.append("\nargument ").append(sample);
        }
        System.out.println(lines);
        try {
            System.out.println("returned " + method.invoke(null, arguments));
        } catch (InvocationTargetException thrown) {
            System.out.println("threw " + thrown.getCause());
        }
    }

    /** Without the {@code n} of a raw form. NVRTC's own names start with one too. */
    private static String functionName(Method method) {
        return method.getName().replaceFirst("^n(?=cu|nvrtc)", "");
    }

    /** The class, the function, and then the method as it is declared. */
    private static String label(Method method) {
        String types = Arrays.stream(method.getParameterTypes()).map(Class::getTypeName).collect(joining(","));
        return String.join(
                " ",
                method.getDeclaringClass().getSimpleName(),
                functionName(method),
                method.getName() + "(" + types.replaceAll("[a-z]+\\.", "") + ")");
    }
}
