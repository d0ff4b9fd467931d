package deviceobjects;

import static cubind.Cuda.check;
import static deviceobjects.Checks.onThreads;
import static deviceobjects.Checks.rejects;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.cuda.CU.cuGraphAddKernelNode;
import static org.lwjgl.cuda.CU.cuGraphCreate;
import static org.lwjgl.cuda.CU.cuLaunchCooperativeKernelMultiDevice;
import static org.lwjgl.cuda.CU.cuLaunchKernel;
import static org.lwjgl.cuda.CU.ncuFuncGetParamInfo;
import static org.lwjgl.system.MemoryUtil.NULL;
import static org.lwjgl.system.MemoryUtil.memAddress;
import static org.lwjgl.system.MemoryUtil.memByteBuffer;

import cubind.CudaDevice;
import cubind.CudaException;
import cubind.CudaFunction;
import cubind.CudaStream;
import cubind.DeviceBuffer;
import cubind.KernelArguments;
import cubind.LaunchConfig;
import cubind.PackedArguments;
import cubind.PinnedBuffer;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.cuda.CUDA;
import org.lwjgl.cuda.CUDA_KERNEL_NODE_PARAMS;
import org.lwjgl.cuda.CUDA_LAUNCH_PARAMS;
import org.lwjgl.cuda.CUtensorMap;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.Struct;

/** Also runs on a driver that cannot describe a kernel's parameters. */
class LaunchTest extends OnDevice {
    private static final boolean DESCRIBES = CUDA.has("cuFuncGetParamInfo");

    private final CudaFunction add = Kernels.ADD;

    @Test
    void addsTwoArraysAgainAndAgain() {
        DeviceBuffer a = upload(1, 2, 3);
        KernelArguments arguments = KernelArguments.of(a, upload(10, 20, 30), 3);
        add.launch(1, 3, arguments);
        add.launch(LaunchConfig.covering(3, 2), arguments);
        add.launch(LaunchConfig.of(1, 1, 1, 32, 1, 1).withSharedMemory(64),
                arguments.clear().add(a.slice(4, 8)).add(upload(100)).addInt(1));
        assertArrayEquals(new float[] {21, 142, 63}, floats(a));
        Kernels.MODULE.function("nothing").launch(1, 1, new KernelArguments());
    }

    @Test
    void aRepeatedLaunchSeesEveryChange() {
        DeviceBuffer a = upload(1);
        DeviceBuffer b = upload(10);
        KernelArguments first = KernelArguments.of(a, b, 1);
        add.launch(1, 1, first);
        add.launch(1, 1, KernelArguments.of(a, a, 1));
        add.launch(1, 1, first);
        add.launch(1, 1, first.clear().add(b).add(a).addInt(1));
        assertArrayEquals(new float[] {32, 42}, new float[] {floats(a)[0], floats(b)[0]});
        assertThrows(RuntimeException.class, () -> Kernels.MODULE.function("echo_scalars").launch(1, 1, first));
        assertThrows(RuntimeException.class, () -> add.launch(1, 1, first.clear()));
    }

    @Test
    void aRefilledListIsReadAgainAndCheckedAgain() {
        DeviceBuffer a = upload(1, 1);
        DeviceBuffer b = upload(10, 10);
        KernelArguments arguments = new KernelArguments();
        add.launch(1, 2, arguments.clear().add(a).add(b).addInt(1));
        add.launch(1, 2, arguments.clear().add(a).add(b).addInt(2));
        assertArrayEquals(new float[] {21, 11}, floats(a));
        assertThrows(RuntimeException.class, () -> add.launch(1, 2, arguments.clear().add(a).add(b)));
        add.launch(1, 2, arguments.addInt(1));
        assertArrayEquals(new float[] {31, 11}, floats(a));

        DeviceBuffer closed = upload(0, 0);
        arguments.clear().add(a).add(closed).addInt(1);
        closed.close();
        rejects(IllegalStateException.class, () -> add.launch(1, 2, arguments), "argument 1", "closed");
        add.launch(1, 2, KernelArguments.of(a, b, 0));
        rejects(IllegalStateException.class, () -> add.launch(1, 2, arguments), "argument 1", "closed");
    }

