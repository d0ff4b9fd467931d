package cubind;

import java.util.ArrayList;
import java.util.List;

/**
 * Reads a kernel's parameters from its name, as the Itanium C++ ABI mangles it. CUDA does that on every platform.
 *
 * <p>It knows what kernels commonly have. At anything else it stops, and gives the parameters before that.
 */
final class MangledName {
    private static final String INTEGERS = "wbcahstijlmxyno";
    private static final int MAX_DEPTH = 100;

    private final String name;
    private int at = "_Z".length();
    private int depth;
    /** All that {@code S_}, {@code S0_} and so on can stand for. */
    private final List<ValueKind> substitutions = new ArrayList<>();
    /** The same for {@code T_}, {@code T0_} and so on. */
    private List<ValueKind> templateArguments = List.of();

    private MangledName(String name) {
        this.name = name;
    }

    static List<ValueKind> parameters(String name) {
        List<ValueKind> kinds = new ArrayList<>();
        try {
            if (name.startsWith("_Z")) {
                new MangledName(name).readFunction(kinds);
            }
        } catch (IndexOutOfBoundsException | IllegalArgumentException notUnderstood) {
            // Those that were read still hold.
        }
        return kinds;
    }

    private void readFunction(List<ValueKind> kinds) {
        List<ValueKind> arguments = readName();
        if (!arguments.isEmpty()) {
            templateArguments = arguments;
            // Only a template's name has the return type.
            readType();
        }
        while (at < name.length()) {
            kinds.add(readType());
        }
    }

    /** Notes each prefix as a substitution, but not the whole. Returns the template arguments that it ends in. */
    private List<ValueKind> readName() {
        boolean isNested = skip("N");
        boolean isNoted = true;
        List<ValueKind> arguments = List.of();
        do {
            if (!isNoted) {
                substitutions.add(ValueKind.OTHER);
            }
            skip("St");
            isNoted = peek() == 'S';
            arguments = skip("I") ? readTemplateArguments() : List.of();
            if (isNoted) {
                readIndexed(substitutions, Character.MAX_RADIX);
            } else if (arguments.isEmpty()) {
                skip("L");
                skipIdentifier();
            }
        } while (isNested ? !skip("E") : arguments.isEmpty() && name.startsWith("I", at));
        return arguments;
    }

    private List<ValueKind> readTemplateArguments() {
        List<ValueKind> arguments = new ArrayList<>();
        while (!skip("E")) {
            if (skip("L")) {
                readType();
                skip("n");
                readNumber(10);
                require(skip("E"));
                arguments.add(ValueKind.OTHER);
            } else {
                arguments.add(readType());
            }
        }
        return arguments;
    }

    private ValueKind readType() {
        require(++depth < MAX_DEPTH);
        char code = peek();
        ValueKind kind;
        if (Character.isLowerCase(code) && code != 'r') {
            at++;
            require(code != 'u');
            kind = code == 'f' || code == 'd' ? ValueKind.FLOATING
                    : INTEGERS.indexOf(code) >= 0 ? ValueKind.INTEGER : ValueKind.OTHER;
        } else if (code == 'S' && !name.startsWith("St", at) && !name.startsWith("I", name.indexOf('_', at) + 1)) {
            kind = readIndexed(substitutions, Character.MAX_RADIX);
        } else {
            kind = readSubstitutableType();
            substitutions.add(kind);
        }
        depth--;
        return kind;
    }

    private ValueKind readSubstitutableType() {
        if (skip("P")) {
            readType();
            return ValueKind.INTEGER;
        }
        if (skip("r") | skip("V") | skip("K")) {
            return readType();
        }
        if (peek() == 'T') {
            ValueKind kind = readIndexed(templateArguments, 10);
            require(!name.startsWith("I", at));
            return kind;
        }
        readName();
        return ValueKind.OTHER;
    }

    /** A letter, a number unless it is the first entry, and {@code _}. */
    private ValueKind readIndexed(List<ValueKind> table, int radix) {
        at++;
        int index = peek() == '_' ? 0 : Math.toIntExact(readNumber(radix) + 1);
        require(skip("_"));
        return table.get(index);
    }

    private void skipIdentifier() {
        long length = readNumber(10);
        require(length <= name.length() - at);
        at += (int) length;
    }

    private long readNumber(int radix) {
        int start = at;
        while (Character.digit(peek(), radix) >= 0 && !Character.isLowerCase(peek())) {
            at++;
        }
        return Integer.parseInt(name, start, at, radix);
    }

    private char peek() {
        return name.charAt(at);
    }

    private boolean skip(String text) {
        boolean isNext = name.startsWith(text, at);
        at += isNext ? text.length() : 0;
        return isNext;
    }

    private static void require(boolean isUnderstood) {
        if (!isUnderstood) {
            throw new IllegalArgumentException();
        }
    }
}
