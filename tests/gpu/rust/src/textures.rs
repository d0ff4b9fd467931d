//! Descriptors that the device itself reads: texture objects and tensor maps.

use std::ffi::c_void;
use std::ptr::null_mut;

use cubind_sys::*;

use crate::gpu::{Gpu, assert_same, check, param, ramp, rows};

/// Fills the top left of `array` with rows of four-byte elements.
pub fn fill_array(array: CUarray, data: &[f32], width: usize) {
    let copy = CUDA_MEMCPY2D {
        srcMemoryType: CU_MEMORYTYPE_HOST,
        srcHost: data.as_ptr().cast(),
        srcPitch: width * 4,
        dstMemoryType: CU_MEMORYTYPE_ARRAY,
        dstArray: array,
        WidthInBytes: width * 4,
        Height: data.len() / width,
        ..Default::default()
    };
    // SAFETY: the copy reads no more than `data`.
    check(unsafe { cuMemcpy2D(&copy) });
}

/// Samples 10 x 6 points of an 8 x 4 texture, which clamps to the right and has a border below.
pub fn texture_object(gpu: &Gpu) {
    let (kernel, out) = (gpu.kernel(c"sample"), gpu.upload(&[0.0; 10 * 6]));
    let shape =
        CUDA_ARRAY_DESCRIPTOR { Width: 8, Height: 4, Format: CU_AD_FORMAT_FLOAT, NumChannels: 1 };
    let sampling = CUDA_TEXTURE_DESC {
        addressMode: [
            CU_TR_ADDRESS_MODE_CLAMP,
            CU_TR_ADDRESS_MODE_BORDER,
            CU_TR_ADDRESS_MODE_CLAMP,
        ],
        filterMode: CU_TR_FILTER_MODE_POINT,
        borderColor: [99.0; 4],
        ..Default::default()
    };
    let mut resource = CUDA_RESOURCE_DESC { resType: CU_RESOURCE_TYPE_ARRAY, ..Default::default() };
    let (mut array, mut texture) = (null_mut(), 0);
    // SAFETY: the pointers are to live locals, and the parameters are the kernel's.
    unsafe {
        check(cuArrayCreate(&mut array, &shape));
        fill_array(array, &ramp(8 * 4, 1.0, 0.0), 8);
        resource.res.array.hArray = array;
        check(cuTexObjectCreate(&mut texture, &resource, &sampling, std::ptr::null()));
        let params = &mut [param(&texture), param(&out)];
        let stream = null_mut();
        check(cuLaunchKernel(
            kernel,
            1,
            1,
            1,
            10,
            6,
            1,
            0,
            stream,
            params.as_mut_ptr(),
            null_mut(),
        ));

        let expected = rows(10, 6, |x, y| if y < 4 { y * 8 + x.min(7) } else { 99 });
        assert_same(&gpu.download(out, 10 * 6), &expected);
        check(cuTexObjectDestroy(texture));
    }
}

/// The device loads the 16 x 4 tile whose corner is (8, 3) from a 64 x 32 matrix.
pub fn tensor_map(gpu: &Gpu) {
    let kernel = gpu.hopper_kernel(c"load_tile");
    let (matrix, out) = (gpu.upload(&ramp(64 * 32, 1.0, 0.0)), gpu.upload(&[0.0; 16 * 4]));
    let mut map = CUtensorMap::default();
    // SAFETY: the arrays fit a rank of two, and the parameters are the kernel's.
    unsafe {
        check(cuTensorMapEncodeTiled(
            &mut map,
            CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
            2,
            matrix as *mut c_void,
            [64, 32].as_ptr(),
            [64 * 4].as_ptr(),
            [16, 4].as_ptr(),
            [1, 1].as_ptr(),
            CU_TENSOR_MAP_INTERLEAVE_NONE,
            CU_TENSOR_MAP_SWIZZLE_NONE,
            CU_TENSOR_MAP_L2_PROMOTION_NONE,
            CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
        ));
        let (x, y, stream) = (8u32, 3u32, null_mut());
        let params = &mut [param(&map), param(&x), param(&y), param(&out)];
        check(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, params.as_mut_ptr(), null_mut()));
    }
    assert_same(&gpu.download(out, 16 * 4), &rows(16, 4, |x, y| (y + 3) * 64 + x + 8));
}