    @Test
    void aListKeepsNothingOfWhatItHeldBefore() {
        ByteBuffer ones = ByteBuffer.allocate(64);
        Arrays.fill(ones.array(), (byte) -1);
        ByteBuffer expected = expecting().put((byte) 1).put(randomBytes(32)).put(randomBytes(3)).putInt(4).flip();
        assertEchoes("echo_aligned", expected, false, arguments -> {
            DeviceBuffer closed = upload(0);
            // Those in the middle are of the same kinds as later, but at other offsets.
            arguments.addBytes(ones, 128).addBytes(ones.slice(0, 32), 16).addBytes(ones.slice(0, 3), 1).add(closed);
            closed.close();
        }, arguments -> arguments.addByte((byte) 1).addBytes(ByteBuffer.wrap(randomBytes(32)), 16)
                .addBytes(ByteBuffer.wrap(randomBytes(3)), 1).addInt(4));
    }

    @Test
    void manyKernelsEachGetTheirOwnArguments() {
        DeviceBuffer one = upload(1);
        List<CudaFunction> kernels = Stream.generate(() -> keep(device.load(Kernels.PTX)).function("add")).limit(70).toList();
        List<DeviceBuffer> sums = Stream.generate(() -> upload(0)).limit(kernels.size()).toList();
        List<KernelArguments> lists = sums.stream().map(sum -> KernelArguments.of(sum, one, 1)).toList();
        for (int i = 0; i < 3 * kernels.size(); i++) {
            kernels.get(i % kernels.size()).launch(1, 1, lists.get(i % kernels.size()));
        }
        sums.forEach(sum -> assertArrayEquals(new float[] {3}, floats(sum)));
    }

    @Test
    void theConfigurationReachesTheDriver() throws Exception {
        Fake.require();
        CudaFunction nothing = Kernels.MODULE.function("nothing");
        onThreads(1, index -> {
            nothing.launch(LaunchConfig.of(1, 2, 3, 4, 5, 6).withSharedMemory(7), new KernelArguments());
            assertEquals("<<<(1, 2, 3), (4, 5, 6), 7>>>", Fake.lastLaunchConfig());
            nothing.launch(8, 9, new KernelArguments());
            assertEquals("<<<(8, 1, 1), (9, 1, 1), 0>>>", Fake.lastLaunchConfig());
        });
    }

    @Test
    void aRefusedLaunchNamesTheDriversFunctionWhetherOrNotTheThreadHadTheContext() throws Exception {
        KernelArguments arguments = KernelArguments.of(upload(1), upload(1), 1);
        onThreads(1, index -> {
            for (int i = 0; i < 2; i++) {
                CudaException failure = rejects(CudaException.class, () -> add.launch(1, 4096, arguments));
                assertEquals(CUDA.has("cuLaunchKernelEx") ? "cuLaunchKernelEx" : "cuLaunchKernel", failure.function());
                rejects(CudaException.class, () -> device.allocate(1L << 50), "cuMemAlloc");
            }
        });
    }

    @Test
    void aKernelCanUsePinnedMemory() {
        PinnedBuffer pinned = keep(device.allocatePinned(8));
        FloatBuffer view = pinned.asByteBuffer().asFloatBuffer().put(0, new float[] {1, 2});
        add.launch(1, 2, KernelArguments.of(pinned, pinned, 2));
        device.synchronize();
        assertEquals(FloatBuffer.wrap(new float[] {2, 4}), view);
    }

    /** Checks that an {@code echo} kernel gets these bytes from a launch, by kernelParams and by extra. */
    private void assertEchoes(String kernel, ByteBuffer expected, boolean needsDescription,
            Consumer<KernelArguments> rest) {
        assertEchoes(kernel, expected, needsDescription, arguments -> {}, rest);
    }

    /** The same for a list that is first filled with something else. */
    private void assertEchoes(String kernel, ByteBuffer expected, boolean needsDescription,
            Consumer<KernelArguments> earlier, Consumer<KernelArguments> rest) {
        CudaFunction function = Kernels.MODULE.function(kernel);
        DeviceBuffer out = keep(device.allocate(expected.remaining()));
        KernelArguments arguments = new KernelArguments().add(out);
        earlier.accept(arguments);
        rest.accept(arguments.clear().add(out));
        PackedArguments checked = keep(arguments.pack(function));
        PackedArguments unchecked = keep(arguments.pack());
        List<Runnable> launches = new ArrayList<>(List.of(
                () -> function.launch(1, 1, arguments),
                () -> launchRaw(function, checked.kernelParams(), null),
                () -> launchRaw(function, unchecked.kernelParams(), null)));
        for (PackedArguments packed : List.of(checked, unchecked)) {
            if (!needsDescription || DESCRIBES && packed == checked) {
                launches.add(() -> launchRaw(function, null, packed.extra()));
            } else {
                rejects(IllegalStateException.class, packed::extra, "kernelParams()");
            }
        }
        for (Runnable launch : launches) {
            out.fillByte((byte) 0);
            launch.run();
            assertEquals(expected, ByteBuffer.wrap(bytes(out)), "launch " + launches.indexOf(launch));
        }
    }

