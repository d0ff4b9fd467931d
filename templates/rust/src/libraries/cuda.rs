//! Where the driver is, and how to tell it from NVIDIA's stub.

use std::ffi::c_int;
use std::mem;

use crate::runtime::{Attempts, Loaded, Version};

/// Never `libcuda.so`: only development packages have that name, and often for the stub.
const FILES: &[&str] = if cfg!(windows) {
    &["nvcuda.dll"]
} else {
    &["libcuda.so.1", "/usr/lib/wsl/lib/libcuda.so.1"]
};

/// `CUDA_ERROR_STUB_LIBRARY`, which is the stub's answer to every call.
const STUB_LIBRARY: u32 = 34;

pub(super) fn search() -> Result<Loaded, String> {
    Attempts::run("the CUDA driver", "CUBIND_LIBCUDA", identify, |attempts| {
        FILES.iter().find_map(|file| attempts.try_file(file.as_ref()))
    })
}

fn identify(library: &Loaded) -> Result<Version, String> {
    let mut number = 0;
    if let Some(address) = library.address("cuDriverGetVersion") {
        // SAFETY: every release declares the function so, and allows it before `cuInit`.
        let result = unsafe {
            let get_version: unsafe extern "C" fn(*mut c_int) -> u32 = mem::transmute(address);
            get_version(&mut number)
        };
        if result == STUB_LIBRARY {
            return Err("it is NVIDIA's stub, which is only for linking".into());
        }
    } else if library.address("cuInit").is_none() {
        return Err("it is not a CUDA driver: it has no cuInit".into());
    }
    Ok(Version::from_number(number.try_into().unwrap_or(0)))
}
