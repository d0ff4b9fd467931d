//! Adds two vectors on the first GPU, and checks the result.

use std::error::Error;
use std::ffi::{CStr, c_void};
use std::mem::size_of_val;
use std::process::ExitCode;
use std::ptr::{addr_of_mut, null_mut};

use cubind_sys::*;

/// The driver reads PTX as a C string.
const PTX: &str = concat!(include_str!("add.ptx"), "\0");
const COUNT: u32 = 1_000_000;
const BLOCK_SIZE: u32 = 256;

fn main() -> ExitCode {
    match run() {
        Ok(gpu) => {
            println!("added {COUNT} pairs of floats on {gpu}, and every sum is right");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<String, Box<dyn Error>> {
    // Any call would load the driver, but this tells why it cannot.
    let driver = load()?;
    let gpu = use_first_gpu().map_err(|code| {
        format!("the CUDA {} driver has no usable GPU: {code}", driver.version())
    })?;

    let a: Vec<f32> = (0..COUNT).map(|i| i as f32).collect();
    let b: Vec<f32> = a.iter().map(|x| 0.5 * x + 1.0).collect();
    let sums = add(&a, &b).map_err(|code| format!("the addition failed on {gpu}: {code}"))?;
    match (0..sums.len()).find(|&i| sums[i] != a[i] + b[i]) {
        Some(i) => Err(format!("{} + {} gave {} on {gpu}", a[i], b[i], sums[i]).into()),
        None => Ok(gpu),
    }
}

/// Makes the GPU's primary context current, and returns the GPU's name.
fn use_first_gpu() -> Result<String, CUresult> {
    let (mut device, mut context, mut name) = (0, null_mut(), [0; 256]);
    // SAFETY: each pointer is to a local of the right size, and the driver terminates the name.
    unsafe {
        cuInit(0).ok()?;
        cuDeviceGet(&mut device, 0).ok()?;
        cuDevicePrimaryCtxRetain(&mut context, device).ok()?;
        cuCtxSetCurrent(context).ok()?;
        cuDeviceGetName(name.as_mut_ptr(), name.len() as i32, device).ok()?;
        Ok(CStr::from_ptr(name.as_ptr()).to_string_lossy().into_owned())
    }
}

fn add(a: &[f32], b: &[f32]) -> Result<Vec<f32>, CUresult> {
    assert_eq!(a.len(), b.len());
    let mut sums = vec![0.0; a.len()];
    let (bytes, mut count) = (size_of_val(a), a.len() as u32);
    let (mut module, mut kernel) = (null_mut(), null_mut());
    let mut buffers: [CUdeviceptr; 3] = [0; 3];
    // SAFETY: all six buffers are `bytes` long, and `arguments` matches the kernel's parameters.
    unsafe {
        cuModuleLoadData(&mut module, PTX.as_ptr().cast()).ok()?;
        cuModuleGetFunction(&mut kernel, module, c"add".as_ptr()).ok()?;
        for buffer in &mut buffers {
            cuMemAlloc(buffer, bytes).ok()?;
        }
        cuMemcpyHtoD(buffers[0], a.as_ptr().cast(), bytes).ok()?;
        cuMemcpyHtoD(buffers[1], b.as_ptr().cast(), bytes).ok()?;

        let blocks = count.div_ceil(BLOCK_SIZE);
        let mut arguments: [*mut c_void; 4] = [
            addr_of_mut!(buffers[0]).cast(),
            addr_of_mut!(buffers[1]).cast(),
            addr_of_mut!(buffers[2]).cast(),
            addr_of_mut!(count).cast(),
        ];
        let (stream, arguments, extra) = (CU_STREAM_LEGACY, arguments.as_mut_ptr(), null_mut());
        cuLaunchKernel(kernel, blocks, 1, 1, BLOCK_SIZE, 1, 1, 0, stream, arguments, extra).ok()?;

        // This copy waits for the kernel.
        cuMemcpyDtoH(sums.as_mut_ptr().cast(), buffers[2], bytes).ok()?;
        for buffer in buffers {
            cuMemFree(buffer).ok()?;
        }
        cuModuleUnload(module).ok()?;
    }
    Ok(sums)
}
