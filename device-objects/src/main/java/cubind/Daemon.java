package cubind;

/** A thread of this package. It keeps neither the JVM nor its maker's thread-local values alive. */
class Daemon extends Thread {
    Daemon(String name) {
        this(name, () -> {});
    }

    Daemon(String name, Runnable task) {
        super(null, task, name, 0, false);
        setDaemon(true);
    }
}
