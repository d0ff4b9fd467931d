//! Shows that the checks can fail: plants faults in a copy of the generated code, and sees that
//! each is reported, and that nothing else is.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use regex::Regex;
use xshell::cmd;

use super::report::Report;
use super::{Probe, java, rust};
use crate::repo;
use crate::suites::Outcome;

struct Fault {
    kind: &'static str,
    /// A word of the complaint that it must cause.
    item: &'static str,
    /// Below `generated/`.
    file: &'static str,
    pattern: &'static str,
    replacement: &'static str,
}

const RUST_AT_RUN_TIME: &[Fault] = &[
    Fault {
        kind: "a wrong suffix",
        item: "cuMemGetInfo",
        file: "rust/src/cuda_h/fn_mem.rs",
        pattern: r#"(CUDA,\s*"cuMemGetInfo)_v2"#,
        replacement: "$1",
    },
    Fault {
        kind: "a swapped pair of arguments",
        item: "cuMemcpyDtoD",
        file: "rust/src/cuda_h/fn_mem.rs",
        pattern: r#"("cuMemcpyDtoD_v2",\s*\()(\w+), (\w+)"#,
        replacement: "$1$3, $2",
    },
    Fault {
        kind: "a wrong constant",
        item: "CU_GL_DEVICE_LIST_ALL",
        file: "rust/src/cuda_gl_h/enumerators.rs",
        pattern: r"(CU_GL_DEVICE_LIST_ALL:[^(]*)\(1\)",
        replacement: "$1(2)",
    },
];

/// These keep the probe from compiling, so they would hide the others.
const RUST_AT_COMPILE_TIME: &[Fault] = &[
    Fault {
        kind: "a short struct",
        item: "CUaccessPolicyWindow",
        file: "rust/src/cuda_h/structs.rs",
        pattern: r"pub missProp: \w+,",
        replacement: "",
    },
    Fault {
        kind: "a dropped function",
        item: "cuMemAllocManaged",
        file: "rust/src/cuda_h/fn_mem.rs",
        pattern: r"pub (unsafe fn cuMemAllocManaged\()",
        replacement: "#[allow(dead_code)] $1",
    },
];

const JAVA: &[Fault] = &[
    Fault {
        kind: "a wrong suffix",
        item: "cuMemGetInfo",
        file: "java/src/main/java/org/lwjgl/cuda/CU.java",
        pattern: r#"(address\("cuMemGetInfo)_v2"#,
        replacement: "$1",
    },
    Fault {
        kind: "a swapped pair of arguments",
        item: "cuMemcpyDtoD",
        file: "java/src/main/java/org/lwjgl/cuda/CU.java",
        pattern: r"(Functions.MemcpyDtoD_v2,\s*)(\w+), (\w+)",
        replacement: "$1$3, $2",
    },
    Fault {
        kind: "a wrong constant",
        item: "CU_GL_DEVICE_LIST_ALL",
        file: "java/src/main/java/org/lwjgl/cuda/CUGL.java",
        pattern: "CU_GL_DEVICE_LIST_ALL = 1",
        replacement: "CU_GL_DEVICE_LIST_ALL = 2",
    },
    Fault {
        kind: "a short struct",
        item: "CUDA_MEMCPY2D",
        file: "java/src/main/java/org/lwjgl/cuda/CUDA_MEMCPY2D.java",
        pattern: "SIZEOF = 128",
        replacement: "SIZEOF = 120",
    },
    Fault {
        kind: "a dropped function",
        item: "cuProfilerStop",
        file: "java/src/main/java/org/lwjgl/cuda/CUDAProfiler.java",
        pattern: r"public (static int cuProfilerStop\()",
        replacement: "$1",
    },
];

pub fn in_rust() -> Result<Outcome> {
    let mut report = Report::default();
    let program = rust::Program::build("planted-rust", &plant("rust-running", RUST_AT_RUN_TIME)?)?;
    account(RUST_AT_RUN_TIME, &program.check_all()?.faults, &mut report);

    let built =
        rust::Program::build("planted-rust", &plant("rust-compiling", RUST_AT_COMPILE_TIME)?);
    let errors = built.err().map(|error| error.to_string()).unwrap_or_default();
    let errors: Vec<_> =
        errors.lines().filter(|line| line.contains("error[")).map(Into::into).collect();
    account(RUST_AT_COMPILE_TIME, &errors, &mut report);
    report.conclude()
}

pub fn in_java() -> Result<Outcome> {
    let mut report = Report::default();
    let program = java::Program::build("planted", &plant("java", JAVA)?)?;
    account(JAVA, &program.check_all()?.faults, &mut report);
    report.conclude()
}

/// Makes a copy of `generated/` that has the faults.
fn plant(name: &str, faults: &[Fault]) -> Result<PathBuf> {
    let sh = repo::shell()?;
    let copy = repo::scratch("verification/planted")?.join(name);
    sh.remove_path(&copy)?;
    cmd!(sh, "cp -R generated {copy}").quiet().run()?;
    for fault in faults {
        replace(&copy.join(fault.file), fault)
            .with_context(|| format!("planting {}", fault.kind))?;
    }
    Ok(copy)
}

fn replace(file: &Path, fault: &Fault) -> Result<()> {
    let (sh, pattern) = (repo::shell()?, Regex::new(fault.pattern)?);
    let text = sh.read_file(file)?;
    pattern.find(&text).with_context(|| format!("{} has no `{pattern}`", fault.file))?;
    Ok(sh.write_file(file, &*pattern.replace_all(&text, fault.replacement))?)
}

fn account(faults: &[Fault], complaints: &[String], report: &mut Report) {
    for Fault { kind, item, .. } in faults {
        let complaint = complaints.iter().find(|complaint| complaint.contains(item));
        complaint.inspect(|complaint| println!("{kind}: {complaint}"));
        report.check("planted faults", complaint.is_some(), || format!("{kind} went unnoticed"));
    }
    let is_stray = |complaint: &&String| faults.iter().all(|fault| !complaint.contains(fault.item));
    report.faults.extend(complaints.iter().filter(is_stray).cloned());
}
