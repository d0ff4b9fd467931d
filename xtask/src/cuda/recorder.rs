//! Builds the recording driver of `tests/verification/recorder` from NVIDIA's own prototypes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Prototype, Release, majors, prototypes};
use crate::repo;

/// Makes the headers show their Windows parts, and keeps GL's and EGL's from wanting `windows.h`.
pub const AS_ON_WINDOWS: [&str; 5] = [
    "-D_WIN32",
    "-D__stdcall=",
    "-D__declspec(x)=",
    "-DAPIENTRY=",
    "-DEGL_NO_PLATFORM_SPECIFIC_TYPES",
];

/// Flags that make the headers declare every symbol of any driver, the superseded ones too.
pub fn all_symbols() -> Vec<String> {
    AS_ON_WINDOWS.into_iter().chain(["-D__CUDA_API_VERSION_INTERNAL"]).map(String::from).collect()
}

type Prototypes = BTreeMap<String, Prototype>;

#[derive(Default)]
pub struct Recorder {
    behaviours: Vec<PathBuf>,
    only: Option<BTreeSet<String>>,
}

impl Recorder {
    /// Adds a C file that defines `on_<symbol>` for some symbols; see `recorder.h`.
    pub fn behaviour(mut self, file: impl AsRef<Path>) -> Self {
        self.behaviours.push(repo::root().join(file));
        self
    }

    /// Exports only these symbols, as an older driver does.
    pub fn only(self, symbols: BTreeSet<String>) -> Self {
        Self { only: Some(symbols), ..self }
    }

    /// Leaves the library in a folder of its own, called `name`.
    pub fn build(&self, name: &str) -> Result<PathBuf> {
        let majors = majors()?;
        let release = majors.last().context("the manifest pins no release")?;
        // A new major may drop a function.
        let mut all = Prototypes::new();
        for major in &majors {
            all.extend(prototypes(major, &all_symbols())?);
        }
        let folder = repo::scratch(&format!("recorders/{name}"))?;
        let (source, library) = (folder.join("symbols.c"), folder.join("libcuda.so.1"));
        let sh = repo::shell()?;
        sh.write_file(folder.join("behaviours.h"), declarations(release, &all)?)?;
        sh.write_file(&source, self.definitions(&all)?)?;

        repo::cc(&sh)
            .args(["-D_GNU_SOURCE", "-shared", "-fPIC", "-fvisibility=hidden", "-pthread"])
            // A misspelt `on_<symbol>` has no prototype.
            .arg("-Wmissing-prototypes")
            .args(all_symbols())
            .args(release.include_flags())
            .args(["-Itests/verification/recorder", "tests/verification/recorder/recorder.c", "-I"])
            .args([&folder, &source])
            .args(&self.behaviours)
            .arg("-o")
            .arg(&library)
            .quiet()
            .run()?;
        Ok(library)
    }

    fn definitions(&self, all: &Prototypes) -> Result<String> {
        let mut text = String::from("#include \"recorder.h\"\n");
        let mut table = String::new();
        for (index, (symbol, prototype)) in all.iter().enumerate() {
            writeln!(table, "    {{.name = \"{symbol}\"}},")?;
            if self.only.as_ref().is_none_or(|only| only.contains(symbol)) {
                text += &definition(index, symbol, prototype);
            }
        }
        Ok(format!(
            "{text}\nstruct recorder_symbol recorder_symbols[] = {{\n{table}    {{0}},\n}};\n"
        ))
    }
}

/// The symbol that does the same on the legacy default stream.
pub fn legacy_twin(symbol: &str) -> &str {
    symbol.strip_suffix("_ptds").or(symbol.strip_suffix("_ptsz")).unwrap_or(symbol)
}

fn declarations(release: &Release, all: &Prototypes) -> Result<String> {
    let mut text = release.includes();
    for (symbol, prototype) in all {
        let (returns, twin) = (&prototype.returns, legacy_twin(symbol));
        writeln!(text, "#undef {symbol}\n{returns} {symbol}({});", parameters(prototype))?;
        writeln!(text, "__typeof__({symbol}) on_{twin} __attribute__((weak));")?;
    }
    Ok(text)
}

fn parameters(prototype: &Prototype) -> String {
    let types = prototype.parameters.iter().enumerate();
    let list: Vec<_> = types.map(|(n, ty)| format!("__typeof__({ty}) a{n}")).collect();
    if list.is_empty() { "void".to_owned() } else { list.join(", ") }
}

fn definition(index: usize, symbol: &str, prototype: &Prototype) -> String {
    let names: Vec<_> = (0..prototype.parameters.len()).map(|n| format!("a{n}")).collect();
    let noted: String = names.iter().map(|name| format!("RECORDER_ARGUMENT({name}), ")).collect();
    let (parameters, arguments) = (parameters(prototype), names.join(", "));
    let (returns, twin) = (&prototype.returns, legacy_twin(symbol));
    format!(
        r#"
__attribute__((visibility("default"))) {returns} {symbol}({parameters}) {{
    const struct recorder_argument arguments[] = {{{noted}{{0}}}};
    intptr_t failure = recorder_note(&recorder_symbols[{index}], arguments);
    if (failure) return ({returns})failure;
    return on_{twin} ? on_{twin}({arguments}) : ({returns})(intptr_t)recorder_result();
}}
"#
    )
}
