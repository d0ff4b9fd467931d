//! Sets clang up to see a header as nvcc would, with no toolkit and no system headers.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::text::Complaint;
use super::{Pass, Request};
use crate::clang::shims::Shims;
use crate::clang::target::Target;
use crate::clang::{Bodies, Clang, Place, Unit};
use crate::disk::{self, OrCannot};
use crate::error::{Problem, Result};
use crate::mirror::Source;

/// The architecture that `__CUDA_ARCH__` names, unless `-D` gives another.
const DEFAULT_ARCH: &str = "__CUDA_ARCH__=900";

/// The C headers that NVRTC is given, each after a line `//// NAME...`.
const DEVICE_HEADERS: &str = include_str!("../../../../support/compile/standard_headers.h");

const FLAGS: &[&str] = &[
    "-xc++",
    "-std=gnu++17",
    "-fdeclspec",
    "-fno-delayed-template-parsing",
    "-fno-ms-compatibility",
    "-frelaxed-template-template-args",
    // The questions that follow the header ask about private members too.
    "-fno-access-control",
    // Some of clang's warnings are errors by default, on code that nvcc accepts.
    "-Wno-everything",
    "-Wignored-pragmas",
    "-U__clang__",
    "-D__CUDACC__",
    "-D__NVCC__",
    "-DCUBIND_MIRROR",
];

/// `shims/cxx/headers.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Headers {
    absent: Vec<String>,
    library_prefixes: Vec<String>,
    real_first: Vec<String>,
    stand_ins: BTreeMap<String, Vec<String>>,
}

pub struct Environment<'a> {
    clang: &'a Clang,
    request: &'a Request,
    shims: Shims,
    headers: Headers,
    own_files: RefCell<HashMap<PathBuf, bool>>,
}

/// What a header turned out to need beyond the command line.
#[derive(Clone, Default, PartialEq)]
pub struct Remedies {
    pub flags: Vec<String>,
    pub declarations: String,
}

impl<'a> Environment<'a> {
    pub fn new(clang: &'a Clang, request: &'a Request) -> Result<Self> {
        let shims = Shims::write(&["cxx"], &[])?;
        let list = shims.folder().join("headers.toml");
        let headers: Headers = toml::from_str(&fs::read_to_string(&list).or_cannot("read", &list)?)
            .map_err(|error| Problem::new(format!("the list of stand-in headers: {error}")))?;
        let sections = DEVICE_HEADERS.split("\n//// ").skip(1).filter_map(|it| {
            let (names, text) = it.split_once('\n')?;
            Some((format!("cubind/device/{}", names.split_whitespace().next()?), text.to_owned()))
        });
        let stand_ins = headers.stand_ins.iter().flat_map(|(stand_in, names)| {
            names.iter().map(move |name| (name.clone(), format!("#include <cubind/{stand_in}>\n")))
        });
        let is_real = |name: &str| {
            headers.real_first.iter().any(|start| name.starts_with(start))
                && request.cuda.include_dirs.iter().any(|folder| folder.join(name).is_file())
        };
        for (name, text) in sections.chain(stand_ins.filter(|(name, _)| !is_real(name))) {
            let path = shims.folder().join(name);
            disk::create_parent(&path)?;
            fs::write(&path, text).or_cannot("write", &path)?;
        }
        Ok(Self { clang, request, shims, headers, own_files: RefCell::default() })
    }

    /// Parses the header, and `questions` after it.
    pub fn parse(&self, pass: Pass<'_>, remedies: &Remedies, questions: &str) -> Result<Unit> {
        Unit::parse(
            self.clang,
            &self.questions_file(),
            questions,
            &self.arguments(pass, remedies)?,
            Bodies::Skipped,
        )
    }

    pub fn parse_for_instances(&self, pass: Pass<'_>, remedies: &Remedies) -> Result<Unit> {
        Unit::parse(
            self.clang,
            &self.questions_file(),
            "",
            &self.arguments(pass, remedies)?,
            Bodies::SkippedShowingInstances,
        )
    }

