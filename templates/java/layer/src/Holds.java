package cubind;

import java.util.ArrayList;
import java.util.List;

/** Holds several resources and releases them together, after which it can be used again. */
final class Holds implements AutoCloseable {
    private final List<Lifetime> held = new ArrayList<>();

    void add(Lifetime lifetime) {
        lifetime.hold();
        held.add(lifetime);
    }

    @Override
    public void close() {
        while (!held.isEmpty()) {
            held.remove(held.size() - 1).release();
        }
    }
}
