//! Which symbol a name reaches. Most of the fake driver's symbols return a number of their own.

use std::ptr::{null, null_mut};

use cubind_sys::*;

use crate::support::*;

#[test]
fn each_module_calls_its_own_symbol() {
    // SAFETY: these symbols of the fake driver ignore their arguments.
    on_driver(13000, || unsafe {
        let (out, stream) = (null_mut(), null_mut());
        assert_eq!(cuMemAlloc(null_mut(), 1).0, 1002);
        assert_eq!(cuCtxCreate(out, null_mut(), 0, 0).0, 2004);
        assert_eq!(v13::cuCtxCreate(out, null_mut(), 0, 0).0, 2004);
        assert_eq!(v12::cuCtxCreate(out, 0, 0).0, 2002);
        assert_eq!(v11::per_thread::cuCtxCreate_v4(out, null_mut(), 0, 0).0, 2004);
        assert_eq!(cuMemcpyHtoD(0, null(), 0).0, 4002);
        assert_eq!(per_thread::cuMemcpyHtoD(0, null(), 0).0, 4012);
        assert_eq!(v11::per_thread::cuMemcpyHtoD_v2(0, null(), 0).0, 4012);
        assert_eq!(v12::cuMemPrefetchAsync(0, 0, 0, stream).0, 5001);
        assert_eq!(v12::per_thread::cuMemPrefetchAsync(0, 0, 0, stream).0, 5011);
        assert_eq!(
            v13::per_thread::cuMemPrefetchAsync(0, 0, Default::default(), 0, stream).0,
            5012
        );
        assert_eq!(cuGraphAddNode_v1(null_mut(), null_mut(), null(), 0, null_mut()).0, 6001);
    });
}

#[test]
fn the_other_headers_reach_the_driver() {
    // SAFETY: these symbols of the fake driver ignore their arguments.
    on_driver(13000, || unsafe {
        assert_eq!(cuProfilerStart().0, 8001);
        assert_eq!(cuGraphicsGLRegisterBuffer(null_mut(), 0, 0).0, 8002);
        assert_eq!(v11::cuEGLStreamConsumerConnect(null_mut(), null_mut()).0, 8003);
        assert_eq!(per_thread::cuVDPAUGetDevice(null_mut(), 0, None).0, 8004);
    });
}

#[test]
fn a_missing_symbol_fails_alone_and_never_falls_back() {
    // SAFETY: these symbols of the fake driver are missing or ignore their arguments.
    on_driver(12020, || unsafe {
        for _ in 0..2 {
            assert_eq!(cuCtxCreate(null_mut(), null_mut(), 0, 0), CUresult(36));
            assert_eq!(per_thread::cuStreamSynchronize(null_mut()), CUresult(36));
            assert_eq!(cuEventElapsedTime_v2(null_mut(), null_mut(), null_mut()), CUresult(36));
            assert_eq!(v12::cuCtxCreate(null_mut(), 0, 0).0, 2002);
        }
    });
}

fn assert_event_timing_calls(symbol: &str, number: u32) {
    for time in [cuEventElapsedTime, per_thread::cuEventElapsedTime] {
        // SAFETY: the fake driver ignores the arguments.
        assert_eq!(unsafe { time(null_mut(), null_mut(), null_mut()) }.0, number);
    }
    let driver = load().unwrap();
    assert!(driver.has("cuEventElapsedTime"));
    assert_eq!(driver.symbol("cuEventElapsedTime").unwrap().name(), symbol);
}

#[test]
fn a_fallback_serves_an_old_driver() {
    on_driver(12020, || assert_event_timing_calls("cuEventElapsedTime", 3001));
}

#[test]
fn a_fallback_is_not_used_on_a_new_driver() {
    on_driver(13000, || assert_event_timing_calls("cuEventElapsedTime_v2", 3002));
}

#[test]
fn has_takes_names_as_its_module_does() {
    on_driver(12020, || {
        let [root, old] = [load(), v12::load()].map(Result::unwrap);
        assert!(!root.has("cuCtxCreate") && old.has("cuCtxCreate") && root.has("cuCtxCreate_v2"));
        assert!(!root.has("cuGraphAddNode") && root.has("cuGraphAddNode_v1"));
        assert!(root.has("cuMemcpyHtoD_v2_ptds") && !root.has("cuEventElapsedTime_v2"));
        assert!(root.has("cuStreamSynchronize"));
        assert!(!per_thread::load().unwrap().has("cuStreamSynchronize"));
        assert!(v12::per_thread::load().unwrap().has("cuMemPrefetchAsync"));
        for unknown in ["", "malloc", "cuInit\0", "cuinit", "cuMemAlloc_v1", "nvrtcVersion"] {
            assert!(!root.has(unknown), "{unknown:?}");
        }
    });
}

#[test]
fn the_symbol_and_release_of_a_missing_call_can_be_learned() {
    on_driver(12020, || {
        let needs =
            |driver: Result<Library, _>, name| driver.unwrap().symbol(name).unwrap().to_string();
        assert_eq!(needs(load(), "cuCtxCreate"), "cuCtxCreate_v4 (since CUDA 12.5)");
        assert_eq!(needs(v11::load(), "cuCtxCreate"), "cuCtxCreate_v2 (since CUDA 3.2)");
        assert_eq!(
            needs(per_thread::load(), "cuMemcpyHtoD"),
            "cuMemcpyHtoD_v2_ptds (since CUDA 7.0)"
        );
    });
}

#[test]
fn null_and_any_flags_reach_the_driver_unchanged() {
    // SAFETY: the fake driver only compares the context, and returns the flags.
    on_driver(13000, || unsafe {
        assert_eq!(cuCtxSetCurrent(null_mut()), CUDA_SUCCESS);
        assert_eq!(cuInit(0).0, 0);
        assert_eq!(cuInit((CU_CTX_SCHED_YIELD | CU_CTX_MAP_HOST).into()).0, 10);
        assert_eq!(cuInit(u32::MAX).0, u32::MAX);
    });
}

#[test]
fn per_thread_lookup_adds_its_flag_unless_the_caller_chose() {
    on_driver(13000, || {
        let flags_seen = |lookup: unsafe fn(_, _, _, _, _) -> CUresult, flags: u64| {
            let mut seen = null_mut();
            // SAFETY: the fake driver writes the flags to the second argument and uses no other.
            unsafe { lookup(null(), std::ptr::from_mut(&mut seen), 0, flags, null_mut()) }
                .ok()
                .unwrap();
            seen as usize
        };
        assert_eq!([0, 1, 2].map(|flags| flags_seen(cuGetProcAddress, flags)), [0, 1, 2]);
        assert_eq!(
            [0, 1, 2].map(|flags| flags_seen(per_thread::cuGetProcAddress, flags)),
            [2, 1, 2]
        );
    });
}
