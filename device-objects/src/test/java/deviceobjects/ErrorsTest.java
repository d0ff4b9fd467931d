package deviceobjects;

import static cubind.Cuda.check;
import static deviceobjects.Checks.assertContains;
import static deviceobjects.Checks.rejects;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.cuda.CU.CUDA_ERROR_MAP_FAILED;
import static org.lwjgl.cuda.CU.CUDA_ERROR_OUT_OF_MEMORY;
import static org.lwjgl.cuda.CU.CUDA_ERROR_SYSTEM_DRIVER_MISMATCH;
import static org.lwjgl.cuda.CU.CUDA_SUCCESS;
import static org.lwjgl.cuda.CU.CU_JIT_TARGET;
import static org.lwjgl.cuda.CU.CU_LIMIT_MALLOC_HEAP_SIZE;
import static org.lwjgl.cuda.CU.cuDeviceGet;
import static org.lwjgl.cuda.CU.cuDriverGetVersion;
import static org.lwjgl.cuda.NVRTC.nvrtcCompileProgram;
import static org.lwjgl.cuda.NVRTC.nvrtcVersion;

import cubind.Cuda;
import cubind.CudaDevice;
import cubind.CudaException;
import cubind.DeviceAttribute;
import cubind.DeviceLimit;
import cubind.EnumType;
import cubind.JitOption;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.lwjgl.BufferUtils;
import org.lwjgl.cuda.CU;
import support.ChildJvm;

class ErrorsTest extends OnDevice {
    @Test
    void anExceptionHasTheCodeItsNameTheDescriptionAndTheFunction() {
        CudaException failure = rejects(CudaException.class, () -> device.allocate(1L << 50),
                "cuMemAlloc", "CUDA_ERROR_OUT_OF_MEMORY (2)", "out of memory");
        assertEquals(CUDA_ERROR_OUT_OF_MEMORY, failure.code());
        assertEquals("CUDA_ERROR_OUT_OF_MEMORY", failure.name());
        assertEquals("out of memory", failure.description());
        assertContains(failure.function(), "cuMemAlloc");
        assertEquals("", failure.log());
    }

    @Test
    void checkNamesTheRawCall() {
        check(CUDA_SUCCESS);
        rejects(CudaException.class, () -> check(cuDeviceGet(BufferUtils.createIntBuffer(1), 99)), "cuDeviceGet",
                "CUDA_ERROR_INVALID_DEVICE");
        assertEquals("", assertThrows(CudaException.class, () -> check(CUDA_ERROR_MAP_FAILED)).function());
    }

    @Test
    void checkTellsNvrtcsResultsFromTheDrivers() {
        rejects(CudaException.class, () -> check(nvrtcCompileProgram(0, null)), "nvrtcCompileProgram", "NVRTC_ERROR_INVALID_PROGRAM");
    }

    @Test
    void anUnknownCodeIsAnErrorThatPrintsAsANumber() {
        assertEquals("12345", rejects(CudaException.class, () -> check(12345), "code 12345").name());
        Fake.require();
        Fake.failNext("cuCtxSynchronize", 9001);
        rejects(CudaException.class, device::synchronize, "cuCtxSynchronize", "CUDA_ERROR_FROM_THE_FUTURE (9001)");
    }

    @Test
    void anyEnumValueHasAName() {
        assertEquals("CU_MEMORYTYPE_DEVICE", EnumType.CUmemorytype.nameOf(2));
        assertEquals("CU_GL_MAP_RESOURCE_FLAGS_READ_ONLY", EnumType.CUGLmap_flags.nameOf(1));
        assertEquals("NVRTC_ERROR_COMPILATION", EnumType.nvrtcResult.nameOf(6));
        assertEquals("CUDA_ERROR_NO_DEVICE", EnumType.CUresult.nameOf(100));
        assertEquals("-7", EnumType.CUresult.nameOf(-7));
    }

    @Test
    void theListsAgreeWithTheRawConstants() throws Exception {
        for (DeviceAttribute attribute : DeviceAttribute.values()) {
            assertEquals(CU.class.getField("CU_DEVICE_ATTRIBUTE_" + attribute).getInt(null), attribute.value(),
                    attribute.name());
        }
        assertEquals(CU_LIMIT_MALLOC_HEAP_SIZE, DeviceLimit.MALLOC_HEAP_SIZE.value());
        assertEquals(CU_JIT_TARGET, JitOption.TARGET.value());
        assertThrows(IllegalArgumentException.class, () -> DeviceAttribute.valueOf("MAX"));
    }

