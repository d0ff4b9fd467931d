//! `cuCtxCreate` as CUDA 12 and CUDA 13 mean it, in one program.

use std::ptr::null_mut;

use cubind_sys::*;

use crate::gpu::{COUNT, Gpu, assert_same, check, ramp, require};

pub fn old_and_new(gpu: &Gpu) {
    require("cuCtxCreate_v4");
    let (device, mut params) = (gpu.device, CUctxCreateParams::default());
    // SAFETY: the pointers are to live locals, or null where the header allows it.
    unsafe {
        try_out(gpu, CU_CTX_SCHED_YIELD, |out, flags| v12::cuCtxCreate(out, flags, device));
        try_out(gpu, CU_CTX_SCHED_SPIN, |out, flags| {
            cuCtxCreate_v3(out, null_mut(), 0, flags, device)
        });
        try_out(gpu, CU_CTX_SCHED_BLOCKING_SYNC, |out, flags| {
            cuCtxCreate(out, &mut params, flags, device)
        });
        try_out(gpu, CU_CTX_SCHED_YIELD, |out, flags| cuCtxCreate(out, null_mut(), flags, device));

        let mut current = gpu.context;
        check(cuCtxSetCurrent(null_mut()));
        check(cuCtxGetCurrent(&mut current));
        assert!(current.is_null());
    }
}

/// The new context must be current, have the scheduling that was asked for, and run a kernel.
fn try_out(
    gpu: &Gpu,
    scheduling: CUctx_flags,
    create: impl FnOnce(&mut CUcontext, u32) -> CUresult,
) {
    let (mut context, mut current, mut flags) = (null_mut(), null_mut(), 0);
    check(create(&mut context, scheduling.into()));
    let fresh = Gpu::in_context(gpu.device, context);
    let data = fresh.upload(&ramp(COUNT, 1.0, 0.0));
    fresh.scale(null_mut(), data, 2.0, 3.0);
    assert_same(&fresh.download(data, COUNT), &ramp(COUNT, 2.0, 3.0));
    // SAFETY: the pointers are to live locals.
    unsafe {
        check(cuCtxGetCurrent(&mut current));
        check(cuCtxGetFlags(&mut flags));
        check(cuCtxDestroy(context));
    }
    assert_eq!(current, context);
    assert_ne!(context, gpu.context);
    assert_eq!(flags & u32::from(CU_CTX_SCHED_MASK), u32::from(scheduling));
}
