//! Copies between host and device.

use std::ptr::null_mut;

use cubind_sys::*;

use crate::gpu::{COUNT, Gpu, assert_same, check, ramp, rows, skip};

const BYTES: usize = COUNT * 4;

pub fn linear(gpu: &Gpu) {
    let source = gpu.upload(&ramp(COUNT, 1.0, 0.0));
    let mut target = 0;
    // SAFETY: all ranges lie within the two allocations.
    unsafe {
        check(cuMemAlloc(&mut target, BYTES));
        check(cuMemsetD32(target, 7f32.to_bits(), COUNT));
        check(cuMemcpyDtoD(target, source + 40, BYTES / 2));
        let expected = [ramp(COUNT / 2, 1.0, 10.0), ramp(COUNT / 2, 0.0, 7.0)].concat();
        assert_same(&gpu.download(target, COUNT), &expected);
        check(cuMemFree(source));
        check(cuMemFree(target));
    }
}

/// Uploads 50 x 20 floats to pitched memory, and fetches the 8 x 4 whose corner is (3, 5).
pub fn rectangle(_: &Gpu) {
    let whole = ramp(50 * 20, 1.0, 0.0);
    let mut part = [f32::NAN; 8 * 4];
    let (mut device, mut pitch) = (0, 0);
    // SAFETY: each copy stays within `whole` or `part`.
    unsafe {
        check(cuMemAllocPitch(&mut device, &mut pitch, 50 * 4, 20, 4));
        check(cuMemcpy2D(&CUDA_MEMCPY2D {
            srcMemoryType: CU_MEMORYTYPE_HOST,
            srcHost: whole.as_ptr().cast(),
            srcPitch: 50 * 4,
            dstMemoryType: CU_MEMORYTYPE_DEVICE,
            dstDevice: device,
            dstPitch: pitch,
            WidthInBytes: 50 * 4,
            Height: 20,
            ..Default::default()
        }));
        check(cuMemcpy2D(&CUDA_MEMCPY2D {
            srcMemoryType: CU_MEMORYTYPE_DEVICE,
            srcDevice: device,
            srcPitch: pitch,
            srcXInBytes: 3 * 4,
            srcY: 5,
            dstMemoryType: CU_MEMORYTYPE_HOST,
            dstHost: part.as_mut_ptr().cast(),
            dstPitch: 8 * 4,
            WidthInBytes: 8 * 4,
            Height: 4,
            ..Default::default()
        }));
    }
    assert_same(&part, &rows(8, 4, |x, y| (y + 5) * 50 + x + 3));
}

/// Uploads 16 x 8 x 6 floats to an array, and fetches the 4 x 3 x 2 whose corner is (1, 2, 3).
pub fn cuboid(_: &Gpu) {
    let whole = ramp(16 * 8 * 6, 1.0, 0.0);
    let mut part = [f32::NAN; 4 * 3 * 2];
    let mut array = null_mut();
    let shape = CUDA_ARRAY3D_DESCRIPTOR {
        Width: 16,
        Height: 8,
        Depth: 6,
        Format: CU_AD_FORMAT_FLOAT,
        NumChannels: 1,
        ..Default::default()
    };
    // SAFETY: each copy stays within `whole` or `part`.
    unsafe {
        check(cuArray3DCreate(&mut array, &shape));
        check(cuMemcpy3D(&CUDA_MEMCPY3D {
            srcMemoryType: CU_MEMORYTYPE_HOST,
            srcHost: whole.as_ptr().cast(),
            srcPitch: 16 * 4,
            srcHeight: 8,
            dstMemoryType: CU_MEMORYTYPE_ARRAY,
            dstArray: array,
            WidthInBytes: 16 * 4,
            Height: 8,
            Depth: 6,
            ..Default::default()
        }));
        check(cuMemcpy3D(&CUDA_MEMCPY3D {
            srcMemoryType: CU_MEMORYTYPE_ARRAY,
            srcArray: array,
            srcXInBytes: 4,
            srcY: 2,
            srcZ: 3,
            dstMemoryType: CU_MEMORYTYPE_HOST,
            dstHost: part.as_mut_ptr().cast(),
            dstPitch: 4 * 4,
            dstHeight: 3,
            WidthInBytes: 4 * 4,
            Height: 3,
            Depth: 2,
            ..Default::default()
        }));
        check(cuArrayDestroy(array));
    }
    assert_same(&part, &rows(4, 3 * 2, |x, row| ((row / 3 + 3) * 8 + row % 3 + 2) * 16 + x + 1));
}

/// Up from memory that the driver allocated, through a kernel, and down to registered memory.
pub fn pinned_async(gpu: &Gpu) {
    let (stream, device) = (gpu.stream(), gpu.upload(&[0.0; COUNT]));
    let mut pinned = null_mut();
    let mut result = vec![f32::NAN; COUNT];
    let registered = result.as_mut_ptr().cast();
    // SAFETY: both host buffers hold BYTES bytes, and are left alone until the stream is done.
    unsafe {
        check(cuMemAllocHost(&mut pinned, BYTES));
        pinned.cast::<f32>().copy_from(ramp(COUNT, 1.0, 0.0).as_ptr(), COUNT);
        check(cuMemHostRegister(registered, BYTES, 0));
        check(cuMemcpyHtoDAsync(device, pinned, BYTES, stream));
        gpu.scale(stream, device, 2.0, 1.0);
        check(cuMemcpyDtoHAsync(registered, device, BYTES, stream));
        check(cuStreamSynchronize(stream));
        check(cuMemHostUnregister(registered));
        check(cuMemFreeHost(pinned));
    }
    assert_same(&result, &ramp(COUNT, 2.0, 1.0));
}

/// One copy each way, of more bytes than an `int` can count.
pub fn over_2_gib(_: &Gpu) {
    const SIZE: usize = (2 << 30) + (1 << 20);
    // The last word of each MiB gets that MiB's number.
    let marks = || (1..=SIZE >> 20).map(|mib| ((mib << 17) - 1, mib as u64));
    let mut host = vec![0u64; SIZE / 8];
    let (mut device, mut allocated) = (0, 0);
    // SAFETY: both copies cover exactly `host`.
    unsafe {
        match cuMemAlloc(&mut device, SIZE) {
            CUDA_ERROR_OUT_OF_MEMORY => skip("needs more than 2 GiB of free device memory"),
            result => check(result),
        }
        check(cuMemGetAddressRange(null_mut(), &mut allocated, device));
        marks().for_each(|(word, mark)| host[word] = mark);
        check(cuMemcpyHtoD(device, host.as_ptr().cast(), SIZE));
        marks().for_each(|(word, _)| host[word] = 0);
        check(cuMemcpyDtoH(host.as_mut_ptr().cast(), device, SIZE));
    }
    assert_eq!(allocated, SIZE);
    marks().for_each(|(word, mark)| assert_eq!(host[word], mark));
}
