//! Graphs, captured and built by hand.

use std::ptr::{null, null_mut};

use cubind_sys::*;

use crate::gpu::{BLOCK, COUNT, GRID, Gpu, Scale, assert_same, check, ramp, require};

/// Captures what `work` enqueues on `stream`.
pub fn capture(stream: CUstream, work: impl FnOnce()) -> CUgraph {
    let (mut graph, mut status) = (null_mut(), CU_STREAM_CAPTURE_STATUS_NONE);
    // SAFETY: the pointers are to live locals.
    unsafe {
        check(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
        work();
        check(cuStreamIsCapturing(stream, &mut status));
        check(cuStreamEndCapture(stream, &mut graph));
    }
    assert_eq!(status, CU_STREAM_CAPTURE_STATUS_ACTIVE);
    graph
}

/// Launches `graph` a number of times, waits, and destroys it.
pub fn replay(graph: CUgraph, stream: CUstream, times: usize) {
    let mut executable = null_mut();
    // SAFETY: the pointer is to a live local.
    unsafe {
        check(cuGraphInstantiate(&mut executable, graph, 0));
        (0..times).for_each(|_| check(cuGraphLaunch(executable, stream)));
        check(cuStreamSynchronize(stream));
        check(cuGraphExecDestroy(executable));
        check(cuGraphDestroy(graph));
    }
}

pub fn captured(gpu: &Gpu) {
    let (stream, data) = (gpu.stream(), gpu.upload(&ramp(COUNT, 1.0, 0.0)));
    let graph = capture(stream, || {
        gpu.scale(stream, data, 2.0, 0.0);
        gpu.scale(stream, data, 1.0, 1.0);
    });
    assert_same(&gpu.download(data, COUNT), &ramp(COUNT, 1.0, 0.0));

    let (mut nodes, mut count) = ([null_mut(); 4], 4);
    // SAFETY: `count` is the length of `nodes`.
    check(unsafe { cuGraphGetNodes(graph, nodes.as_mut_ptr(), &mut count) });
    assert_eq!(count, 2);

    replay(graph, stream, 3);
    assert_same(&gpu.download(data, COUNT), &ramp(COUNT, 8.0, 7.0));
}

/// A memset from the generic parameters, whose unused bytes must be zero, and then a kernel.
pub fn built_from_nodes(gpu: &Gpu) {
    require("cuGraphAddNode");
    let data = gpu.upload(&ramp(COUNT, 1.0, 0.0));
    let mut fill = CUgraphNodeParams { type_: CU_GRAPH_NODE_TYPE_MEMSET, ..Default::default() };
    fill.u.memset = CUDA_MEMSET_NODE_PARAMS_v2 {
        dst: data,
        value: 3f32.to_bits(),
        elementSize: 4,
        width: COUNT,
        height: 1,
        ctx: gpu.context,
        ..Default::default()
    };
    let arguments = Scale::new(data, 2.0, 0.25);
    let mut params = arguments.kernel_params();
    let launch = CUDA_KERNEL_NODE_PARAMS {
        func: gpu.kernel(c"scale"),
        gridDimX: GRID,
        gridDimY: 1,
        gridDimZ: 1,
        blockDimX: BLOCK,
        blockDimY: 1,
        blockDimZ: 1,
        kernelParams: params.as_mut_ptr(),
        ..Default::default()
    };

    let (mut graph, mut first, mut second) = (null_mut(), null_mut(), null_mut());
    let mut stored = CUDA_KERNEL_NODE_PARAMS::default();
    // SAFETY: the pointers are to live locals, and the parameters are the kernel's.
    unsafe {
        check(cuGraphCreate(&mut graph, 0));
        check(cuGraphAddNode(&mut first, graph, null(), null(), 0, &mut fill));
        check(cuGraphAddKernelNode(&mut second, graph, &first, 1, &launch));
        check(cuGraphKernelNodeGetParams(second, &mut stored));
    }
    assert_eq!((stored.func, stored.gridDimX, stored.blockDimX), (launch.func, GRID, BLOCK));

    replay(graph, gpu.stream(), 2);
    assert_same(&gpu.download(data, COUNT), &[6.25; COUNT]);
}
