package cubind;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Options for the driver's compiler and linker. After a module is loaded with them, or a linker that
 * was made with them is called, they also hold what it reported, whether or not it succeeded.
 */
public final class JitOptions {
    final Map<JitOption<?>, Long> values = new LinkedHashMap<>();
    volatile Report report = new Report("", "", 0);

    record Report(String infoLog, String errorLog, float wallTimeMillis) {}

    /** Makes options that leave everything at the driver's defaults. */
    public JitOptions() {}

    /**
     * Sets an option.
     *
     * @param <T> the type of its value
     * @param option which one
     * @param value its value
     * @return these options
     */
    public <T> JitOptions set(JitOption<T> option, T value) {
        values.put(option, Integer.toUnsignedLong(option.encode(value)));
        return this;
    }

    /** {@return the messages that were not errors} {@link JitOption#LOG_VERBOSE} gives more of them. */
    public String infoLog() {
        return report.infoLog;
    }

    /** {@return the error messages} */
    public String errorLog() {
        return report.errorLog;
    }

    /** {@return the milliseconds spent in compiling and linking} */
    public float wallTimeMillis() {
        return report.wallTimeMillis;
    }

    @Override
    public String toString() {
        return values.toString();
    }
}
