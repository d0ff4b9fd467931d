//! The Rust back end on invented headers. Each crate is linted, and a program is run on it.

mod items;
mod modules;
mod text;

use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs};

use cubind::model::Api;
use cubind::render::rust;

/// The crates share a target folder, where cargo tells them apart only by their files' dates. So
/// each must be written after the one before it was built.
static BUILDING: Mutex<()> = Mutex::new(());

/// Renders `api`, and runs `program` on the crate with a driver compiled from `driver`.
#[track_caller]
fn run(api: &Api, driver: &str, program: &str) {
    let _alone = BUILDING.lock();
    let folder = tempfile::tempdir().unwrap();
    let mut files = rust::render(api).unwrap();
    files.insert("rust/examples/program.rs".into(), program.into());
    files.insert("driver.c".into(), format!("int cuInit(void) {{ return 0; }}\n{driver}"));
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    let compiler = env::var_os("CC").unwrap_or("cc".into());
    let options = ["-shared", "-fPIC", "driver.c", "-o", "driver.so"];
    succeed(Command::new(compiler).args(options).current_dir(&folder));
    let cargo = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO"));
        command
            .args(arguments)
            .current_dir(folder.path().join("rust"))
            .env("CARGO_NET_OFFLINE", "true")
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("render_rust"))
            .env("CUBIND_LIBCUDA", folder.path().join("driver.so"));
        command
    };
    succeed(&mut cargo(&["clippy", "--all-features", "--", "-D", "warnings"]));
    succeed(&mut cargo(&["run", "--all-features", "--example", "program"]));
}

#[track_caller]
fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
