package bindings.compatibility;

import bindings.Scenario;
import java.io.IOException;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.zip.ZipFile;

/** The published lwjgl-cuda 3.3.6, loaded beside our classes of the same names. */
final class OldModule extends URLClassLoader {
    private static final String PACKAGE = "org.lwjgl.cuda.";

    OldModule() throws IOException {
        super(new URL[] {Scenario.file("OLD_JAR").toUri().toURL()}, OldModule.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(PACKAGE)) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : findClass(name);
    }

    List<Class<?>> publicClasses() throws IOException, ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        try (var jar = new ZipFile(Scenario.file("OLD_JAR").toFile())) {
            for (String entry : jar.stream().map(file -> file.getName().replace('/', '.')).sorted().toList()) {
                if (entry.startsWith(PACKAGE) && entry.endsWith(".class")) {
                    classes.add(loadClass(entry.substring(0, entry.length() - ".class".length())));
                }
            }
        }
        classes.removeIf(type -> !Modifier.isPublic(type.getModifiers()));
        return classes;
    }

    /** Our class of the same name, or the same class if it is not the module's. */
    static Class<?> ours(Class<?> old) throws ClassNotFoundException {
        return old.getName().startsWith(PACKAGE) ? Class.forName(old.getName(), false, OldModule.class.getClassLoader()) : old;
    }

    static Class<?>[] ours(Class<?>[] old) throws ClassNotFoundException {
        Class<?>[] ours = new Class<?>[old.length];
        for (int i = 0; i < old.length; i++) {
            ours[i] = ours(old[i]);
        }
        return ours;
    }

    /** As the migration guide spells it, such as {@code CU.cuInit}. */
    static String label(Member member) {
        String type = member.getDeclaringClass().getName().substring(PACKAGE.length()).replace('$', '.');
        return type + "." + member.getName().replace(member.getDeclaringClass().getName(), "new");
    }

    /** The section of the migration guide under this heading. */
    static String guide(String heading) throws IOException {
        String text = Files.readString(Path.of("docs/migrating-from-lwjgl.md"));
        return text.split("\n## " + heading + "\n")[1].split("\n## ")[0];
    }

    static List<String> notIn(String section, Collection<String> labels) {
        return labels.stream().filter(label -> !section.contains("`" + label + "`")).toList();
    }
}
