package cubind;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds several resources and releases them together, after which it can be used again. */
final class Holds implements AutoCloseable {
    private @Nullable Lifetime[] held = new Lifetime[4];
    private int count;

    void add(Lifetime lifetime) {
        if (count == held.length) {
            held = Arrays.copyOf(held, 2 * count);
        }
        lifetime.hold();
        held[count++] = lifetime;
    }

    @Override
    public void close() {
        while (count > 0) {
            Lifetime lifetime = Objects.requireNonNull(held[--count]);
            held[count] = null;
            lifetime.release();
        }
    }
}