    fn arguments(&self, pass: Pass<'_>, remedies: &Remedies) -> Result<Vec<String>> {
        let Request { source, cuda } = self.request;
        let Source {
            header, include_dirs, library_dirs, defines, undefines, forced_includes, ..
        } = source;
        let target = match pass {
            Pass::Windows => Target::WindowsX64,
            Pass::WindowsSymbols => Target::WindowsItanium,
            _ => Target::LinuxX64,
        };
        let mut arguments = target.arguments(&self.shims);
        arguments.extend(FLAGS.iter().map(|&flag| flag.to_owned()));
        // clang calls itself GCC 4.2, which headers refuse, and so does nvcc.
        arguments.extend((target == Target::LinuxX64).then(|| "-fgnuc-version=11.4.0".to_owned()));
        arguments.extend([
            format!("-D__CUDACC_VER_MAJOR__={}", cuda.version.major),
            format!("-D__CUDACC_VER_MINOR__={}", cuda.version.minor),
            format!("-DCUDART_VERSION={}", cuda.version.number()),
            format!("-D{DEFAULT_ARCH}"),
        ]);
        arguments.extend(defines.iter().map(|define| format!("-D{define}")));
        arguments.extend(undefines.iter().map(|name| format!("-U{name}")));
        arguments.extend(source.wants_kernels.then(|| "-DCUBIND_KERNELS".to_owned()));
        // The stand-ins need C++17, so a header is only told of an older one.
        match source.year() {
            Some(year @ ("20" | "23")) => arguments.push(format!("-std=gnu++{year}")),
            Some("17") | None => {}
            Some("14") => arguments.push("-D__cplusplus=201402L".into()),
            Some("11") => arguments.push("-D__cplusplus=201103L".into()),
            Some(_) => arguments.push("-D__cplusplus=199711L".into()),
        }
        match pass {
            Pass::Host => arguments.push("-U__CUDA_ARCH__".into()),
            // Not 1, which a default may be too.
            Pass::Defining(name) => arguments.push(format!("-D{name}=64+1")),
            _ => {}
        }

        let mut search = |flag: &str, folder: &Path| {
            arguments.extend([flag.to_owned(), folder.display().to_string()]);
        };
        include_dirs.iter().chain(library_dirs).for_each(|folder| search("-I", folder));
        // This also moves the shims behind the user's folders.
        search("-isystem", self.shims.folder());
        cuda.include_dirs.iter().for_each(|folder| search("-idirafter", folder));

        let preface = self.preface();
        fs::write(&preface, format!("#include \"runtime.h\"\n{}", remedies.declarations))
            .or_cannot("write", &preface)?;
        for file in [&preface].into_iter().chain(forced_includes).chain([header]) {
            // The driver's own `-include` would take a precompiled header that lies beside the file.
            arguments.extend(["-Xclang", "-include", "-Xclang"].map(String::from));
            arguments.push(file.display().to_string());
        }
        arguments.extend(remedies.flags.iter().cloned());
        Ok(arguments)
    }

    /// With no questions, a complaint after the header means that it ends inside a declaration.
    pub fn unclosed(&self, unit: &Unit) -> Option<Problem> {
        let is_after = |place: &Place| place.location.file == self.questions_file();
        let error = unit.errors().into_iter().find(|e| e.place.as_ref().is_some_and(is_after))?;
        let header = self.request.source.header.display();
        Some(Problem::new(format!("{header} ends inside a declaration: {}", error.message)))
    }

    pub fn questions_file(&self) -> PathBuf {
        self.scratch_file("questions.cpp")
    }

    /// What is read before the user's files.
    pub fn preface(&self) -> PathBuf {
        self.scratch_file("cubind/preface.h")
    }

    pub fn has_chosen_standard(&self) -> bool {
        self.request.source.standard.is_some()
    }

    pub fn scratch_file(&self, name: &str) -> PathBuf {
        self.shims.folder().join(name)
    }

    /// Whether a file is one of the user's own headers.
    pub fn is_own(&self, file: &Path) -> bool {
        if let Some(&known) = self.own_files.borrow().get(file) {
            return known;
        }
        // A folder may be spelt one way in `--library`, and another in `-I`.
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let Source { header, library_dirs, .. } = &self.request.source;
        let is_library = library_dirs
            .iter()
            .any(|folder| file.starts_with(folder) || real(file).starts_with(real(folder)));
        let is_own = real(file) == real(header)
            || !is_library && !file.starts_with(self.shims.folder()) && !self.is_nvidias(file);
        self.own_files.borrow_mut().insert(file.to_owned(), is_own);
        is_own
    }

    pub fn is_nvidias(&self, file: &Path) -> bool {
        self.request.cuda.include_dirs.iter().any(|folder| file.starts_with(folder))
    }

    /// Whether an include that was not found is someone else's, so that the header is read without it.
    pub fn is_missing_library(&self, complaint: &Complaint) -> bool {
        self.is_unknown_library(complaint)
            || complaint.missing_include().is_some_and(|it| self.is_harmless(it))
    }

    /// One that is not in quotes, of which nothing says that it leaves the user's macros alone.
    pub fn is_unknown_library(&self, complaint: &Complaint) -> bool {
        let is_unquoted = |at: &Place| {
            self.is_own(&at.location.file)
                && fs::read(&at.location.file).is_ok_and(|it| it.get(at.offset) != Some(&b'"'))
        };
        complaint.missing_include().is_some_and(|it| !self.is_harmless(it))
            && complaint.place.as_ref().is_some_and(is_unquoted)
    }

    fn is_harmless(&self, header: &str) -> bool {
        self.headers.absent.iter().any(|start| header.starts_with(start))
    }

    pub fn is_library_name(&self, name: &str) -> bool {
        self.headers.library_prefixes.iter().any(|prefix| name.starts_with(prefix))
    }
}

pub fn includes_stand_in(unit: &Unit, name: &str) -> bool {
    unit.inclusions().iter().any(|chain| chain[0].ends_with(Path::new("cubind").join(name)))
}
