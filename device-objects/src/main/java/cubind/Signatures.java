package cubind;

import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The kinds of the parameters of a module's kernels, which no driver tells. They come from PTX and mangled names. */
final class Signatures {
    private static final Pattern COMMENT = Pattern.compile("//[^\n]*|/\\*.*?\\*/", Pattern.DOTALL);
    private static final Pattern ENTRY = Pattern.compile("\\.entry\\s+([\\w$%]+)\\s*\\(([^)]*)\\)");
    private static final Pattern TYPE = Pattern.compile("\\.(?:([us](?:8|16|32|64))|f32|f64)\\b");
    /** Those of the cubins that were made here from PTX. An array is equal only to itself. */
    private static final Map<byte[], Signatures> OF_CUBINS = Collections.synchronizedMap(new WeakHashMap<>());

    private final Map<String, List<ValueKind>> inPtx = new HashMap<>();

    /** Adds what is known of a cubin, a fatbin or PTX. */
    Signatures add(byte[] image) {
        Signatures noted = OF_CUBINS.get(image);
        if (noted != null) {
            inPtx.putAll(noted.inPtx);
        } else if (Image.isText(image)) {
            String ptx = COMMENT.matcher(new String(image, StandardCharsets.ISO_8859_1)).replaceAll(" ");
            ENTRY.matcher(ptx).results().forEach(entry ->
                    inPtx.put(entry.group(1), Stream.of(entry.group(2).split(",")).map(Signatures::kindOf).toList()));
        }
        return this;
    }

    /** Lets {@link #add} find these for a cubin that was made from the same PTX, and returns that. */
    byte[] noteFor(byte[] cubin) {
        Signatures copy = new Signatures();
        copy.inPtx.putAll(inPtx);
        OF_CUBINS.put(cubin, copy);
        return cubin;
    }

    /** It may end before the parameters do. */
    ValueKind[] of(String kernel) {
        List<ValueKind> declared = inPtx.getOrDefault(kernel, List.of());
        List<ValueKind> mangled = MangledName.parameters(kernel);
        return IntStream.range(0, Math.max(declared.size(), mangled.size()))
                .mapToObj(i -> at(declared, i) != ValueKind.OTHER ? declared.get(i) : at(mangled, i))
                .toArray(ValueKind[]::new);
    }

    private static ValueKind at(List<ValueKind> kinds, int index) {
        return index < kinds.size() ? kinds.get(index) : ValueKind.OTHER;
    }

    private static ValueKind kindOf(String parameter) {
        Matcher type = TYPE.matcher(parameter);
        if (parameter.contains("[") || !type.find()) {
            return ValueKind.OTHER;
        }
        return type.group(1) != null ? ValueKind.INTEGER : ValueKind.FLOATING;
    }
}
