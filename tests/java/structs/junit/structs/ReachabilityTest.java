package structs;

import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.BufferUtils.*;
import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.cuda.NVRTC.*;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.*;
import org.lwjgl.system.Callback;

/** What the garbage collector must leave alone, and what it must get. */
class ReachabilityTest {
    private static void assertCollected(WeakReference<?> reference) throws InterruptedException {
        for (int round = 0; round < 100 && !reference.refersTo(null); round++) {
            System.gc();
            Thread.sleep(10);
        }
        assertNull(reference.get());
    }

    /** What {@code use} returns must keep the buffer alive, and nothing else may. */
    private static void assertKeptBy(Function<ByteBuffer, Object> use) throws InterruptedException {
        ByteBuffer buffer = createByteBuffer(1024);
        var reference = new WeakReference<>(buffer);
        Object keeper = use.apply(buffer);
        buffer = null;
        System.gc();
        assertNotNull(reference.get());
        Reference.reachabilityFence(keeper);
        keeper = null;
        assertCollected(reference);
    }

    @Test
    void aStructKeepsWhatItsPointersWereSetFrom() throws InterruptedException {
        assertKeptBy(buffer -> CUDA_MEMCPY2D.create().srcHost(buffer));
        assertKeptBy(buffer -> CUDA_MEMCPY2D.calloc().dstHost(buffer));
        assertKeptBy(buffer -> CUDA_MEMCPY2D.create().set(CUDA_MEMCPY2D.create().srcHost(buffer)));
        assertKeptBy(buffer -> CUgraphNodeParams.create().memcpy(it -> it.copyParams().srcHost(buffer)));
        assertKeptBy(buffer -> CUDA_MEMCPY_NODE_PARAMS.create().copyParams(CUDA_MEMCPY3D.create().srcHost(buffer)));
        assertKeptBy(buffer -> CUlaunchConfig.create().attrs(new CUlaunchAttribute.Buffer(buffer)));
        assertKeptBy(buffer -> CUDA_KERNEL_NODE_PARAMS.create().kernelParams(PointerBuffer.create(buffer)));
    }

    @Test
    void anArrayKeepsWhatItsElementsPointTo() throws InterruptedException {
        assertKeptBy(buffer -> CUDA_MEMCPY2D.create(2).position(1).srcHost(buffer));
        assertKeptBy(buffer -> CUDA_MEMCPY2D.calloc(2).apply(1, it -> it.srcHost(buffer)));
        assertKeptBy(buffer -> CUDA_MEMCPY2D.create(2).put(1, CUDA_MEMCPY2D.create().srcHost(buffer)));
        assertKeptBy(buffer -> CUDA_MEMCPY2D.create(2).put(CUDA_MEMCPY2D.create(1).srcHost(buffer)));
        assertKeptBy(buffer -> {
            CUDA_MEMCPY2D.Buffer array = CUDA_MEMCPY2D.create(2);
            array.slice(1, 1).iterator().next().srcHost(buffer);
            return array;
        });
    }

    @Test
    void aPointerThatIsSetAgainLetsGo() throws InterruptedException {
        CUDA_MEMCPY2D copy = CUDA_MEMCPY2D.create();
        ByteBuffer buffer = createByteBuffer(1);
        var reference = new WeakReference<>(buffer);
        copy.srcHost(buffer).srcHost(null);
        buffer = null;
        assertCollected(reference);
        Reference.reachabilityFence(copy);
    }

    @Test
    void aViewKeepsItsStructsMemory() throws InterruptedException {
        assertKeptBy(buffer -> new CUmemPoolProps(buffer).location());
        assertKeptBy(buffer -> new CUmemPoolProps.Buffer(buffer).get(1).location());
        assertKeptBy(buffer -> new CUuuid(buffer).bytes());
        assertKeptBy(buffer -> new CUDA_TEXTURE_DESC(buffer.position(8)).borderColor());
    }

    /** {@code pass} gets a lambda that nothing else refers to. */
    private static WeakReference<Object> passing(Consumer<AtomicInteger> pass) {
        AtomicInteger calls = new AtomicInteger();
        pass.accept(calls);
        cuStreamSynchronize(1);
        assertTrue(calls.get() > 0);
        return new WeakReference<>(calls);
    }

    @Test
    @Tag("callbacks")
    void aLambdaIsLetGoOnceItCannotBeCalled() throws InterruptedException {
        assertCollected(passing(calls -> cuLaunchHostFunc(1, data -> calls.incrementAndGet(), 0)));
        assertCollected(passing(calls -> cuStreamAddCallback(1, (stream, status, data) -> calls.incrementAndGet(), 0, 0)));
        assertCollected(passing(calls -> cuOccupancyMaxPotentialBlockSize(
                createIntBuffer(1), createIntBuffer(1), 1, size -> calls.incrementAndGet(), 0, 256)));
    }

    @Test
    @Tag("callbacks")
    void aRegisteredLambdaStaysUntilItIsUnregistered() throws InterruptedException {
        PointerBuffer handle = createPointerBuffer(1);
        PointerBuffer program = createPointerBuffer(1).put(0, 5);
        var notified = passing(calls ->
                cuDeviceRegisterAsyncNotification(0, (info, data, same) -> calls.incrementAndGet(), 0, handle));
        var asked = passing(calls -> nvrtcSetFlowCallback(5, (a, b) -> calls.getAndIncrement(), 0));
        System.gc();
        assertFalse(notified.refersTo(null) || asked.refersTo(null));
        cuDeviceUnregisterAsyncNotification(0, handle.get(0));
        nvrtcDestroyProgram(program);
        assertCollected(notified);
        assertCollected(asked);
    }

    @Test
    @Tag("callbacks")
    void aCallbackThatKeepsItsOwnFunctionIsNeverLentOne() {
        AtomicInteger calls = new AtomicInteger();
        class Caching implements CUhostFnI {
            final long function = CUhostFnI.super.address();

            @Override
            public long address() {
                calls.addAndGet(10);
                return function;
            }

            @Override
            public void invoke(long data) {
                calls.incrementAndGet();
            }
        }
        Caching callback = new Caching();
        List.of(1, 2).forEach(round -> cuLaunchHostFunc(1, callback, 0));
        cuStreamSynchronize(1);
        assertEquals(22, calls.get());
        Callback.free(callback.function);
    }
}
