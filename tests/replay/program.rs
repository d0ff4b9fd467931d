//! Written for CUDA 12.0, on the names and structs that later releases change. It is only compiled.

#![allow(deprecated, reason = "later releases deprecate what it uses")]

use std::ptr::{null, null_mut};

use cubind_sys::*;

fn main() -> Result<(), CUresult> {
    let (mut device, mut context, mut pool, mut node) = (0, null_mut(), null_mut(), null_mut());
    let (graph, stream, mut milliseconds) = (null_mut(), CU_STREAM_LEGACY, 0.0);
    let location =
        CUmemLocation { type_: CU_MEM_LOCATION_TYPE_DEVICE, id: device, ..Default::default() };
    let properties = CUmemPoolProps { location, ..Default::default() };
    let kernel = CUDA_KERNEL_NODE_PARAMS { gridDimX: 1, kern: null_mut(), ..Default::default() };
    let _: CUDA_MEM_ALLOC_NODE_PARAMS_st = CUDA_MEM_ALLOC_NODE_PARAMS::default();
    let _: PFN_cuCtxCreate_v3020 = None;

    // SAFETY: every pointer is to a live local of the right type, or is a null that the driver allows
    // or rejects with an error.
    unsafe {
        cuDeviceGet(&mut device, 0).ok()?;
        cuCtxCreate(&mut context, CU_CTX_SCHED_AUTO.into(), device).ok()?;
        cuMemPoolCreate(&mut pool, &properties).ok()?;
        cuMemAdvise(0, 64, CU_MEM_ADVISE_SET_READ_MOSTLY, CU_DEVICE_CPU).ok()?;
        per_thread::cuMemPrefetchAsync(0, 64, device, stream).ok()?;
        cuGraphAddKernelNode(&mut node, graph, null(), 0, &kernel).ok()?;
        cuGraphAddDependencies(graph, &node, &node, 0).ok()?;
        cuGraphInstantiate(&mut null_mut(), graph, 0).ok()?;
        v11::cuGraphInstantiate(&mut null_mut(), graph, null_mut(), null_mut(), 0).ok()?;
        cuEventElapsedTime(&mut milliseconds, null_mut(), null_mut()).ok()
    }
}
