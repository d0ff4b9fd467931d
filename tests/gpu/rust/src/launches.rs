//! The three ways to launch a kernel, and events around one.

use std::ptr::null_mut;
use std::time::{Duration, Instant};

use cubind_sys::*;

use crate::default_streams::Gate;
use crate::gpu::{BLOCK, COUNT, GRID, Gpu, Scale, assert_same, check, param, ramp, require};

pub fn by_kernel_params(gpu: &Gpu) {
    let data = gpu.upload(&ramp(COUNT + 1, 1.0, 0.0));
    gpu.scale(null_mut(), data, 3.0, 0.5);
    let expected = [ramp(COUNT, 3.0, 0.5), vec![COUNT as f32]].concat();
    assert_same(&gpu.download(data, COUNT + 1), &expected);
}

pub fn by_extra(gpu: &Gpu) {
    let (kernel, data) = (gpu.kernel(c"scale"), gpu.upload(&ramp(COUNT, 1.0, 0.0)));
    let (arguments, size) = (Scale::new(data, 5.0, -2.0), size_of::<Scale>());
    let mut extra = [
        CU_LAUNCH_PARAM_BUFFER_POINTER,
        param(&arguments),
        CU_LAUNCH_PARAM_BUFFER_SIZE,
        param(&size),
        CU_LAUNCH_PARAM_END,
    ];
    let extra = extra.as_mut_ptr();
    // SAFETY: `Scale` has the layout of the kernel's parameters.
    check(unsafe {
        cuLaunchKernel(kernel, GRID, 1, 1, BLOCK, 1, 1, 0, null_mut(), null_mut(), extra)
    });
    assert_same(&gpu.download(data, COUNT), &ramp(COUNT, 5.0, -2.0));
}

fn config(stream: CUstream, attribute: &mut CUlaunchAttribute) -> CUlaunchConfig {
    CUlaunchConfig {
        gridDimX: GRID,
        gridDimY: 1,
        gridDimZ: 1,
        blockDimX: BLOCK,
        blockDimY: 1,
        blockDimZ: 1,
        hStream: stream,
        attrs: attribute,
        numAttrs: 1,
        ..Default::default()
    }
}

pub fn by_config(gpu: &Gpu) {
    require("cuLaunchKernelEx");
    let (kernel, data) = (gpu.kernel(c"scale"), gpu.upload(&ramp(COUNT, 1.0, 0.0)));
    let arguments = Scale::new(data, 0.5, 4.0);
    let mut attribute =
        CUlaunchAttribute { id: CU_LAUNCH_ATTRIBUTE_COOPERATIVE, ..Default::default() };
    attribute.value.cooperative = 1;
    let (config, mut params) = (config(gpu.stream(), &mut attribute), arguments.kernel_params());
    // SAFETY: the parameters are the kernel's.
    check(unsafe { cuLaunchKernelEx(&config, kernel, params.as_mut_ptr(), null_mut()) });
    assert_same(&gpu.download(data, COUNT), &ramp(COUNT, 0.5, 4.0));
}

/// The kernel itself tells whether the attribute arrived.
pub fn in_clusters(gpu: &Gpu) {
    let (kernel, out) = (gpu.hopper_kernel(c"cluster_size"), gpu.upload(&[0.0]));
    let mut attribute =
        CUlaunchAttribute { id: CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, ..Default::default() };
    attribute.value.clusterDim.x = 4;
    attribute.value.clusterDim.y = 1;
    attribute.value.clusterDim.z = 1;
    let config = config(gpu.stream(), &mut attribute);
    // SAFETY: the kernel takes one address.
    check(unsafe { cuLaunchKernelEx(&config, kernel, [param(&out)].as_mut_ptr(), null_mut()) });
    assert_eq!(gpu.download(out, 1)[0].to_bits(), 4);
}

/// Times a kernel that the host holds up, while a second stream waits for it.
pub fn between_events(gpu: &Gpu) {
    let (stream, follower, gate) = (gpu.stream(), gpu.stream(), Gate::new(gpu));
    let (mut start, mut end, mut milliseconds) = (null_mut(), null_mut(), f32::NAN);
    let clock = Instant::now();
    // SAFETY: the pointers are to live locals.
    unsafe {
        check(cuEventCreate(&mut start, CU_EVENT_DEFAULT.into()));
        check(cuEventCreate(&mut end, CU_EVENT_BLOCKING_SYNC.into()));
        check(cuEventRecord(start, stream));
        check(cuEventSynchronize(start));
        gate.hold_up(stream, cuLaunchKernel);
        check(cuEventRecord(end, stream));
        check(cuStreamWaitEvent(follower, end, 0));

        std::thread::sleep(Duration::from_millis(100));
        assert_eq!(cuEventQuery(end), CUDA_ERROR_NOT_READY);
        assert_eq!(cuStreamQuery(follower), CUDA_ERROR_NOT_READY);
        gate.open();
        check(cuStreamSynchronize(follower));
        check(cuEventElapsedTime(&mut milliseconds, start, end));
        check(cuEventDestroy(start));
        check(cuEventDestroy(end));
    }
    let at_most = clock.elapsed().as_secs_f32() * 1100.0;
    assert!((90.0..at_most).contains(&milliseconds), "{milliseconds} ms");
}
