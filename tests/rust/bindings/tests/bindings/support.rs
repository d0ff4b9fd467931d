//! A library loads once in a process, so each test of loading runs in a process of its own.

use std::ffi::{CStr, OsString, c_char};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

const IN_CHILD: &str = "CUBIND_TEST_CHILD";

/// The folder and the environment of one test's process.
pub struct Machine {
    folder: PathBuf,
    variables: Vec<(&'static str, OsString)>,
}

impl Machine {
    /// A path in the test's own folder, whose parents exist.
    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    /// Compiles a file of `fakes/` into a library called `name`.
    pub fn install(&self, name: &str, source: &str, define: &str) -> PathBuf {
        let library = self.path(name);
        let status = Command::new(env::var_os("CC").unwrap_or("cc".into()))
            .args(["-std=c11", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-D", define])
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("fakes").join(source))
            .arg("-o")
            .arg(&library)
            .status();
        assert!(status.unwrap().success());
        library
    }

    pub fn set(&mut self, variable: &'static str, value: impl Into<OsString>) {
        self.variables.push((variable, value.into()));
    }
}

/// Runs the calling test again with only the variables that `prepare` sets, and there runs `check`.
/// Nothing may be printed on standard error.
pub fn on_machine(prepare: impl FnOnce(&mut Machine), check: impl FnOnce()) {
    if env::var_os(IN_CHILD).is_some() {
        return check();
    }
    let test = thread::current().name().unwrap().to_owned();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test.replace("::", "-"));
    let _ = fs::remove_dir_all(&folder);
    let mut machine = Machine { folder, variables: vec![(IN_CHILD, "1".into())] };
    prepare(&mut machine);

    let output = Command::new(env::current_exe().unwrap())
        .args([&test, "--exact", "--include-ignored", "--nocapture"])
        .env_clear()
        .envs(machine.variables)
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains("ok. 1 passed"), "{output:?}");
    if let Some((_, why)) = printed.lines().find_map(|line| line.split_once("skipped: ")) {
        // The test harness would swallow `eprintln!`.
        io::stderr().write_all(format!("{test} was skipped: {why}\n").as_bytes()).unwrap();
    }
}

/// With the fake driver of a release such as 12020.
pub fn on_driver(release: u32, check: impl FnOnce()) {
    let prepare = |machine: &mut Machine| {
        let driver = machine.install("driver.so", "driver.c", &format!("RELEASE={release}"));
        machine.set("CUBIND_LIBCUDA", driver);
    };
    on_machine(prepare, check);
}

pub fn without_libraries(check: impl FnOnce()) {
    let prepare = |machine: &mut Machine| {
        machine.set("CUBIND_LIBCUDA", machine.path("absent.so"));
        machine.set("CUBIND_LIBNVRTC", machine.path("absent.so"));
    };
    on_machine(prepare, check);
}

/// The path of one of NVIDIA's libraries, from the environment.
pub fn provided(variable: &str) -> PathBuf {
    env::var_os(variable).unwrap_or_else(|| panic!("set {variable}")).into()
}

/// # Safety
///
/// `pointer` is a C string.
pub unsafe fn text(pointer: *const c_char) -> String {
    assert!(!pointer.is_null());
    CStr::from_ptr(pointer).to_string_lossy().into_owned()
}

#[track_caller]
pub fn assert_mentions(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}
