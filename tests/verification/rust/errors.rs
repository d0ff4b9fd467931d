/// Prints the name of each result code that the crate knows, as `cuGetErrorName` gives it when there
/// is no driver. This is pasted into the generated program.
fn errors() {
    use cubind_sys::{CUDA_SUCCESS, CUresult, cuGetErrorName};

    for code in 0..10_000 {
        let mut name = std::ptr::null();
        // SAFETY: `name` may be written, and on success points to a string.
        unsafe {
            if cuGetErrorName(CUresult(code), &mut name) == CUDA_SUCCESS {
                println!("{code} {}", std::ffi::CStr::from_ptr(name).to_string_lossy());
            }
        }
    }
}