    @Test
    void isAvailable() {
        assertTrue(Cuda.isAvailable());
        assertEquals(Optional.empty(), Cuda.unavailableReason());
        rejects(CudaException.class, () -> CudaDevice.get(CudaDevice.count()), "CUDA_ERROR_INVALID_DEVICE");
    }

    static class Probe {
        public static void main(String[] arguments) {
            System.out.println(Cuda.isAvailable() + " " + CudaDevice.count() + " "
                    + Cuda.unavailableReason().orElseThrow());
            try {
                CudaDevice.get(0);
            } catch (CudaException failure) {
                System.out.println("thrown " + failure.code() + " "
                        + failure.getMessage().equals(Cuda.unavailableReason().orElseThrow()));
            }
        }
    }

    @Test
    @Tag("once")
    void withNoDriverTheProbeGivesTheReasonAndPrintsNothing(@TempDir Path folder) {
        Path missing = folder.resolve("libcuda.so.1");
        ChildJvm.Result result = ChildJvm.of(Probe.class).env("CUBIND_LIBCUDA", missing).run();
        assertEquals("", result.err());
        assertContains(result.out(), "false 0 ", missing.toString(), "thrown 100 true");
    }

    @Test
    @Tag("once")
    void aDriverThatDoesNotStartIsTheReason() {
        Fake.require();
        ChildJvm.Result result = ChildJvm.of(Probe.class).env("RECORDER_RESULT",
                CUDA_ERROR_SYSTEM_DRIVER_MISMATCH).run();
        assertContains(result.out(), "false 0 cuInit failed with CUDA_ERROR_SYSTEM_DRIVER_MISMATCH", "thrown 803 true");
    }

    static class Compile {
        public static void main(String[] arguments) {
            CudaDevice.get(0).compile("").close();
        }
    }

    @Test
    @Tag("once")
    void withNoNvrtcCompilingSaysWhatWasTried(@TempDir Path folder) {
        Path missing = folder.resolve("libnvrtc.so");
        assertContains(ChildJvm.of(Compile.class).env("CUBIND_LIBNVRTC", missing).run().err(), "CudaException",
                missing.toString());
    }

    static class LoadPtx {
        public static void main(String[] arguments) {
            CudaDevice device = CudaDevice.get(0);
            device.compile("").close();
            System.out.println("a cubin loads");
            device.load(device.compileToPtx("")).close();
        }
    }

    private static int[] nvrtcRelease() {
        var major = BufferUtils.createIntBuffer(1);
        var minor = BufferUtils.createIntBuffer(1);
        check(nvrtcVersion(major, minor));
        return new int[] {major.get(0), minor.get(0)};
    }

    @Test
    @Tag("once")
    void anNvrtcOfALaterMajorIsNamedWithTheDriver() {
        Fake.require();
        int[] nvrtc = nvrtcRelease();
        assertContains(ChildJvm.of(Compile.class).env("FAKE_VERSION", 12040).run().err(), "CUDA_ERROR_INVALID_IMAGE",
                "is for CUDA 12.4", "nothing that NVRTC " + nvrtc[0] + "." + nvrtc[1], "install NVRTC 12;");
    }

    @Test
    @Tag("once")
    void anNvrtcOfALaterMinorIsNamedWhenItsPtxIsRefused() {
        int[] nvrtc = nvrtcRelease();
        var driver = BufferUtils.createIntBuffer(1);
        check(cuDriverGetVersion(driver));
        int version = Fake.IN_USE ? 1000 * nvrtc[0] : driver.get(0);
        assumeTrue(version / 1000 == nvrtc[0] && version % 1000 / 10 < nvrtc[1], "needs an NVRTC of a later minor");
        ChildJvm.Result result = ChildJvm.of(LoadPtx.class).env("FAKE_VERSION", version).run();
        assertContains(result.out(), "a cubin loads");
        assertContains(result.err(), "is for CUDA " + nvrtc[0] + "." + version % 1000 / 10,
                "NVRTC " + nvrtc[0] + "." + nvrtc[1] + " but not its PTX");
    }

    @Test
    @Tag("once")
    void aDeviceThatIsTooOldForNvrtcIsNamed() {
        Fake.require();
        assertContains(ChildJvm.of(Compile.class).env("FAKE_OLD_DEVICE", 1).run().err(), "the device has 3.0",
                "compiles for compute capability", "Install an NVRTC before " + nvrtcRelease()[0]);
    }
}
