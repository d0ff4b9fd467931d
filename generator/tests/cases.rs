//! Each folder of `cases/` holds a tiny invented header per release (`12.0.h`), perhaps
//! `rules.toml`, and `expected.txt`: the `api.txt` or the error that they must give. With
//! `CUBIND_BLESS=1` the expected files are written instead, for review in the diff.

use std::fs;
use std::path::Path;

use crate::support::Invented;

fn outcome(case: &Path) -> String {
    let mut invented = Invented::new();
    for file in fs::read_dir(case).unwrap().map(|entry| entry.unwrap().path()) {
        let text = fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
        match file.extension().unwrap().to_str().unwrap() {
            "h" => invented = invented.release(file.file_stem().unwrap().to_str().unwrap(), &text),
            "toml" => invented = invented.with(&text),
            _ => {}
        }
    }
    let Ok(api) = invented.analyze() else { return invented.error() + "\n" };
    let listing = cubind::render::listing::render(&api);
    let is_own = |line: &&str| {
        !["#", "CUDA_", "CUresult", "cudaError"].iter().any(|start| line.starts_with(start))
    };
    listing.lines().filter(is_own).flat_map(|line| [line, "\n"]).collect()
}

fn run(stage: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("generator/tests/cases");
    let mut cases: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    cases.retain(|case| case.file_name().unwrap().to_str().unwrap().starts_with(stage));
    assert!(!cases.is_empty());
    for case in cases {
        let (found, expected) = (outcome(&case), case.join("expected.txt"));
        if std::env::var_os("CUBIND_BLESS").is_some() {
            fs::write(&expected, &found).unwrap();
        }
        let expected = fs::read_to_string(expected).unwrap().replace("\r\n", "\n");
        let diff = similar::TextDiff::from_lines(&expected, &found).unified_diff().to_string();
        assert!(found == expected, "{}:\n{diff}", case.display());
    }
}

#[test]
fn parse() {
    run("parse-");
}

#[test]
fn merge() {
    run("merge-");
}

#[test]
fn symbols() {
    run("symbols-");
}

#[test]
fn validate() {
    run("validate-");
}
