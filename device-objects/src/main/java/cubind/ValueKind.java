package cubind;

/** What tells apart two values of one size, as far as both an argument and a kernel's parameter can be known. */
enum ValueKind {
    /** A pointer too. */
    INTEGER("an integer or a pointer"),
    FLOATING("a floating-point number"),
    /** A struct, raw bytes, or a type that is not known. It fits either. */
    OTHER("a value");

    final String description;

    ValueKind(String description) {
        this.description = description;
    }

    boolean fits(ValueKind other) {
        return this == other || this == OTHER || other == OTHER;
    }
}
