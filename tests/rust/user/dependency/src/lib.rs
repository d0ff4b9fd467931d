//! A library written for CUDA 12 and the per-thread default stream.

use cubind_sys::v12::per_thread::*;

pub fn prefetch_nothing() -> CUresult {
    // SAFETY: the range is empty.
    unsafe { cuMemPrefetchAsync(0, 0, CU_DEVICE_CPU, std::ptr::null_mut()) }
}
