package cubind;

/** Passes on what another thread, or a method handle, has thrown. */
final class Throwables {
    private Throwables() {}

    /** Throws an error itself, and returns anything else for the caller to throw. */
    static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(failure);
    }
}
