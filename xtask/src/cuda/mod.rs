//! NVIDIA's headers and libraries, and stand-ins for them, for the chores and suites.

mod libraries;
mod prototypes;
mod recorder;
mod releases;

pub use libraries::{exports, nvrtc, real_driver, stub, windows_import_library};
pub use prototypes::{Prototype, prototypes};
pub use recorder::{ALL_SYMBOLS, Recorder, legacy_twin};
pub use releases::{Release, inputs, majors, manifest, newest, releases};
