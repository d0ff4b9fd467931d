//! NVRTC. The suite `search` tests where it is looked for.

use std::ptr::{null, null_mut};

use cubind_sys::*;

use crate::support::*;

#[test]
fn calls_fail_and_errors_have_names_with_no_library() {
    // SAFETY: no call reaches a library, and the texts are the crate's own.
    without_libraries(|| unsafe {
        let result = nvrtcVersion(null_mut(), null_mut());
        assert_eq!(result.ok(), Err(NVRTC_ERROR_INTERNAL_ERROR));
        assert_eq!(text(nvrtcGetErrorString(result)), "NVRTC_ERROR_INTERNAL_ERROR");
        assert_eq!(text(nvrtcGetErrorString(nvrtcResult(54321))), "unknown result code");
    });
}

/// The PTX, or the compiler's log.
fn compile(source: &std::ffi::CStr) -> Result<String, String> {
    let (mut program, mut size) = (null_mut(), 0);
    // SAFETY: the strings are terminated, and the buffer has the size that NVRTC asked for.
    unsafe {
        nvrtcCreateProgram(&mut program, source.as_ptr(), null(), 0, null(), null()).ok().unwrap();
        let compiled = nvrtcCompileProgram(program, 0, null()).ok().is_ok();
        let get_size = if compiled { nvrtcGetPTXSize } else { nvrtcGetProgramLogSize };
        let get_text = if compiled { nvrtcGetPTX } else { nvrtcGetProgramLog };
        get_size(program, &mut size).ok().unwrap();
        let mut buffer = vec![0; size];
        get_text(program, buffer.as_mut_ptr()).ok().unwrap();
        nvrtcDestroyProgram(&mut program).ok().unwrap();
        if compiled { Ok(text(buffer.as_ptr())) } else { Err(text(buffer.as_ptr())) }
    }
}

#[test]
#[ignore = "needs NVIDIA's NVRTC in CUBIND_TEST_NVRTC"]
fn nvidia_nvrtc_compiles_a_kernel() {
    let prepare =
        |machine: &mut Machine| machine.set("CUBIND_LIBNVRTC", provided("CUBIND_TEST_NVRTC"));
    on_machine(prepare, || {
        let nvrtc = load_nvrtc().unwrap();
        assert!(nvrtc.has("nvrtcCompileProgram") && !nvrtc.has("cuInit"));
        let ptx = compile(cr#"extern "C" __global__ void root(float *x) { *x = sqrtf(*x); }"#);
        assert_mentions(&ptx.unwrap(), &[".entry root(", "sqrt.rn.f32"]);
        assert_mentions(
            &compile(c"__global__ void f() { nonsense(); }").unwrap_err(),
            &["nonsense"],
        );
    });
}
