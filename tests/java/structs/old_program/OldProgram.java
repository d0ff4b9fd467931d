import static org.lwjgl.cuda.CU.*;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.system.MemoryUtil.NULL;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.lwjgl.cuda.*;
import org.lwjgl.system.MemoryStack;

/** Written for lwjgl-cuda 3.3.6, with a callback in each form that it allows. Returns what it saw. */
public final class OldProgram implements Supplier<List<String>> {
    private final List<String> seen = new CopyOnWriteArrayList<>();

    private final class Subclass extends CUhostFn {
        @Override
        public void invoke(long userData) {
            seen.add("subclass " + userData);
        }
    }

    private final class Implementation implements Cloneable, CUhostFnI {
        @Override
        public void invoke(long userData) {
            seen.add("implementation " + userData);
        }
    }

    @Override
    public List<String> get() {
        callbacks();
        structs();
        return seen;
    }

    private void callbacks() {
        CUhostFn anonymous = new CUhostFn() {
            @Override
            public void invoke(long userData) {
                seen.add("anonymous " + userData);
            }
        };
        try (anonymous; CUhostFn subclass = new Subclass()) {
            cuLaunchHostFunc(NULL, userData -> seen.add("lambda " + userData), 1);
            cuLaunchHostFunc(NULL, anonymous, 2);
            cuLaunchHostFunc(NULL, subclass, 3);
            cuLaunchHostFunc(NULL, new Implementation(), 4);
            cuStreamSynchronize(NULL);
        }
    }

    @SuppressWarnings("deprecation")
    private void structs() {
        try (MemoryStack stack = stackPush()) {
            CUmemLocation device = CUmemLocation.malloc(stack).set(CU_MEM_LOCATION_TYPE_DEVICE, 3);
            CUmemPoolProps pool = CUmemPoolProps.malloc(stack).set(1, 0, device, NULL, stack.calloc(64));
            CUgraphNodeParams node = CUgraphNodeParams.calloc(stack)
                    .params_alloc(it -> it.set(pool, CUmemAccessDesc.calloc(2, stack), 4096, NULL));
            CUDA_MEM_ALLOC_NODE_PARAMS alloc = node.params_alloc();
            seen.add("alloc " + alloc.poolProps().location().id() + " " + alloc.accessDescs().remaining());
            seen.add("sizes " + CUDA_KERNEL_NODE_PARAMS.SIZEOF + " " + CUIPCMemHandle.mallocStack().sizeof());
            // The right size reaches a program that was compiled against the wrong one.
            seen.add("attribute " + CUstreamAttrValue.SIZEOF);
        }
    }
}
