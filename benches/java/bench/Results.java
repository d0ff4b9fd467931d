package bench;

final class Results {
    private Results() {}

    /** A failing call is often a fast one, and must not be timed. */
    static void check(int result) {
        if (result != 0) {
            throw new IllegalStateException("the driver returned " + result);
        }
    }
}
