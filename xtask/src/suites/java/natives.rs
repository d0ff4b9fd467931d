//! The native libraries in the jar, against what javac makes of the Java.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use regex::Regex;
use xshell::cmd;

use crate::jvm::{self, Bindings, Platforms};
use crate::repo;
use crate::suites::Outcome;

const OLDEST_GLIBC: (u32, u32) = (2, 17);

pub fn host() -> Result<Outcome> {
    let bindings = jvm::bindings()?;
    let sh = repo::shell()?;
    let mut compared = 0;
    for ours in sh.read_dir("generated/jni")? {
        if ours.extension().is_some_and(|extension| extension == "h") {
            let javacs =
                sh.read_file(bindings.headers.join(ours.file_name().unwrap_or_default()))?;
            // Some releases of javac escape underscores in the comments.
            let javacs = javacs.replace("_0005f", "_");
            ensure!(sh.read_file(&ours)?.ends_with(&javacs), "{} is not javac's", ours.display());
            compared += 1;
        }
    }
    ensure!(compared > 0, "generated/jni has no header");

    let platform = format!("linux-{}", std::env::consts::ARCH);
    check_linux(&unpack(&bindings)?.join(platform), &bindings)?;
    Ok(Outcome::Passed)
}

pub fn all_platforms() -> Result<Outcome> {
    let sh = repo::shell()?;
    let has_zig = ["zig version", "python3 -m ziglang version"]
        .iter()
        .any(|probe| cmd!(sh, "sh -c {probe}").ignore_stderr().read().is_ok());
    if !has_zig {
        return Ok(Outcome::Skipped("no zig; `pip install ziglang`".into()));
    }
    let bindings = jvm::bindings_from("bindings", &repo::root().join("generated"), Platforms::All)?;
    let natives = unpack(&bindings)?;
    for (platform, machine) in [("linux-x86_64", "X86-64"), ("linux-aarch64", "AArch64")] {
        let report = check_linux(&natives.join(platform), &bindings)?;
        ensure!(report.contains(machine), "the library for {platform} is for another processor");
    }

    let dll = natives.join("windows-x86_64/cubind_jni.dll");
    let report = cmd!(sh, "objdump --private-headers {dll}").read()?;
    ensure!(report.contains("pei-x86-64"), "the DLL is not for x64");
    ensure!(!report.contains("nvcuda"), "the DLL links to the driver");
    check_exports(&report, &bindings)?;
    Ok(Outcome::Passed)
}

/// The folder that has one for each platform.
fn unpack(bindings: &Bindings) -> Result<PathBuf> {
    let sh = repo::shell()?;
    sh.remove_path("target/java/unpacked")?;
    sh.change_dir(repo::scratch("java/unpacked")?);
    let natives = "cubind/internal/natives";
    let jar = jvm::Jdk::for_building()?.tool(&sh, "jar");
    jar.args(["--extract", "--file"]).arg(&bindings.jar).arg(natives).run()?;
    Ok(sh.current_dir().join(natives))
}

/// Gives readelf's report.
fn check_linux(folder: &Path, bindings: &Bindings) -> Result<String> {
    let sh = repo::shell()?;
    let library = folder.join("libcubind_jni.so");
    let report = cmd!(sh, "readelf --wide --file-header --dynamic --dyn-syms {library}").read()?;
    let mut needs_glibc = false;
    for version in Regex::new(r"GLIBC_(\d+)\.(\d+)")?.captures_iter(&report) {
        let needed = (version[1].parse()?, version[2].parse()?);
        ensure!(needed <= OLDEST_GLIBC, "{} needs {}", library.display(), &version[0]);
        needs_glibc = true;
    }
    ensure!(needs_glibc, "readelf shows no symbol version for {}", library.display());
    for needed in Regex::new(r"\(NEEDED\).*\[(.+)\]")?.captures_iter(&report) {
        let is_glibc = ["libc.so", "libdl.so"].iter().any(|name| needed[1].starts_with(name));
        ensure!(is_glibc, "{} links to {}", library.display(), &needed[1]);
    }
    check_exports(&report, bindings)?;
    Ok(report)
}

/// Each native method has its C function, and no C function lacks a method.
fn check_exports(report: &str, bindings: &Bindings) -> Result<()> {
    let sh = repo::shell()?;
    let headers = sh.read_dir(&bindings.headers)?.into_iter().map(|header| sh.read_file(header));
    let headers = headers.collect::<Result<String, _>>()?;
    let pattern = Regex::new(r"\bJava_\w+")?;
    let [exported, declared] = [report, &headers]
        .map(|text| pattern.find_iter(text).map(|name| name.as_str()).collect::<BTreeSet<_>>());
    let unmatched: Vec<_> = exported.symmetric_difference(&declared).collect();
    ensure!(!declared.is_empty() && unmatched.is_empty(), "only in C or in Java: {unmatched:?}");
    Ok(())
}
