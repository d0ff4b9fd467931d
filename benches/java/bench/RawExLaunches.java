package bench;

import static bench.Results.check;

import org.lwjgl.cuda.CU;
import org.lwjgl.cuda.CUlaunchConfig;

/** The same through {@code cuLaunchKernelEx}, for which the driver takes less time. */
public class RawExLaunches extends RawLaunches {
    private final CUlaunchConfig config =
            CUlaunchConfig.calloc().gridDimX(1).gridDimY(1).gridDimZ(1).blockDimX(1).blockDimY(1).blockDimZ(1);

    @Override
    public void launch() {
        for (int i = 0; i < BATCH; i++) {
            check(CU.cuLaunchKernelEx(config, function, arguments, null));
        }
    }
}
