//! Where NVIDIA's installers, its wheels and conda put NVRTC.

use std::cmp::Reverse;
use std::ffi::c_int;
use std::path::{Path, PathBuf};
use std::{env, fs, mem};

use super::MAJORS;
use crate::runtime::{Attempts, Loaded, Version};

/// Variables that name a toolkit or an environment which the user has chosen.
const CHOSEN: [&str; 4] = ["CUDA_HOME", "CUDA_PATH", "VIRTUAL_ENV", "CONDA_PREFIX"];

/// Where installers put toolkits and Python. A `*` at the end of a part matches any text.
const INSTALLED: &[&str] = if cfg!(windows) {
    &["C:/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v*"]
} else {
    &["/usr/local/cuda", "/usr/local/cuda-*", "/opt/cuda", "/usr/local"]
};

/// Where the library lies below a toolkit, an environment or a folder of Python packages.
const BELOW: &[&str] = if cfg!(windows) {
    &[
        "bin/x64/nvrtc64_*",
        "bin/nvrtc64_*",
        "Library/bin/x64/nvrtc64_*",
        "Library/bin/nvrtc64_*",
        "Lib/site-packages/nvidia/cu*/bin/x86_64/nvrtc64_*",
        "Lib/site-packages/nvidia/cu*/bin/nvrtc64_*",
        "nvidia/cu*/bin/x86_64/nvrtc64_*",
        "nvidia/cu*/bin/nvrtc64_*",
    ]
} else {
    &[
        "lib64/libnvrtc.so.*",
        "lib/libnvrtc.so.*",
        "targets/*/lib/libnvrtc.so.*",
        "lib*/python*/site-packages/nvidia/cu*/lib/libnvrtc.so.*",
        "lib/python*/dist-packages/nvidia/cu*/lib/libnvrtc.so.*",
        "nvidia/cu*/lib/libnvrtc.so.*",
    ]
};

pub(super) fn search() -> Result<Loaded, String> {
    let library = Attempts::run("NVRTC", "CUBIND_LIBNVRTC", identify, |attempts| {
        let mut chosen = CHOSEN.iter().flat_map(|variable| folders_in(variable));
        chosen
            .find_map(|root| try_root(attempts, &root))
            .or_else(|| MAJORS.iter().rev().find_map(|&major| attempts.try_file(&file_name(major))))
            .or_else(|| other_roots().iter().find_map(|root| try_root(attempts, root)))
    })?;
    preload_builtins(&library);
    Ok(library)
}

/// The name that every release of a major gives the library. That scheme began with 11.2.
fn file_name(major: u32) -> PathBuf {
    match (cfg!(windows), major) {
        (true, 11) => "nvrtc64_112_0.dll".into(),
        (true, _) => format!("nvrtc64_{major}0_0.dll").into(),
        (false, 11) => "libnvrtc.so.11.2".into(),
        (false, _) => format!("libnvrtc.so.{major}").into(),
    }
}

/// The installations that the user's `python` and `nvcc` belong to, then the usual places.
fn other_roots() -> Vec<PathBuf> {
    let mut roots = folders_in("PYTHONPATH");
    for folder in folders_in("PATH") {
        let tools = ["nvcc", "python3", "nvcc.exe", "python.exe"];
        if tools.iter().any(|tool| folder.join(tool).exists()) {
            let parent = folder.parent().filter(|_| folder.ends_with("bin"));
            roots.push(parent.unwrap_or(&folder).into());
        }
    }
    roots.extend(folders_in("HOME").iter().map(|home| home.join(".local")));
    roots.extend(INSTALLED.iter().flat_map(|pattern| expand(Path::new(""), pattern)));
    roots
}

/// Relative folders are left out: what is loaded must not depend on the working directory.
fn folders_in(variable: &str) -> Vec<PathBuf> {
    let list = env::var_os(variable).unwrap_or_default();
    env::split_paths(&list).filter(|folder| folder.is_absolute()).collect()
}

fn try_root(attempts: &mut Attempts, root: &Path) -> Option<Loaded> {
    let mut files: Vec<_> = BELOW.iter().flat_map(|pattern| expand(root, pattern)).collect();
    if files.is_empty() {
        attempts.note(root, "no NVRTC is installed there");
    }
    sort_newest_first(&mut files);
    files.iter().find_map(|file| attempts.try_file(file))
}

/// The paths below `root` that match `pattern`.
fn expand(root: &Path, pattern: &str) -> Vec<PathBuf> {
    let mut paths = vec![root.to_owned()];
    for part in pattern.split_inclusive('/') {
        let Some(start) = part.trim_end_matches('/').strip_suffix('*') else {
            paths.iter_mut().for_each(|path| path.push(part));
            continue;
        };
        let entries = paths.iter().flat_map(fs::read_dir).flatten().flatten();
        let matches =
            entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(start));
        paths = matches.map(|entry| entry.path()).collect();
        sort_newest_first(&mut paths);
    }
    paths
}

/// By the numbers in their names, so that 12.10 comes before 12.9.
fn sort_newest_first(paths: &mut [PathBuf]) {
    paths.sort_by_cached_key(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let numbers = name.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse);
        (Reverse(numbers.collect::<Vec<u32>>()), path.clone())
    });
}

fn identify(library: &Loaded) -> Result<Version, String> {
    let address =
        library.address("nvrtcVersion").ok_or("it is not NVRTC: it has no nvrtcVersion")?;
    let (mut major, mut minor) = (0, 0);
    // SAFETY: every release declares the function so.
    let result = unsafe {
        let version: unsafe extern "C" fn(*mut c_int, *mut c_int) -> u32 = mem::transmute(address);
        version(&mut major, &mut minor)
    };
    match (result, major.try_into(), minor.try_into()) {
        (0, Ok(major), Ok(minor)) => Ok(Version { major, minor }),
        _ => Err(format!("it tells no version and may be a stub: nvrtcVersion gave {result}")),
    }
}

/// NVRTC opens its second library by bare name when it compiles, and not every build looks in its
/// own folder. One that is already loaded is always found.
fn preload_builtins(nvrtc: &Loaded) {
    let Version { major, minor } = nvrtc.version;
    let name = if cfg!(windows) {
        format!("nvrtc-builtins64_{major}{minor}.dll")
    } else {
        format!("libnvrtc-builtins.so.{major}.{minor}")
    };
    // If this fails NVRTC may still find it, and otherwise says so in the program's log.
    mem::forget(Loaded::open(&nvrtc.path.with_file_name(name)));
}
