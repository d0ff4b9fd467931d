//! Runs a kernel that appends records to a log, and decodes them through the twins of `log.cuh`.

#[rustfmt::skip]
mod twins;

use std::error::Error;
use std::ffi::{CString, c_void};
use std::mem::size_of;
use std::process::ExitCode;
use std::ptr::{addr_of_mut, null, null_mut};

use cubind_sys::*;
use twins::devlog::{CollisionRecord, Header, Kind, Log, SummaryRecord};

const SOURCE: [&str; 2] = [include_str!("../log.cuh"), include_str!("../simulate.cu")];
const THREADS: u32 = 256;
const CAPACITY: u32 = 1 << 16;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match simulate().and_then(|log| decode(&log)) {
        Ok((collisions, summaries)) => {
            println!(
                "decoded {collisions} collisions and {summaries} summaries, and all are right"
            );
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

/// Checks each record against what its thread wrote, and counts both kinds.
fn decode(mut log: &[u8]) -> Outcome<(u32, u32)> {
    let (mut collisions, mut summaries) = (0, 0);
    while !log.is_empty() {
        // SAFETY: each record starts with a header, whose kind tells what the record is.
        let header: Header = unsafe { read(log) };
        let (t, x) = (i32::from(header.thread), f32::from(header.thread));
        let is_right = match header.kind {
            Kind::Collision => {
                collisions += 1;
                // SAFETY: as above.
                let hit = unsafe { read::<CollisionRecord>(log) }.payload;
                (hit.position.z, hit.impulse.x, hit.impulse.w) == (x + 2.0, -x, x * x)
                    && (hit.first() as i32, hit.depth(), hit.elastic() as i32)
                        == (1000 * t, -t, t % 2)
            }
            Kind::Summary => {
                summaries += 1;
                // SAFETY: as above.
                let summary = unsafe { read::<SummaryRecord>(log) }.payload;
                (summary.converged, summary.energy.y, summary.steps)
                    == (t % 8 == 0, -1.5 * f64::from(t), i64::from(t) << 33)
            }
            _ => false,
        };
        if !is_right {
            return Err(format!("the record with {header:?} is wrong").into());
        }
        log = &log[header.length as usize..];
    }
    if (collisions, summaries) != (THREADS, THREADS / 4) {
        return Err(format!("found only {collisions} collisions and {summaries} summaries").into());
    }
    Ok((collisions, summaries))
}

/// # Safety
/// The bytes must start with a `T`.
unsafe fn read<T: Copy>(bytes: &[u8]) -> T {
    bytes[..size_of::<T>()].as_ptr().cast::<T>().read_unaligned()
}

/// Runs the kernel on the first GPU, and returns the used part of its log.
fn simulate() -> Outcome<Vec<u8>> {
    load()?;
    let (mut device, mut context, mut module, mut kernel) = (0, null_mut(), null_mut(), null_mut());
    let mut log = Log { capacity: CAPACITY, ..Default::default() };
    let (mut bytes, mut used) = (vec![0; CAPACITY as usize], 0u32);
    // SAFETY: each pointer is to a local of the right size, and the kernel takes one `Log`.
    unsafe {
        cuInit(0).ok().map_err(|code| format!("there is no usable GPU: {code}"))?;
        cuDeviceGet(&mut device, 0).ok()?;
        cuDevicePrimaryCtxRetain(&mut context, device).ok()?;
        cuCtxSetCurrent(context).ok()?;
        cuModuleLoadData(&mut module, compile()?.as_ptr().cast()).ok()?;
        cuModuleGetFunction(&mut kernel, module, c"simulate".as_ptr()).ok()?;

        cuMemAlloc(&mut log.bytes, bytes.len()).ok()?;
        cuMemAlloc(&mut log.used, size_of::<u32>()).ok()?;
        cuMemsetD32(log.used, 0, 1).ok()?;
        let mut arguments: [*mut c_void; 1] = [addr_of_mut!(log).cast()];
        let (stream, arguments) = (CU_STREAM_LEGACY, arguments.as_mut_ptr());
        cuLaunchKernel(kernel, 1, 1, 1, THREADS, 1, 1, 0, stream, arguments, null_mut()).ok()?;
        cuMemcpyDtoH(bytes.as_mut_ptr().cast(), log.bytes, bytes.len()).ok()?;
        cuMemcpyDtoH(addr_of_mut!(used).cast(), log.used, size_of::<u32>()).ok()?;
    }
    bytes.truncate(used as usize);
    Ok(bytes)
}

/// The kernel's PTX, with a zero at its end.
fn compile() -> Outcome<Vec<u8>> {
    load_nvrtc()?;
    let source = CString::new(SOURCE.concat())?;
    let (mut program, mut size) = (null_mut(), 0);
    // SAFETY: the source is terminated, and the buffer has the size that NVRTC asks for.
    unsafe {
        nvrtcCreateProgram(&mut program, source.as_ptr(), null(), 0, null(), null()).ok()?;
        nvrtcCompileProgram(program, 0, null()).ok()?;
        nvrtcGetPTXSize(program, &mut size).ok()?;
        let mut ptx = vec![0u8; size];
        nvrtcGetPTX(program, ptx.as_mut_ptr().cast()).ok()?;
        nvrtcDestroyProgram(&mut program).ok()?;
        Ok(ptx)
    }
}
