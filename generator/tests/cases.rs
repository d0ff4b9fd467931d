//! Each folder of `cases/` is a test. It holds a tiny invented header per release (`12.0.h`), perhaps
//! `rules.toml`, and `expected.snap`: the `api.txt` or the error that they must give.

#[expect(dead_code, reason = "the other tests use the rest")]
mod support;

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Trial};

use crate::support::Invented;

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("generator/tests/cases");
    let trial = |entry: std::io::Result<fs::DirEntry>| {
        let case = entry.unwrap().path();
        Trial::test(case.file_name().unwrap().to_str().unwrap().to_owned(), move || {
            let mut settings = insta::Settings::new();
            settings.set_snapshot_path(&case);
            settings.set_prepend_module_to_snapshot(false);
            settings.set_omit_expression(true);
            settings.bind(|| insta::assert_snapshot!("expected", outcome(&case)));
            Ok(())
        })
    };
    let mut trials: Vec<_> = fs::read_dir(folder).unwrap().map(trial).collect();
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn outcome(case: &Path) -> String {
    let mut invented = Invented::new();
    for file in fs::read_dir(case).unwrap().map(|entry| entry.unwrap().path()) {
        let text = fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
        match file.extension().unwrap().to_str().unwrap() {
            "h" => invented = invented.release(file.file_stem().unwrap().to_str().unwrap(), &text),
            "toml" => invented = invented.with(&text),
            "snap" | "new" => {}
            _ => panic!("{} is no part of a case", file.display()),
        }
    }
    let Ok(api) = invented.analyze() else { return invented.error() + "\n" };
    let listing = cubind::render::listing::render(&api);
    let is_own = |line: &&str| {
        !["#", "CUDA_", "CUresult", "cudaError"].iter().any(|start| line.starts_with(start))
    };
    listing.lines().filter(is_own).flat_map(|line| [line, "\n"]).collect()
}
