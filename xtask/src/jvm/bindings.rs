//! Builds the jar as its Maven project does, in a fraction of the time.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use regex::Regex;

use super::{Jdk, NEWEST_CORE, OLDEST_CORE, cache, core, javac, search_path};
use crate::repo;

pub struct Bindings {
    pub jar: PathBuf,
    /// The jar, then its dependencies with the oldest LWJGL core.
    pub class_path: Vec<PathBuf>,
    /// What `javac -h` made.
    pub headers: PathBuf,
}

/// Whose native libraries go into the jar.
#[derive(Clone, Copy, Hash)]
pub enum Platforms {
    Host,
    /// Needs zig.
    All,
}

/// The jar of `generated/`, rebuilt only if that changed.
pub fn bindings() -> Result<Bindings> {
    bindings_from("bindings", &repo::root().join("generated"), Platforms::Host)
}

/// The jar of any output folder, built in `target/java/<name>-*`.
pub fn bindings_from(name: &str, generated: &Path, platforms: Platforms) -> Result<Bindings> {
    let sh = repo::shell()?;
    let jdk = Jdk::for_building()?;
    let dependencies = core(OLDEST_CORE)?;
    let project = generated.join("java");
    let pom = sh.read_file(project.join("pom.xml"))?;
    let coordinates = Regex::new(r"<artifactId>(.+)</artifactId>\s*<version>(.+)</version>")?;
    let (_, [artifact, version]) = coordinates.captures(&pom).context("no version")?.extract();
    let jar_name = format!("{artifact}-{version}.jar");

    let sources = [project.join("src/main/java")];
    let compiled = cache::built(&format!("{name}-classes"), &sources, (), |out| {
        let javac = javac::javac(&sh, &sources, &out.join("classes"))?;
        let javac = javac.arg("--module-path").arg(search_path(&core(NEWEST_CORE)?)?);
        // Linking a string concatenation at run time would slow the first call.
        let javac = javac.arg("-XDstringConcat=inline");
        javac.arg("-h").arg(out.join("headers")).run().ok().context("javac failed on the bindings")
    })?;

    let (builder, headers) = (project.join("src/build/BuildGlue.java"), compiled.join("headers"));
    let target = match platforms {
        Platforms::Host => "host",
        Platforms::All => "all",
    };
    let inputs = [generated.join("jni"), builder.clone(), headers.clone()];
    let natives = cache::built(&format!("{name}-glue-{target}"), &inputs, (), |out| {
        let java = jdk.tool(&sh, "java").arg(&builder).arg(target);
        Ok(java.args([&generated.join("jni"), &headers, out]).run()?)
    })?;

    let contents = [compiled.join("classes"), natives, project.join("src/main/resources")];
    let packed = cache::built(&format!("{name}-jar-{target}"), &contents, &jar_name, |out| {
        let jar = jdk.tool(&sh, "jar").args(["--create", "--file"]).arg(out.join(&jar_name));
        Ok(contents.iter().fold(jar, |jar, folder| jar.arg("-C").arg(folder).arg(".")).run()?)
    })?;
    let jar = packed.join(jar_name);
    Ok(Bindings { class_path: [vec![jar.clone()], dependencies].concat(), jar, headers })
}
