//! Virtual memory and pools.

use std::ptr::null_mut;

use cubind_sys::*;

use crate::gpu::{COUNT, Gpu, assert_same, check, ramp, skip};

/// Maps one allocation twice, writes through one address and reads through the other.
pub fn virtual_memory(gpu: &Gpu) {
    if gpu.attribute(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) == 0 {
        skip("the device has no virtual memory management");
    }
    let properties = CUmemAllocationProp {
        type_: CU_MEM_ALLOCATION_TYPE_PINNED,
        location: gpu.location(),
        ..Default::default()
    };
    let access =
        CUmemAccessDesc { location: gpu.location(), flags: CU_MEM_ACCESS_FLAGS_PROT_READWRITE };
    let (mut size, mut allocation, mut first) = (0, 0, 0);
    // SAFETY: the pointers are to live locals.
    unsafe {
        let smallest = CU_MEM_ALLOC_GRANULARITY_MINIMUM;
        check(cuMemGetAllocationGranularity(&mut size, &properties, smallest));
        check(cuMemCreate(&mut allocation, size, &properties, 0));
        check(cuMemAddressReserve(&mut first, 2 * size, 0, 0, 0));
        let second = first + size as CUdeviceptr;
        check(cuMemMap(first, size, 0, allocation, 0));
        check(cuMemMap(second, size, 0, allocation, 0));
        check(cuMemSetAccess(first, 2 * size, &access, 1));

        check(cuMemsetD32(first, 2f32.to_bits(), COUNT));
        gpu.scale(null_mut(), first, 4.0, 1.0);
        assert_same(&gpu.download(second, COUNT), &ramp(COUNT, 0.0, 9.0));

        check(cuMemUnmap(first, size));
        check(cuMemUnmap(second, size));
        check(cuMemRelease(allocation));
        check(cuMemAddressFree(first, 2 * size));
    }
}

pub fn pool(gpu: &Gpu) {
    if gpu.attribute(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) == 0 {
        skip("the device has no memory pools");
    }
    let properties = CUmemPoolProps {
        allocType: CU_MEM_ALLOCATION_TYPE_PINNED,
        location: gpu.location(),
        ..Default::default()
    };
    let (stream, mut pool, mut data) = (gpu.stream(), null_mut(), 0);
    // SAFETY: the pointers are to live locals, and the attribute's value has 64 bits.
    unsafe {
        check(cuMemPoolCreate(&mut pool, &properties));
        let in_use = || {
            let mut bytes = u64::MAX;
            let value = (&raw mut bytes).cast();
            check(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, value));
            bytes
        };
        check(cuMemAllocFromPoolAsync(&mut data, COUNT * 4, pool, stream));
        check(cuMemsetD32Async(data, 3f32.to_bits(), COUNT, stream));
        gpu.scale(stream, data, 4.0, 1.0);
        assert_same(&gpu.download(data, COUNT), &ramp(COUNT, 0.0, 13.0));
        assert!(in_use() >= COUNT as u64 * 4);

        check(cuMemFreeAsync(data, stream));
        check(cuStreamSynchronize(stream));
        assert_eq!(in_use(), 0);
        check(cuMemPoolDestroy(pool));
    }
}