    private void launchRaw(CudaFunction function, PointerBuffer kernelParams, PointerBuffer extra) {
        device.run(() -> check(cuLaunchKernel(function.handle(), 1, 1, 1, 1, 1, 1, 0, NULL, kernelParams, extra)));
    }

    private static ByteBuffer expecting() {
        return ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Test
    void everyPrimitiveArrives() {
        ByteBuffer expected = expecting().put((byte) -1).putShort((short) -2).putInt(-3).put((byte) 1)
                .putLong(-5).putFloat(6).putDouble(7).flip();
        assertEchoes("echo_scalars", expected, false, arguments -> arguments
                .addByte((byte) -1).addShort((short) -2).addInt(-3).addBoolean(true)
                .addLong(-5).addFloat(6).addDouble(7));

        DeviceBuffer out = keep(device.allocate(expected.remaining()));
        Kernels.MODULE.function("echo_scalars").launch(1, 1,
                KernelArguments.of(out, (byte) -1, (short) -2, -3, true, -5L, 6f, 7d));
        assertEquals(expected, ByteBuffer.wrap(bytes(out)));
    }

    @Test
    void structsArriveByValueAtTheirAlignment() {
        ByteBuffer contents = BufferUtils.createByteBuffer(Aligned.SIZEOF).put(0, randomBytes(Aligned.SIZEOF));
        ByteBuffer expected = expecting().put((byte) 1).put(randomBytes(Aligned.SIZEOF))
                .put(randomBytes(3)).putInt(4).flip();
        assertEchoes("echo_aligned", expected, false, arguments -> {
            arguments.addByte((byte) 1).add(new Aligned(contents)).addBytes(ByteBuffer.wrap(randomBytes(3)),
                    1).addInt(4);
            contents.putLong(0, 0);
        });
    }

    @Test
    void aStructWhoseAlignmentCannotBeReadArrivesToo() {
        class Opaque extends Struct<Opaque> {
            Opaque(ByteBuffer container) {
                super(memAddress(container), container);
            }

            @Override
            protected Opaque create(long address, ByteBuffer container) {
                throw new UnsupportedOperationException();
            }

            @Override
            public int sizeof() {
                return container.capacity();
            }
        }
        IntFunction<Opaque> struct = size -> new Opaque(BufferUtils.createByteBuffer(size).put(0, randomBytes(size)));
        ByteBuffer expected = expecting().put((byte) 1).put(randomBytes(32)).put(randomBytes(3)).putInt(4).flip();
        assertEchoes("echo_aligned", expected, true,
                arguments -> arguments.addByte((byte) 1).add(struct.apply(32)).add(struct.apply(3)).addInt(4));
    }

    @Test
    void aTensorMapArrivesWhereTheKernelExpectsIt() {
        CUtensorMap map = CUtensorMap.create();
        memByteBuffer(map.address(), CUtensorMap.SIZEOF).put(randomBytes(128));
        assertEchoes("echo_tensor_map", ByteBuffer.wrap(randomBytes(128)), true, arguments -> arguments.add(map));
    }

    @Test
    void argumentsOfMoreThan4KiBArrive() {
        assumeTrue(DESCRIBES, "needs a driver for CUDA 12.4");
        CudaFunction function = keep(device.compile(Kernels.LARGE_SOURCE)).function("echo_large");
        DeviceBuffer out = keep(device.allocate(5000));
        function.launch(1, 1, new KernelArguments().add(out).addBytes(ByteBuffer.wrap(randomBytes(5000)), 1));
        assertArrayEquals(randomBytes(5000), bytes(out));
    }

    @Test
    void aWrongCountOrSizeNamesTheArgument() {
        assumeTrue(DESCRIBES, "needs cuFuncGetParamInfo");
        DeviceBuffer a = upload(1);
        Class<IllegalArgumentException> wrong = IllegalArgumentException.class;
        rejects(wrong, () -> add.launch(1, 1, KernelArguments.of(a, a)), "add has 3 parameters",
                "argument 2 (4 bytes) is missing");
        rejects(wrong, () -> add.launch(1, 1, KernelArguments.of(a, a, 1, 2f)), "argument 3 (float, 4 bytes)");
        rejects(wrong, () -> add.launch(1, 1, KernelArguments.of(a, a, 1L)), "argument 2 (long, 8 bytes)", "add",
                "takes 4 bytes");
        rejects(wrong, () -> KernelArguments.of(a, 0, 1).pack(add), "argument 1 (int, 4 bytes)", "takes 8 bytes");
        assertArrayEquals(new float[] {1}, floats(a));
    }

    @Test
    void anOldDriverIsNeverLeftToReadPastTheArguments() {
        assumeFalse(DESCRIBES, "needs an old driver");
        rejects(CudaException.class, () -> add.launch(1, 1, KernelArguments.of(upload(1))), "cuLaunchKernel");
        rejects(CudaException.class, () -> check(ncuFuncGetParamInfo(add.handle(), 0, NULL, NULL)),
                "cuFuncGetParamInfo", "(36)", "12.4");
    }

    @Test
    void whatNoKernelCanTakeIsRefused() {
        Class<IllegalArgumentException> wrong = IllegalArgumentException.class;
        rejects(wrong, () -> KernelArguments.of(1, new float[1]), "argument 1", "float[]", "DeviceBuffer");
        rejects(wrong, () -> KernelArguments.of(1, 2, null), "argument 2", "null");
        rejects(wrong, () -> new KernelArguments().addBytes(ByteBuffer.allocate(4), 3), "argument 0", "alignment");
        rejects(wrong, () -> new KernelArguments().addBytes(ByteBuffer.allocate(40_000), 4), "argument 0", "too large");
        rejects(wrong, () -> add.launch(0, 1, new KernelArguments()), "grid");
        rejects(wrong, () -> LaunchConfig.of(1, 1, 1, 1, -1, 1), "block");
        rejects(wrong, () -> LaunchConfig.covering(1L << 40, 1), "blocks");
        assertEquals("<<<(1, 1, 1), (8, 1, 1), 0>>>", LaunchConfig.covering(0, 8).toString());
        assertEquals("<<<(2, 1, 1), (8, 1, 1), 0>>>", LaunchConfig.covering(16, 8).toString());
        assumeTrue(CudaDevice.count() > 1, "needs two devices");
        rejects(wrong, () -> add.launch(LaunchConfig.of(1, 1), CudaDevice.get(1).defaultStream(),
                new KernelArguments()), "device 1");
    }

    @Test
    @SuppressWarnings("deprecation")
    void packedArgumentsServeLaunchParamsAndGraphNodes() {
        DeviceBuffer a = upload(1);
        DeviceBuffer b = upload(10);
        KernelArguments arguments = KernelArguments.of(a, b, 1);
        PackedArguments packed = keep(arguments.pack(add));
        arguments.clear().addLong(0).addLong(0).addInt(0);
        b.close();
        System.gc();

        CudaStream stream = keep(device.createStream());
        device.run(() -> {
            try (MemoryStack stack = MemoryStack.stackPush()) {
                CUDA_LAUNCH_PARAMS.Buffer launch = CUDA_LAUNCH_PARAMS.calloc(1, stack);
                launch.get(0).set(add.handle(), 1, 1, 1, 1, 1, 1, 0, stream.handle(), packed.kernelParams());
                check(cuLaunchCooperativeKernelMultiDevice(launch, 0));

                for (boolean byExtra : new boolean[] {false, true}) {
                    PointerBuffer graph = stack.callocPointer(1);
                    check(cuGraphCreate(graph, 0));
                    check(cuGraphAddKernelNode(stack.callocPointer(1), graph.get(0), null,
                            CUDA_KERNEL_NODE_PARAMS.calloc(stack)
                            .set(add.handle(), 1, 1, 1, 1, 1, 1, 0, byExtra ? null : packed.kernelParams(), byExtra
                            ? packed.extra() : null)));
                    CallbacksTest.launchTwiceAndDestroy(graph.get(0), stream);
                }
            }
        });
        assertArrayEquals(new float[] {51}, floats(a));
    }

    @Test
    void refillingAndLaunchingAllocateNothing() throws Exception {
        assumeTrue(ModuleLayer.boot().findModule("jdk.management").isPresent(), "needs jdk.management");
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        DeviceBuffer a = upload(0);
        CudaStream stream = keep(device.createStream());
        LaunchConfig config = LaunchConfig.of(1, 1);
        KernelArguments arguments = new KernelArguments();
        long least = Long.MAX_VALUE;
        // The first round makes the scratch memory, and the JIT compiler may allocate in a later one.
        for (int round = 0; round < 4; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 200; i++) {
                add.launch(1, 1, arguments.clear().add(a).add(a).addInt(1));
                add.launch(config, stream, arguments);
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertEquals(0, least);
    }
}
