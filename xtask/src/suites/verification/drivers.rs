//! The recording drivers that the probes call.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Context, Result};

use super::expected;
use super::shared;
use crate::cuda::{self, Recorder};

/// What nearly every call returns, so that a result that the bindings made up stands out.
const RESULT: u32 = 0x1234;

pub const NO_STUB: &str = "NVIDIA's stub is not installed; see docs/verification.md";

/// One library serves as both the driver and NVRTC.
pub struct Driver {
    pub file: PathBuf,
    pub exports: BTreeSet<String>,
}

/// Has every symbol.
pub fn complete() -> Result<&'static Driver> {
    static DRIVER: LazyLock<Result<Driver>> =
        LazyLock::new(|| Driver::build("complete", Recorder::default()));
    shared(&DRIVER)
}

/// Has the exports of NVIDIA's stub, and of the oldest release's NVRTC.
pub fn old() -> Result<&'static Driver> {
    static DRIVER: LazyLock<Result<Driver>> = LazyLock::new(|| {
        let expected = expected::get()?;
        let mut exports = cuda::exports(&cuda::stub().context(NO_STUB)?)?;
        let oldest = expected.releases[0].functions.iter();
        let of_nvrtc =
            oldest.filter(|(_, function)| expected.library(&function.header).name == "nvrtc");
        exports.extend(of_nvrtc.map(|(symbol, _)| symbol.clone()));
        Driver::build("old", Recorder::default().only(exports))
    });
    shared(&DRIVER)
}

/// What the drivers return from a function with a result code.
pub fn result_of(symbol: &str) -> u32 {
    if symbol == "nvrtcVersion" { 0 } else { RESULT }
}

impl Driver {
    fn build(name: &str, recorder: Recorder) -> Result<Self> {
        let file = recorder.behaviour("tests/verification/recorder/nvrtc.c").build(name)?;
        Ok(Self { exports: cuda::exports(&file)?, file })
    }

    /// Makes a probe load this driver, and the driver log to the probe's output.
    pub fn environment(&self) -> [(&'static str, String); 4] {
        [
            ("CUBIND_LIBCUDA", self.file.display().to_string()),
            ("CUBIND_LIBNVRTC", self.file.display().to_string()),
            ("RECORDER_LOG", "-".into()),
            ("RECORDER_RESULT", RESULT.to_string()),
        ]
    }
}
