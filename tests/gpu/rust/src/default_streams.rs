//! Two threads use the null stream. Under the legacy names the second waits for the first, and
//! under the per-thread names it does not.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::thread;
use std::time::{Duration, Instant};

use cubind_sys::*;

use crate::gpu::{Gpu, check, param};

type Pointers = *mut *mut c_void;
type Launch = unsafe fn(
    CUfunction,
    u32,
    u32,
    u32,
    u32,
    u32,
    u32,
    u32,
    CUstream,
    Pointers,
    Pointers,
) -> CUresult;
type Record = unsafe fn(CUevent, CUstream) -> CUresult;

/// A kernel that runs until the host lets it go.
pub struct Gate {
    kernel: CUfunction,
    word: *mut u32,
    on_device: CUdeviceptr,
}

impl Gate {
    pub fn new(gpu: &Gpu) -> Self {
        let (mut word, mut on_device) = (null_mut(), 0);
        // SAFETY: the word is written only once it is allocated.
        unsafe {
            check(cuMemHostAlloc(&mut word, 4, CU_MEMHOSTALLOC_DEVICEMAP as _));
            word.cast::<u32>().write(0);
            check(cuMemHostGetDevicePointer(&mut on_device, word, 0));
        }
        Self { kernel: gpu.kernel(c"wait_at"), word: word.cast(), on_device }
    }

    pub fn hold_up(&self, stream: CUstream, launch: Launch) {
        let mut params = [param(&self.on_device)];
        // SAFETY: the kernel takes one address.
        check(unsafe {
            launch(self.kernel, 1, 1, 1, 1, 1, 1, 0, stream, params.as_mut_ptr(), null_mut())
        });
    }

    pub fn open(&self) {
        // SAFETY: the word is never freed.
        unsafe { self.word.write_volatile(1) }
    }
}

pub fn legacy(gpu: &Gpu) {
    assert!(!second_thread_overtakes(gpu, cuLaunchKernel, cuEventRecord));
}

pub fn per_thread(gpu: &Gpu) {
    assert!(second_thread_overtakes(gpu, per_thread::cuLaunchKernel, per_thread::cuEventRecord));
}

fn second_thread_overtakes(gpu: &Gpu, launch: Launch, record: Record) -> bool {
    let (gate, device) = (Gate::new(gpu), gpu.device);
    let mut behind_gate = null_mut();
    // SAFETY: the pointers are to live locals.
    unsafe {
        check(cuEventCreate(&mut behind_gate, 0));
        gate.hold_up(null_mut(), launch);
        check(record(behind_gate, null_mut()));
        let overtook = thread::spawn(move || null_stream_advances(device, record)).join().unwrap();
        assert_eq!(cuEventQuery(behind_gate), CUDA_ERROR_NOT_READY, "the gate did not hold");
        gate.open();
        check(cuEventSynchronize(behind_gate));
        overtook
    }
}

fn null_stream_advances(device: CUdevice, record: Record) -> bool {
    let (mut context, mut event) = (null_mut(), null_mut());
    // SAFETY: the pointers are to live locals.
    unsafe {
        check(cuDevicePrimaryCtxRetain(&mut context, device));
        check(cuCtxSetCurrent(context));
        check(cuEventCreate(&mut event, 0));
        check(record(event, null_mut()));
        let deadline = Instant::now() + Duration::from_secs(1);
        while cuEventQuery(event) == CUDA_ERROR_NOT_READY && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
        match cuEventQuery(event) {
            CUDA_ERROR_NOT_READY => return false,
            result => check(result),
        }
    }
    true
}
