//! `regenerate` and its options.

use std::fs;

use cubind::manifest::FILE_NAME;

use super::project::{CUBIND, Project, Run, header};
use crate::sync::helpers::{assert_mentions, contents, put};

#[test]
fn it_shows_downloads_writes_beside_the_manifest_and_sums_up() {
    let project = Project::new();
    fs::create_dir(project.path("below")).unwrap();
    let run = Run::of(project.command(CUBIND).arg("regenerate").current_dir(project.path("below")));
    let run = run.ends_with(0, &["Downloading toy_runtime-13.0.0", "CUDA 13.0", "1 function,"]);
    assert!(!run.to_string().contains(['\x1b', '\r']), "{run}");
    assert_mentions(project.read("generated/api.txt"), &["cuInit"]);
}

#[test]
fn after_fetch_it_needs_no_pip() {
    let project = Project::new();
    project.cubind(&["fetch"]).ends_with(0, &["1 release "]);
    assert!(!project.path("generated").exists());
    fs::remove_file(project.index.path("pip")).unwrap();
    project.cubind(&["regenerate"]).ends_with(0, &[]);
}

#[test]
fn check_names_each_difference_and_the_command_that_mends_it() {
    let project = Project::new();
    let check = ["regenerate", "--check", "--out", "my bindings"];
    let mend = ["regenerate", "--out", "my bindings"];
    project.cubind(&mend).ends_with(0, &[]);
    project.cubind(&check).ends_with(0, &["up to date"]);

    project.edit("my bindings/rust/Cargo.toml", "0.1.0", "9.9.9");
    fs::remove_file(project.path("my bindings/NOTICE")).unwrap();
    project.edit("my bindings/.cubind-files", "NOTICE\n", "NOTICE\nold.txt\n");
    put(&project.path("my bindings/old.txt"), "written by an earlier run");
    let before = contents(&project.path(""));
    let report = project.cubind(&check).ends_with(
        1,
        &[
            "changed: my bindings/rust/Cargo.toml",
            "missing: my bindings/NOTICE",
            "left-over: my bindings/old.txt",
            "\n    cubind regenerate --out 'my bindings'\n",
        ],
    );
    let report = report.to_string();
    let shows = |sign, name| report.lines().any(|l| l.trim().starts_with(sign) && l.contains(name));
    assert!(shows('-', "9.9.9") && shows('+', "0.1.0"), "{report}");
    assert_eq!(contents(&project.path("")), before);

    project.cubind(&mend).ends_with(0, &["2 files written", "1 removed"]);
    project.cubind(&check).ends_with(0, &[]);
}

#[test]
fn the_guard_stops_a_removal_and_check_only_shows_it() {
    let project = Project::new();
    project.cubind(&["regenerate"]).ends_with(0, &[]);
    let before = contents(&project.path("generated"));
    project.add_rule("[[rule.skip]]\nitem = 'cuInit'");
    project.cubind(&["regenerate", "--check"]).ends_with(1, &["changed: generated/api.txt"]);
    project.cubind(&["regenerate"]).ends_with(2, &["`cuInit`", "[[rule.accept]]"]);
    assert!(contents(&project.path("generated")) == before);
}

#[test]
fn a_checkout_with_crlf_passes_the_check() {
    let project = Project::new();
    project.cubind(&["regenerate"]).ends_with(0, &[]);
    for (file, text) in contents(&project.path("")) {
        put(&project.path(&file), &text.replace('\n', "\r\n"));
    }
    project.cubind(&["regenerate", "--check"]).ends_with(0, &[]);
}

#[test]
fn someone_elses_generated_folder_is_not_taken_over() {
    let project = Project::new();
    put(&project.path("generated/NOTICE"), "mine");
    put(&project.path("generated/messages.rs"), "mine");
    project.cubind(&["regenerate"]).ends_with(2, &["generated/NOTICE is in the way"]);
    assert_eq!(contents(&project.path("generated")).len(), 2);

    fs::remove_file(project.path("generated/NOTICE")).unwrap();
    project.cubind(&["regenerate"]).ends_with(0, &[]);
    assert_eq!(project.read("generated/messages.rs"), "mine");
}

