package cubind;

import static cubind.Cuda.check;

import cubind.internal.Captures;
import cubind.internal.Graphs;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Holds what the work in a graph uses, until the graph and all its clones and executables are gone. */
final class GraphHolds {
    private static final Map<Long, GraphHolds> BY_CAPTURE = new ConcurrentHashMap<>();

    private final Set<Resource> held = new HashSet<>();
    private boolean gone;

    private GraphHolds() {}

    /** Does nothing unless the stream is being captured. For a default stream, its context must be current. */
    static void keep(long stream, Holds used) {
        Graphs.Capture capture = ThreadState.current().isTakenByCapture(stream) ? Graphs.captureOf(stream) : null;
        if (capture == null) {
            return;
        }
        GraphHolds graph = BY_CAPTURE.get(capture.id());
        if (graph == null) {
            // Two threads may get here at once. Each then has an object of its own, which does no harm.
            graph = endingWith(capture.graph(), () -> BY_CAPTURE.remove(capture.id()));
            BY_CAPTURE.put(capture.id(), graph);
        }
        used.forEach(graph::hold);
    }

    /** For a handle that raw calls or a library may now use in that capture. */
    static void keepInCallersCapture(Lifetime lifetime) {
        try (Holds used = new Holds()) {
            used.add(lifetime);
            StandIn.<@Nullable Void>call(() -> {
                long stream = Captures.streamOf(Thread.currentThread());
                if (stream != Captures.NONE) {
                    keep(stream, used);
                }
                return null;
            });
        }
    }

    /** For a graph that is built node by node. */
    static void keepFor(long graph, Holds used) {
        ThreadState.current().requireMayCall();
        used.forEach(endingWith(graph, () -> {})::hold);
    }

    private static GraphHolds endingWith(long graph, Runnable forget) {
        GraphHolds holds = new GraphHolds();
        check(Graphs.whenDestroyed(graph, () -> Reclaimer.soon(() -> {
            forget.run();
            holds.release();
        })));
        return holds;
    }

    private synchronized void hold(Resource resource) {
        if (!gone && held.add(resource)) {
            resource.holdAgain();
        }
    }

    private void release() {
        synchronized (this) {
            gone = true;
        }
        held.forEach(Resource::release);
    }
}
