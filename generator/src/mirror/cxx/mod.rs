//! Reads a user's CUDA C++ header into a model that has only types and constants.
//!
//! bindgen can neither instantiate a template nor place a type that it skipped, so this walks
//! libclang's cursors itself.

#![expect(non_upper_case_globals, reason = "libclang's names are matched on")]

mod directives;
mod environment;
mod faults;
mod methods;
mod outline;
mod questions;
mod reader;
mod remedies;
mod syntax;
mod text;

use std::collections::BTreeMap;
use std::path::PathBuf;

use environment::{Environment, Remedies};
use questions::Questions;

use crate::clang::Clang;
use crate::error::{Location, Problem, Result};
use crate::fetch::HeaderSet;
use crate::model::Api;

/// The twin of every pointer, which the host must not follow. The driver's API has it too.
pub const DEVICE_POINTER: &str = "CUdeviceptr";

/// A template can point to ever new instances of itself. Real headers need two or three parses.
const MOST_PARSES: usize = 12;

/// A header, and how to compile it.
#[derive(Clone, Debug)]
pub struct Request {
    pub header: PathBuf,
    pub include_dirs: Vec<PathBuf>,
    /// Searched after those. What they declare is mirrored only where it is needed.
    pub library_dirs: Vec<PathBuf>,
    /// As `-D` takes them: `NAME`, `NAME=VALUE` or `NAME(x)=VALUE`.
    pub defines: Vec<String>,
    /// NVIDIA's headers, for the vector types and the types of its APIs.
    pub cuda: HeaderSet,
}

/// One of the ways in which a CUDA header is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// For the device, on Linux.
    Device,
    /// For the host, on Linux.
    Host,
    /// For the device, on Windows.
    Windows,
}

#[derive(Clone, Debug)]
pub struct Reading {
    /// Only to be trusted if there are no errors.
    pub api: Api,
    /// By the names of the model's types.
    pub declared: BTreeMap<String, Declared>,
    /// What has no twin, and why.
    pub skipped: Vec<Problem>,
    pub warnings: Vec<Problem>,
    pub errors: Vec<Problem>,
}

/// Where a twin comes from.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    /// The type, as C++ outside any namespace writes it.
    pub spelling: String,
    /// Set if it is in one of the user's own headers.
    pub location: Option<Location>,
    pub is_nvidias: bool,
    /// How NVRTC lays it out otherwise than nvcc, if it does.
    pub nvrtc_difference: Option<String>,
}

/// Reads one header, in as many passes as are wanted.
pub struct Session<'a> {
    request: &'a Request,
    environment: Environment<'a>,
    remedies: Remedies,
    /// Later passes mostly ask the same, and so need only one parse.
    questions: Questions,
}

impl<'a> Session<'a> {
    pub fn new(clang: &'a Clang, request: &'a Request) -> Result<Self> {
        let environment = Environment::new(clang, request)?;
        let remedies = remedies::find(&environment)?;
        Ok(Self { request, environment, remedies, questions: Questions::default() })
    }

    pub fn read(&mut self, pass: Pass) -> Result<Reading> {
        let mut parses = 0;
        loop {
            let asked = self.questions.count();
            let unit = self.environment.parse(pass, &self.remedies, &self.questions.source())?;
            let mut reading =
                reader::read(&unit, &self.environment, self.request, &mut self.questions);
            if asked == 0 {
                reading.errors.extend(self.environment.unclosed(&unit));
            }
            parses += 1;
            let is_hopeless = pass == Pass::Device && !reading.errors.is_empty();
            if self.questions.count() == asked || is_hopeless || parses == MOST_PARSES {
                return Ok(reading);
            }
        }
    }
}
