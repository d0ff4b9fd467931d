package bench;

import cubind.CudaDevice;
import cubind.CudaFunction;
import cubind.DeviceBuffer;
import cubind.KernelArguments;
import org.lwjgl.cuda.CU;
import org.lwjgl.system.MemoryUtil;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

public class CheckedLaunches extends Launches {
    CudaFunction function;
    DeviceBuffer a;
    DeviceBuffer b;
    KernelArguments arguments;

    @Override
    protected void load(String ptx, String kernel) {
        CudaDevice gpu = CudaDevice.get(0);
        function = gpu.load(ptx).function(kernel);
        a = gpu.allocate(4);
        b = gpu.allocate(4);
        arguments = KernelArguments.of(a, b, 1);
    }

    @Override
    protected void awaitGpu() {
        Results.check(CU.cuStreamSynchronize(MemoryUtil.NULL));
    }

    @Override
    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void launch() {
        for (int i = 0; i < BATCH; i++) {
            function.launch(1, 1, arguments);
        }
    }
}
