package scenarios;

import static org.lwjgl.cuda.CU.CUDA_SUCCESS;

import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;

import org.lwjgl.BufferUtils;
import org.lwjgl.cuda.CUDA;

/** Test data, and ways to fail or skip. */
final class Expect {
    private Expect() {
    }

    /** What {@code value} gives for each column and row, row by row. */
    static FloatBuffer rows(int width, int height, IntBinaryOperator value) {
        FloatBuffer data = BufferUtils.createFloatBuffer(width * height);
        for (int i = 0; i < width * height; i++) {
            data.put(i, value.applyAsInt(i % width, i / width));
        }
        return data;
    }

    /** {@code i * factor + offset} for each {@code i} below {@code count}. */
    static FloatBuffer ramp(int count, float factor, float offset) {
        FloatBuffer data = BufferUtils.createFloatBuffer(count);
        for (int i = 0; i < count; i++) {
            data.put(i, i * factor + offset);
        }
        return data;
    }

    static void check(int result) {
        assertEquals(result, CUDA_SUCCESS);
    }

    static void assertTrue(boolean condition, String otherwise) {
        if (!condition) {
            throw new AssertionError(otherwise);
        }
    }

    static void assertEquals(long actual, long expected) {
        assertTrue(actual == expected, "got " + actual + ", not " + expected);
    }

    static void assertSame(FloatBuffer actual, FloatBuffer expected) {
        assertEquals(actual.remaining(), expected.remaining());
        int i = Arrays.mismatch(toArray(actual), toArray(expected));
        if (i >= 0) {
            throw new AssertionError("element " + i + " is " + toArray(actual)[i] + ", not " + toArray(expected)[i]);
        }
    }

    private static float[] toArray(FloatBuffer buffer) {
        float[] array = new float[buffer.remaining()];
        buffer.get(buffer.position(), array);
        return array;
    }

    /** Ends the program with the status that the runner counts as skipped. */
    static void skipIf(boolean condition, String reason) {
        if (condition) {
            System.out.println(reason);
            System.exit(77);
        }
    }

    static void require(String function) {
        skipIf(!CUDA.has(function), "the driver lacks " + function);
    }
}
