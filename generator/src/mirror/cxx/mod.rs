//! Reads a user's CUDA C++ header into a model of its types, constants and kernels.
//!
//! bindgen can neither instantiate a template nor place a type that it skipped, so this walks
//! libclang's cursors itself.

#![expect(non_upper_case_globals, reason = "libclang's names are matched on")]

mod directives;
mod environment;
mod faults;
mod instances;
mod methods;
mod outline;
mod questions;
mod reader;
mod remedies;
mod syntax;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use environment::{Environment, Remedies};
use questions::Questions;

use super::Source;
use crate::clang::{Clang, Unit};
use crate::error::{Location, Problem, Result};
use crate::fetch::HeaderSet;
use crate::model::{Api, Kernels};

/// The twin of every pointer, which the host must not follow. The driver's API has it too.
pub const DEVICE_POINTER: &str = "CUdeviceptr";

/// A template can point to ever new instances of itself. Most headers need two or three parses, and
/// each level of bases that are templates takes one more. Eigen's types need eleven.
const MOST_PARSES: usize = 16;

#[derive(Clone, Debug)]
pub struct Request {
    pub source: Source,
    /// NVIDIA's headers, for the vector types and the types of its APIs.
    pub cuda: HeaderSet,
}

/// One of the ways in which a CUDA header is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass<'a> {
    /// For the device, on Linux.
    Device,
    /// For the host, on Linux.
    Host,
    /// For the device, on Windows.
    Windows,
    /// The same, for the symbols of its kernels.
    WindowsSymbols,
    /// For the device, with one more macro.
    Defining(&'a str),
}

#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// Only to be trusted if there are no errors.
    pub api: Api,
    /// By the names of the model's types.
    pub declared: BTreeMap<String, Declared>,
    /// What has no twin, and why.
    pub skipped: Vec<Problem>,
    pub warnings: Vec<Problem>,
    pub errors: Vec<Problem>,
    pub kernels: Kernels,
    /// With the templates, and whether or not they were read.
    pub kernel_count: usize,
    /// The names of what is of no kind that has twins.
    pub left_out: Vec<String>,
    /// The patterns and instantiations that it answers to.
    pub found: BTreeSet<String>,
    /// Other people's, which may define any macro, each with its warning.
    pub missing_headers: Vec<(String, Problem)>,
    /// The macros that the user's files test and nothing has defined.
    pub switches: Vec<String>,
    /// Whether the passes for Windows and the host could find anything.
    pub layouts_may_differ: bool,
    pub symbols_may_differ: bool,
    has_kernel_templates: bool,
    is_over_a_limit: bool,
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
    /// Reads the header for the device.
    pub fn start(clang: &'a Clang, request: &'a Request) -> Result<(Self, Reading)> {
        let environment = Environment::new(clang, request)?;
        let mut session = Self {
            request,
            environment,
            remedies: Remedies::default(),
            questions: Questions::default(),
        };
        let parse = |it: &Self| it.environment.parse(Pass::Device, &it.remedies, "");
        let mut unit = parse(&session)?;
        // A large library is slow to parse and always has complaints, which mostly cost nothing.
        let places = Vec::from_iter(unit.complaints().into_iter().filter_map(|it| it.place));
        if places.iter().all(|at| !session.environment.is_own(&at.location.file)) {
            let reading = session.read_from(Pass::Device, unit)?;
            if places.is_empty()
                || reading.is_over_a_limit
                || reading.skipped.is_empty() && reading.errors.is_empty()
            {
                return Ok((session, reading));
            }
            session.questions = Questions::default();
            unit = parse(&session)?;
        }
        (session.remedies, unit) = remedies::find(&session.environment, unit)?;
        let reading = session.read_from(Pass::Device, unit)?;
        Ok((session, reading))
    }

    pub fn read(&mut self, pass: Pass<'_>) -> Result<Reading> {
        self.read_from(
            pass,
            self.environment.parse(pass, &self.remedies, &self.questions.source())?,
        )
    }

    /// `unit` has been asked all questions so far.
    fn read_from(&mut self, pass: Pass<'_>, mut unit: Unit) -> Result<Reading> {
        let (mut instances, mut parses) = (None, 1);
        loop {
            let asked = self.questions.count();
            let known: &[String] = instances.as_deref().unwrap_or_default();
            let mut reading =
                reader::read(&unit, &self.environment, self.request, known, &mut self.questions);
            if asked == 0 {
                reading.errors.extend(self.environment.unclosed(&unit));
            }
            if reading.is_over_a_limit || pass == Pass::Device && !reading.errors.is_empty() {
                return Ok(reading);
            }
            let mut has_more = self.questions.count() > asked;
            if reading.has_kernel_templates && instances.is_none() {
                let found = instances::expressions(
                    &self.environment.parse_for_instances(pass, &self.remedies)?,
                );
                found.iter().for_each(|it| self.questions.add_value(&instances::question(it)));
                has_more |= !instances.insert(found).is_empty();
            }
            if !has_more || parses == MOST_PARSES {
                return Ok(reading);
            }
            drop(unit);
            unit = self.environment.parse(pass, &self.remedies, &self.questions.source())?;
            parses += 1;
        }
    }
}
