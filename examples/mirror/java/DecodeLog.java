import cubind.Cuda;
import cubind.CudaDevice;
import cubind.CudaModule;
import cubind.DeviceBuffer;
import cubind.KernelArguments;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.lwjgl.system.MemoryUtil;
import twins.devlog.Collision;
import twins.devlog.CollisionRecord;
import twins.devlog.Header;
import twins.devlog.Kind;
import twins.devlog.Log;
import twins.devlog.LogConstants;
import twins.devlog.Summary;
import twins.devlog.SummaryRecord;

/**
 * Runs a kernel that appends records to a log, and decodes them through the twins of log.cuh. Its
 * argument is the folder of that header.
 */
public final class DecodeLog {
    private static final int THREADS = 256;
    private static final int CAPACITY = 1 << 16;

    private DecodeLog() {}

    public static void main(String[] args) throws IOException {
        if (!Cuda.isAvailable()) {
            System.err.println(Cuda.unavailableReason());
            System.exit(1);
        }
        String source = Files.readString(Path.of(args[0], "log.cuh"))
                + Files.readString(Path.of(args[0], "simulate.cu"));
        ByteBuffer records = MemoryUtil.memAlignedAlloc(LogConstants.kAlignment, CAPACITY);
        int[] used = {0};

        CudaDevice gpu = CudaDevice.get(0);
        try (CudaModule module = gpu.compile(source);
                DeviceBuffer bytes = gpu.allocate(CAPACITY);
                DeviceBuffer counter = gpu.allocate(Integer.BYTES);
                Log log = Log.calloc()) {
            counter.copyFrom(used);
            log.capacity(CAPACITY).bytes(bytes.address()).used(counter.address());
            module.function("simulate").launch(1, THREADS, KernelArguments.of(log));
            bytes.copyTo(records);
            counter.copyTo(used);
            decode(MemoryUtil.memAddress0(records), used[0]);
        } finally {
            MemoryUtil.memAlignedFree(records);
        }
    }

    /** Checks each record against what its thread wrote. */
    private static void decode(long start, int length) {
        int collisions = 0;
        int summaries = 0;
        for (long at = start; at < start + length; at += Header.create(at).length()) {
            Header header = Header.create(at);
            int t = header.thread();
            boolean isRight = false;
            if (header.kind() == Kind.Collision) {
                collisions++;
                Collision hit = CollisionRecord.create(at).payload();
                isRight = hit.position().z() == t + 2 && hit.impulse().x() == -t && hit.impulse().w() == t * t
                        && hit.first() == 1000 * t && hit.depth() == -t && hit.elastic() == t % 2;
            } else if (header.kind() == Kind.Summary) {
                summaries++;
                Summary summary = SummaryRecord.create(at).payload();
                isRight = summary.converged() == (t % 8 == 0) && summary.energy().y() == -1.5 * t
                        && summary.steps() == (long) t << 33;
            }
            if (!isRight) {
                throw new IllegalStateException("the record at byte " + (at - start) + " is wrong");
            }
        }
        String found = collisions + " collisions and " + summaries + " summaries";
        if (collisions != THREADS || summaries != THREADS / 4) {
            throw new IllegalStateException("found only " + found);
        }
        System.out.println("decoded " + found + ", and all are right");
    }
}
