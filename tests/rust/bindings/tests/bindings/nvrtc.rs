//! NVRTC, and the places where it is looked for.

use std::ptr::{null, null_mut};

use cubind_sys::*;

use crate::support::*;

/// Installs fakes of these releases at these paths below a folder that `variable` names, and
/// expects the first to be the one that loads.
fn assert_found(variable: &'static str, files: &[(&str, u32)]) {
    let prepare = |machine: &mut Machine| {
        for (file, release) in files {
            machine.install(&format!("root/{file}"), "nvrtc.c", &format!("RELEASE={release}"));
        }
        machine.set(variable, machine.path("root"));
    };
    on_machine(prepare, || assert_eq!(load_nvrtc().unwrap().version().number(), files[0].1));
}

#[test]
fn found_in_a_toolkit() {
    assert_found("CUDA_HOME", &[("lib64/libnvrtc.so.11.2", 11080)]);
}

#[test]
fn found_in_a_conda_environment() {
    assert_found("CONDA_PREFIX", &[("targets/x86_64-linux/lib/libnvrtc.so.12", 12040)]);
}

#[test]
fn found_in_the_newest_wheel_of_a_virtual_environment() {
    let newer = "lib/python3.12/site-packages/nvidia/cu13/lib/libnvrtc.so.13";
    let older = "lib/python3.12/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12";
    assert_found("VIRTUAL_ENV", &[(newer, 13010), (older, 12060)]);
}

#[test]
fn found_on_the_library_path() {
    assert_found("LD_LIBRARY_PATH", &[("libnvrtc.so.13", 13030), ("libnvrtc.so.12", 12010)]);
}

#[test]
fn a_failed_search_lists_the_places() {
    on_machine(
        |machine| machine.set("CUDA_PATH", machine.path("toolkit")),
        || match load_nvrtc() {
            Ok(_) => println!("skipped: this machine has NVRTC"),
            Err(error) => assert_mentions(
                &error.to_string(),
                &["toolkit (no NVRTC", "libnvrtc.so.13 (", "libnvrtc.so.11.2 (", "CUBIND_LIBNVRTC"],
            ),
        },
    );
}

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
