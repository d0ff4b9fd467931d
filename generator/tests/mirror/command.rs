//! The command, run as a user runs it.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::sync::helpers::{assert_mentions, put};

const BOTH: &str = "mirror a.cuh --rust src/a.rs --java java --package app.gpu";

struct Folder(TempDir);

impl Folder {
    fn with(header: &str) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("mirrör test").tempdir().unwrap());
        folder.put("a.cuh", header);
        folder
    }

    fn put(&self, file: &str, text: &str) {
        put(&self.0.path().join(file), text);
    }

    fn read(&self, file: &str) -> Option<String> {
        fs::read_to_string(self.0.path().join(file)).ok()
    }

    #[track_caller]
    fn run(&self, arguments: &str, status: i32, words: &[&str]) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cubind"));
        let output =
            command.args(arguments.split(' ')).current_dir(self.0.path()).output().unwrap();
        let text = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
        assert_eq!(output.status.code(), Some(status), "{text}");
        assert_mentions(&text, words);
    }
}

#[test]
fn check_names_what_is_stale_and_a_run_mends_it() {
    let folder = Folder::with("struct Kept { int a; }; namespace n { struct Gone { int a; }; }");
    let check = format!("{BOTH} --check");
    folder.run(&check, 1, &["missing:", "a.rs", "Kept.java", BOTH]);
    assert_eq!(folder.read("src/a.rs"), None);
    folder.put("java/app/gpu/Mine.java", "class Mine {}");
    folder.run(BOTH, 0, &["Mirrored 2 types"]);
    folder.run(&check, 0, &["up to date"]);

    folder.put("a.cuh", "struct Kept { double a; };");
    folder.run(&check, 1, &["changed:", "left-over:", "Gone.java"]);
    folder.run(BOTH, 0, &["Removed"]);
    folder.run(&check, 0, &[]);
    assert_eq!(folder.read("java/app/gpu/n/Gone.java"), None);
    assert_eq!(folder.read("java/app/gpu/Mine.java").unwrap(), "class Mine {}");
}

#[test]
fn a_file_of_the_users_is_never_overwritten() {
    for file in ["src/a.rs", "java/app/gpu/S.java"] {
        let folder = Folder::with("struct S { int a; };");
        folder.put(file, "mine");
        folder.run(BOTH, 2, &["is in the way"]);
        let found = ["src/a.rs", "java/app/gpu/S.java"].map(|file| folder.read(file));
        assert_eq!(Vec::from_iter(found.into_iter().flatten()), ["mine"]);
    }
}

#[test]
fn a_failure_leaves_the_old_twins() {
    let folder = Folder::with("struct S { int a; };");
    folder.run(BOTH, 0, &[]);
    let before = folder.read("src/a.rs");
    folder.put("a.cuh", "struct S { int a[COUNT]; };");
    folder.run(BOTH, 2, &["a.cuh:1", "-D COUNT"]);
    assert_eq!(folder.read("src/a.rs"), before);
}

#[test]
fn two_headers_share_a_package() {
    let folder = Folder::with("const int N = 1; struct A { float3 p; };");
    folder.put("b.cuh", "const int N = 2; struct B { float3 p; };");
    let commands = ["a", "b"].map(|name| format!("mirror {name}.cuh --java java --package app"));
    commands.iter().for_each(|command| folder.run(command, 0, &[]));
    commands.iter().for_each(|command| folder.run(&format!("{command} --check"), 0, &[]));
    assert_mentions(folder.read("java/app/AConstants.java").unwrap(), &["int N = 1;"]);
    assert_mentions(folder.read("java/app/BConstants.java").unwrap(), &["int N = 2;"]);
}

#[test]
fn a_library_lends_only_the_types_that_are_needed() {
    let folder = Folder::with("#include <lib.h>\nstruct S { lib::Used used; };");
    folder.put(
        "third/lib.h",
        "namespace lib { struct Used { short a, b; }; struct Unused { int a; }; }",
    );
    folder.run("mirror a.cuh -Ithird", 0, &["lib::Unused: size 4", "Mirrored 3 types"]);
    folder.run(
        "mirror a.cuh --library third",
        0,
        &["lib_Used: size 4, alignment 2", "Mirrored 2 types"],
    );
}

#[test]
fn bad_arguments_are_explained() {
    let folder = Folder::with("struct S { int a; };");
    folder.run("mirror none.cuh -I nowhere -D 1=2", 2, &["none.cuh", "nowhere", "`-D 1=2`"]);
    folder.run("mirror a.cuh --java java", 2, &["--package"]);
    folder.run("mirror a.cuh --java java --package app.class", 2, &["app.class"]);
    folder.run("mirror a.cuh --rust .", 2, &["--rust needs a file"]);
    folder.run("mirror a.cuh --check", 2, &["--rust"]);
}
