package cubind;

import static cubind.Cuda.check;
import static org.lwjgl.cuda.CU.CU_EVENT_DISABLE_TIMING;
import static org.lwjgl.cuda.CU.cuEventDestroy;
import static org.lwjgl.cuda.CU.cuEventRecord;
import static org.lwjgl.cuda.CU.cuStreamWaitEvent;
import static org.lwjgl.cuda.CU.ncuEventCreate;

import java.util.function.LongConsumer;

/** Orders streams by events that last for one call. The streams' context must be current. */
final class Events {
    private Events() {}

    static void withOne(LongConsumer action) {
        long event = Out.ofLong(out -> ncuEventCreate(out, CU_EVENT_DISABLE_TIMING));
        try {
            action.accept(event);
        } finally {
            cuEventDestroy(event);
        }
    }

    /** Makes the coming work of one stream wait for the present work of another. */
    static void follow(long later, long earlier) {
        withOne(event -> {
            check(cuEventRecord(event, earlier));
            check(cuStreamWaitEvent(later, event, 0));
        });
    }
}
