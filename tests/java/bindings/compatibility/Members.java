package bindings.compatibility;

import static bindings.compatibility.OldModule.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.invoke.MethodType;
import java.lang.reflect.*;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whatever a program compiled against the old module refers to, ours has, unless the migration guide says why not. */
final class Members {
    private static final int MOST_LEFT_OUT = 20;

    /** The public and protected ones, with the bridges that class files may refer to. */
    private static List<Member> members(Class<?> type) {
        return Stream.<Member[]>of(type.getDeclaredFields(), type.getDeclaredMethods(), type.getDeclaredConstructors())
                .flatMap(Arrays::stream)
                .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
                .toList();
    }

    /** What the JVM links by. */
    private static String key(Member member) {
        String descriptor = member instanceof Field field
                ? field.getType().descriptorString()
                : MethodType.methodType(
                        member instanceof Method method ? method.getReturnType() : void.class,
                        ((Executable) member).getParameterTypes()).descriptorString();
        return (Modifier.isStatic(member.getModifiers()) ? "static " : "") + member.getName() + descriptor;
    }

    /** Each old member, with ours or with null. */
    private static Map<Member, Member> pairs(OldModule module) throws Exception {
        Map<Member, Member> pairs = new LinkedHashMap<>();
        for (Class<?> old : module.publicClasses()) {
            Map<String, Member> ours = new HashMap<>();
            Class<?> type = ours(old);
            Arrays.stream(type.getMethods()).forEach(method -> ours.put(key(method), method));
            for (; type != null; type = type.getSuperclass()) {
                members(type).forEach(member -> ours.putIfAbsent(key(member), member));
            }
            for (Member member : members(old)) {
                Member our = ours.get(key(member));
                boolean isHidden = our != null && Modifier.isPublic(member.getModifiers() & ~our.getModifiers());
                pairs.put(member, isHidden ? null : our);
            }
        }
        return pairs;
    }

    private static Set<String> labelsIn(String section) {
        var firstCells = Pattern.compile("(?m)^\\|[^|]*").matcher(section).results().map(cell -> cell.group());
        return new TreeSet<>(firstCells
                .flatMap(cell -> Pattern.compile("`([\\w.]+)`").matcher(cell).results().map(name -> name.group(1)))
                .toList());
    }

    static void everyClassKeepsItsSupertypes() throws Exception {
        try (var module = new OldModule()) {
            for (Class<?> old : module.publicClasses()) {
                assertEquals(old.isInterface(), ours(old).isInterface(), old.getName());
                assertTrue(Modifier.isFinal(old.getModifiers()) || !Modifier.isFinal(ours(old).getModifiers()), old.getName());
                for (Class<?> parent : Stream.concat(Stream.ofNullable(old.getSuperclass()), Stream.of(old.getInterfaces())).toList()) {
                    assertTrue(ours(parent).isAssignableFrom(ours(old)), old + " is no " + parent);
                }
            }
        }
    }

    static void theGuideListsExactlyTheMembersThatAreLeftOut() throws Exception {
        try (var module = new OldModule()) {
            Map<Member, Member> pairs = pairs(module);
            List<Member> missing = pairs.keySet().stream().filter(old -> pairs.get(old) == null).toList();
            System.out.println(missing.size() + " of " + pairs.size() + " members are left out");
            assertTrue(pairs.size() > 7000);
            assertEquals(labelsIn(guide("Members left out")), new TreeSet<>(missing.stream().map(OldModule::label).toList()), missing::toString);
            assertTrue(missing.size() <= MOST_LEFT_OUT, missing::toString);
        }
    }

    static void theGuideListsEveryValueThatDiffers() throws Exception {
        try (var module = new OldModule()) {
            Map<String, String> differing = new TreeMap<>();
            for (var pair : pairs(module).entrySet()) {
                if (pair.getKey() instanceof Field old && pair.getValue() instanceof Field our && old.getType().isPrimitive()
                        && !old.get(null).equals(our.get(null))) {
                    differing.put(label(old), old.get(null) + " to " + our.get(null));
                }
            }
            assertEquals(List.of(), notIn(guide("Values that differ"), differing.keySet()), differing::toString);
        }
    }

    static void whatTookNullStillDoes() throws Exception {
        try (var module = new OldModule()) {
            List<String> stricter = new ArrayList<>();
            for (var pair : pairs(module).entrySet()) {
                if (pair.getKey() instanceof Method old && pair.getValue() instanceof Method our) {
                    for (int i = 0; i < old.getParameterCount(); i++) {
                        if (isNullable(old, i) && !isNullable(our, i)) {
                            stricter.add(label(old) + " parameter " + i);
                        }
                    }
                }
            }
            assertEquals(List.of(), stricter);
        }
    }

    static boolean isNullable(Method method, int parameter) {
        return method.getAnnotatedParameterTypes()[parameter].isAnnotationPresent(Nullable.class);
    }
}