#[test]
fn a_new_java_package_leaves_nothing_of_the_old_one() {
    let project = Project::new();
    let files_in = |package: &str| {
        contents(&project.path("generated")).keys().filter(|path| path.contains(package)).count()
    };
    project.cubind(&["regenerate"]).ends_with(0, &[]);
    let before = files_in("/first/");
    project.edit(FILE_NAME, "example.first", "example.second");
    project.add_rule("[[rule.accept]]\nitem = '*'\nversion = '0.1.0'");
    project.cubind(&["regenerate"]).ends_with(0, &[]);
    assert!(before > 0);
    assert_eq!((files_in("/first/"), files_in("/second/")), (0, before));
}

#[test]
fn include_adds_a_newer_release_or_stands_in_for_a_pinned_one() {
    let project = Project::new();
    for (number, releases) in [(14000, "CUDA 13.0 to 14.0 (2 releases)"), (13000, "(1 release)")] {
        put(&project.path("kit/include/cuda.h"), &header(number, "CUresult cuLocal(int x);"));
        project.cubind(&["regenerate", "--include", "kit", "--out", "o"]).ends_with(0, &[releases]);
        assert_mentions(project.read("o/api.txt"), &["cuLocal"]);
        fs::remove_dir_all(project.path("o")).unwrap();
    }
    project.cubind(&["regenerate", "--include", "kit"]).ends_with(2, &["--out"]);
}

#[test]
fn a_manifest_without_releases_needs_a_toolkit() {
    let project = Project::new();
    let manifest = project.read(FILE_NAME);
    put(&project.path(FILE_NAME), manifest.split("[[release]]").next().unwrap());
    project.cubind(&["regenerate"]).ends_with(2, &["pins no release"]);
    put(&project.path("kit/cuda.h"), &header(13000, ""));
    project.cubind(&["regenerate", "--include", "kit", "--out", "o"]).ends_with(0, &[]);
}

#[test]
fn the_summary_names_pointers_without_a_rule_and_counts_what_is_left_out() {
    let project = Project::new();
    let more = "CUresult cuMystery(void *blob);\nCUresult cuOdd(int x);";
    project.pin(&project.index.publish_release("13.0", &header(13000, more)));
    project.add_rule("[[rule.skip]]\nitem = 'cuOdd'");
    let words = ["warning: 1 pointer without a rule", "cuMystery: blob", "1 left out"];
    project.cubind(&["regenerate"]).ends_with(0, &words);
}

#[test]
fn device_objects_that_are_left_out_get_a_warning() {
    Project::new()
        .cubind(&["regenerate"])
        .ends_with(0, &["warning: the jar has no device objects"]);
}

#[test]
fn names_that_no_release_has_get_a_warning() {
    let project = Project::new();
    let more = "error_text = [\"cuText\"]\n[[header]]\ntypedefs = \"cudaTypo.h\"";
    project.edit(FILE_NAME, "\n[[header]]", more);
    let words = [":13: no release has `cuText`", ":15: no release has `cudaTypo.h`"];
    project.cubind(&["regenerate"]).ends_with(0, &words);
}

#[test]
fn bad_input_leaves_the_output_as_it_was() {
    let project = Project::new();
    project.cubind(&["regenerate"]).ends_with(0, &[]);
    let before = contents(&project.path("generated"));

    project.pin(&project.index.publish_release("13.0", &header(13000, "this is no C")));
    project.cubind(&["regenerate"]).ends_with(2, &["cuda.h:4: "]);
    project.edit(FILE_NAME, "default_major", "default_mayor");
    let run = project.cubind(&["regenerate"]).ends_with(2, &[&format!("error: {FILE_NAME}:5: ")]);
    assert!(run.0.stdout.is_empty());
    assert_eq!(contents(&project.path("generated")), before);
}
