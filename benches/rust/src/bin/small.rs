//! The small program whose build time and size are measured. For cudarc only the glob import changes.

use std::ptr::null_mut;

use cubind_sys::*;

fn check(result: CUresult) {
    assert_eq!(result, CUresult::CUDA_SUCCESS);
}

fn main() {
    let (mut device, mut context, mut memory) = (0, null_mut(), 0);
    let mut values = [1_u32, 2, 3, 4];
    let size = size_of_val(&values);
    // SAFETY: the pointers are to live locals, and both arrays have `size` bytes.
    unsafe {
        check(cuInit(0));
        check(cuDeviceGet(&mut device, 0));
        check(cuDevicePrimaryCtxRetain(&mut context, device));
        check(cuCtxSetCurrent(context));
        check(cuMemAlloc_v2(&mut memory, size));
        check(cuMemcpyHtoD_v2(memory, values.as_ptr().cast(), size));
        check(cuMemsetD32_v2(memory, 7, 2));
        check(cuMemcpyDtoH_v2(values.as_mut_ptr().cast(), memory, size));
        check(cuMemFree_v2(memory));
        check(cuDevicePrimaryCtxRelease_v2(device));
    }
    println!("{values:?}");
}
