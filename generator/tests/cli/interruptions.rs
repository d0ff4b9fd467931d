//! Runs that are killed, cannot write, or meet each other.

use std::process::Stdio;

use cubind::manifest::FILE_NAME;

use super::project::{CUBIND, Project, Run, header};
use crate::sync::helpers::contents;

/// A project that has output, and whose next output has files too large for [`limited`].
fn outdated_project() -> Project {
    let project = Project::new();
    project.cubind(&["regenerate"]).ends_with(0, &[]);
    let more: String =
        (0..1000).map(|n| format!("#define CU_LONG_ENOUGH_NAME_{n} {n}\n")).collect();
    project.pin(&project.index.publish_release("13.0", &header(13000, &more)));
    project.edit(FILE_NAME, "0.1.0", "0.2.0");
    project.cubind(&["fetch"]).ends_with(0, &[]);
    project
}

/// Regenerates under a limit on the size of files. A write past it kills the process, or with
/// that signal ignored fails as on a full disk.
fn limited(project: &Project, prelude: &str) -> Run {
    let script = format!("{prelude}\nulimit -c 0; ulimit -f 32; exec \"$0\" regenerate");
    Run::of(project.command("sh").args(["-c", &script, CUBIND]))
}

#[track_caller]
fn assert_next_run_succeeds(project: &Project) {
    project.cubind(&["regenerate"]).ends_with(0, &[]);
    project.cubind(&["regenerate", "--out", "fresh"]).ends_with(0, &[]);
    assert!(contents(&project.path("generated")) == contents(&project.path("fresh")));
}

#[test]
fn a_failed_write_changes_nothing() {
    let project = outdated_project();
    let before = contents(&project.path("generated"));
    limited(&project, "trap '' XFSZ").ends_with(2, &["cannot write generated/"]);
    assert!(contents(&project.path("generated")) == before);
    assert_next_run_succeeds(&project);
}

#[test]
fn a_kill_in_mid_write_leaves_no_file_half_written() {
    let project = outdated_project();
    let before = contents(&project.path("generated"));
    assert_eq!(limited(&project, "").0.status.code(), None);
    let mut after = contents(&project.path("generated"));
    assert!(after.len() > before.len(), "it was killed before it wrote");
    after.retain(|path, _| !path.starts_with(".cubind-staging/"));
    assert!(after == before);
    assert_next_run_succeeds(&project);
}

#[test]
fn a_kill_in_mid_download_leaves_nothing_in_the_way() {
    let project = Project::new();
    project.index.set_fault(
        r#"while [ "$1" != --dest ]; do shift; done; echo half > "$2/half.whl"; kill -9 $PPID; exit"#,
    );
    assert_eq!(project.cubind(&["fetch"]).0.status.code(), None);
    let halves = || {
        let wheels = std::fs::read_dir(project.index.path("cache/wheels")).unwrap();
        wheels.filter(|home| home.as_ref().unwrap().path().join("partial").exists()).count()
    };
    assert_eq!(halves(), 1);
    project.index.set_fault("");
    project.cubind(&["fetch"]).ends_with(0, &[]);
    assert_eq!(halves(), 0);
}

#[test]
fn runs_at_once_on_a_cold_cache_all_succeed() {
    let project = Project::new();
    let start = |_| {
        let mut command = project.command(CUBIND);
        command.arg("regenerate").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for child in [(); 3].map(start) {
        Run(child.wait_with_output().unwrap()).ends_with(0, &[]);
    }
    assert_eq!(project.index.pip_calls().len(), 1);
    project.cubind(&["regenerate", "--check"]).ends_with(0, &[]);
}
