//! Compiles every code sample of the README and the docs, and follows their links.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use regex::Regex;

use super::{Outcome, Suite};
use crate::{jvm, repo};

pub const SUITES: &[Suite] = &[
    Suite { name: "docs-links", run: links },
    Suite { name: "docs-rust", run: rust_samples },
    Suite { name: "docs-java", run: java_samples },
];

fn pages() -> Result<Vec<(PathBuf, String)>> {
    let files = repo::files(&["*.md"])?.into_iter().map(|file| repo::root().join(file));
    files.map(|file| Ok((file.clone(), std::fs::read_to_string(file)?))).collect()
}

/// Each block fenced as `language`, under a name that tells its page.
fn samples(language: &str) -> Result<Vec<(String, String)>> {
    let fence = Regex::new(&format!(r"(?ms)^```{language}\n(.*?)^```"))?;
    let mut found = Vec::new();
    for (file, text) in pages()? {
        let page = file.strip_prefix(repo::root())?.to_string_lossy().to_lowercase();
        let page = page.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let blocks = fence.captures_iter(&text).zip(1..);
        found.extend(
            blocks.map(|(block, number)| (format!("{page}_{number}"), block[1].to_owned())),
        );
    }
    ensure!(!found.is_empty(), "no page has a {language} sample");
    Ok(found)
}

fn rust_samples() -> Result<Outcome> {
    let sh = repo::shell()?;
    let package = repo::scratch("docs")?.join("rust");
    sh.remove_path(package.join("src"))?;
    let samples = samples("rust")?;
    for (name, code) in &samples {
        let program = if code.contains("fn main(") {
            code.clone()
        } else {
            format!("fn main() {{\n{code}}}")
        };
        sh.write_file(
            package.join(format!("src/bin/{name}.rs")),
            format!("#![allow(unused)]\n{program}"),
        )?;
    }
    let manifest = repo::scratch_package(&package, &repo::root().join("generated/rust"), "")?;
    repo::cargo(&sh, "check", manifest).run()?;
    println!("{} Rust samples compile", samples.len());
    Ok(Outcome::Passed)
}

fn java_samples() -> Result<Outcome> {
    let sh = repo::shell()?;
    let folder = repo::scratch("docs")?.join("java");
    sh.remove_path(&folder)?;
    let class = Regex::new(r"class (\w+)")?;
    let samples = samples("java")?;
    for (name, code) in &samples {
        let class =
            class.captures(code).with_context(|| format!("sample {name} is no whole class"))?;
        // A package each, since two pages may use one class name.
        sh.write_file(
            folder.join(format!("{name}/{}.java", &class[1])),
            format!("package {name}; {code}"),
        )?;
    }
    jvm::compile("docs", &[folder], &jvm::bindings()?.class_path)?;
    println!("{} Java samples compile", samples.len());
    Ok(Outcome::Passed)
}

fn links() -> Result<Outcome> {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)")?;
    let mut broken = Vec::new();
    for (file, text) in pages()? {
        for found in link.captures_iter(&text) {
            let target =
                if found[1].is_empty() { file.clone() } else { file.with_file_name(&found[1]) };
            if !target.exists()
                || found.get(2).is_some_and(|anchor| !has_heading(&target, anchor.as_str()))
            {
                broken.push(format!("{}: {}", file.display(), &found[0][1..]));
            }
        }
    }
    ensure!(broken.is_empty(), "these links lead nowhere:\n{}", broken.join("\n"));
    Ok(Outcome::Passed)
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let text = std::fs::read_to_string(page).unwrap_or_default().to_lowercase();
    text.lines().filter(|line| line.starts_with('#')).any(|heading| {
        let words = heading.trim_start_matches(['#', ' ']).replace(' ', "-");
        words.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).eq(anchor.chars())
    })
}
