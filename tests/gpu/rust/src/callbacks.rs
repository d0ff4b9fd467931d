//! Host code that the driver calls.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::Mutex;

use cubind_sys::*;

use crate::gpu::{COUNT, Gpu, assert_same, check, param, ramp};
use crate::graphs::{capture, replay};

/// Notes, at each call, the first float of a device buffer as the stream last copied it.
struct Observer {
    copy: *mut c_void,
    seen: Mutex<Vec<f32>>,
    status: Mutex<Option<(CUstream, CUresult)>>,
}

impl Observer {
    fn new() -> Self {
        let mut copy = null_mut();
        // SAFETY: the pointer is to a live local.
        check(unsafe { cuMemAllocHost(&mut copy, 4) });
        Self { copy, seen: Mutex::default(), status: Mutex::default() }
    }

    /// Enqueues a kernel that adds one to `data`, and a copy of the result.
    fn count_up(&self, gpu: &Gpu, stream: CUstream, data: CUdeviceptr) {
        gpu.scale(stream, data, 1.0, 1.0);
        // SAFETY: `copy` has four bytes, and is never freed.
        check(unsafe { cuMemcpyDtoHAsync(self.copy, data, 4, stream) });
    }
}

unsafe extern "C" fn observe(observer: *mut c_void) {
    // SAFETY: each scenario passes an `Observer`, and waits for the stream before dropping it.
    unsafe {
        let observer = &*observer.cast::<Observer>();
        observer.seen.lock().unwrap().push(observer.copy.cast::<f32>().read());
    }
}

unsafe extern "C" fn observe_with_status(stream: CUstream, status: CUresult, data: *mut c_void) {
    // SAFETY: as in `observe`.
    unsafe {
        *(*data.cast::<Observer>()).status.lock().unwrap() = Some((stream, status));
        observe(data);
    }
}

pub fn in_stream_order(gpu: &Gpu) {
    let (stream, data, observer) = (gpu.stream(), gpu.upload(&[0.0; COUNT]), Observer::new());
    // SAFETY: the observer outlives the stream's work.
    unsafe {
        observer.count_up(gpu, stream, data);
        check(cuLaunchHostFunc(stream, Some(observe), param(&observer)));
        observer.count_up(gpu, stream, data);
        check(cuStreamAddCallback(stream, Some(observe_with_status), param(&observer), 0));
        check(cuStreamSynchronize(stream));
    }
    assert_same(&observer.seen.lock().unwrap(), &[1.0, 2.0]);
    assert_eq!(*observer.status.lock().unwrap(), Some((stream, CUDA_SUCCESS)));
}

pub fn in_a_graph(gpu: &Gpu) {
    let (stream, data, observer) = (gpu.stream(), gpu.upload(&[0.0; COUNT]), Observer::new());
    let graph = capture(stream, || {
        observer.count_up(gpu, stream, data);
        // SAFETY: the observer outlives the graph.
        check(unsafe { cuLaunchHostFunc(stream, Some(observe), param(&observer)) });
    });
    replay(graph, stream, 1000);
    assert_same(&observer.seen.lock().unwrap(), &ramp(1000, 1.0, 1.0));
}
