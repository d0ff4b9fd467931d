package bench;

import java.nio.IntBuffer;
import org.lwjgl.cuda.CU;
import org.lwjgl.system.Library;
import org.lwjgl.system.MemoryUtil;

/** Times what happens once in a JVM, on our jar or on LWJGL's. JMH would load many of the JDK's classes beforehand. */
public final class FirstCall {
    private FirstCall() {}

    public static void main(String[] args) {
        Library.initialize();
        IntBuffer version = MemoryUtil.memAllocInt(1);

        long start = System.nanoTime();
        int result = CU.cuDriverGetVersion(version);
        long end = System.nanoTime();

        Results.check(result);
        System.out.println("ms = " + (end - start) / 1e6);
    }
}
