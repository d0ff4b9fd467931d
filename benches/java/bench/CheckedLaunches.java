package bench;

import cubind.CudaDevice;
import cubind.CudaFunction;
import cubind.KernelArguments;
import org.lwjgl.cuda.CU;
import org.lwjgl.system.MemoryUtil;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

public class CheckedLaunches extends Launches {
    private CudaFunction function;
    private KernelArguments arguments;

    @Override
    void load(String ptx, String kernel) {
        CudaDevice gpu = CudaDevice.get(0);
        function = gpu.load(ptx).function(kernel);
        arguments = KernelArguments.of(gpu.allocate(4), gpu.allocate(4), 1);
    }

    @Override
    void awaitGpu() {
        Results.check(CU.cuStreamSynchronize(MemoryUtil.NULL));
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void launch() {
        for (int i = 0; i < BATCH; i++) {
            function.launch(1, 1, arguments);
        }
    }
}
