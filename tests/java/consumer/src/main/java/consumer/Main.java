package consumer;

import static org.lwjgl.cuda.CU.cuDriverGetVersion;

import java.nio.IntBuffer;
import org.lwjgl.cuda.CUhostFn;
import org.lwjgl.system.MemoryStack;

/** Needs LWJGL's native library, the jar's, and the driver. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        CUhostFn.create(userData -> {}).free();
        try (MemoryStack stack = MemoryStack.stackPush()) {
            IntBuffer version = stack.callocInt(1);
            System.out.println(cuDriverGetVersion(version) + " " + version.get(0));
        }
    }
}
