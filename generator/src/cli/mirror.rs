//! `cubind mirror`.

use std::path::{Path, PathBuf};

use super::fetch::show_progress;
use super::project::ManifestArg;
use super::terminal::{self, count};
use super::{Context, Status, output};
use crate::error::{Problem, Result};
use crate::fetch::Cache;
use crate::mirror::{BANNER, Mirror, Source};
use crate::model::TypeKind;
use crate::render::Files;
use crate::sync::{Ownership, Target};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("output").multiple(true))]
#[command(after_help = "With neither --rust nor --java, it lists the structs and their layouts.")]
pub struct Args {
    /// A CUDA C++ header
    header: PathBuf,
    /// A folder in which to look for included headers; may be repeated
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// As -I, for a library whose types are to be mirrored only where yours need them
    #[arg(long, value_name = "DIR")]
    library: Vec<PathBuf>,
    /// Defines a macro, as NAME, NAME=VALUE or 'NAME(x)=VALUE'; may be repeated
    #[arg(short = 'D', value_name = "NAME=VALUE")]
    define: Vec<String>,
    /// The Rust file to write
    #[arg(long, value_name = "FILE", group = "output")]
    rust: Option<PathBuf>,
    /// The Java source root to write to, such as src/main/java
    #[arg(long, value_name = "DIR", requires = "package", group = "output")]
    java: Option<PathBuf>,
    /// The Java package; namespaces become packages below it
    #[arg(long, value_name = "NAME", requires = "java")]
    package: Option<String>,
    /// Writes nothing, names each file that is out of date, and exits 1 if there is one
    #[arg(long, requires = "output")]
    check: bool,
    #[command(flatten)]
    manifest: ManifestArg,
}

pub(super) fn run(args: &Args, context: &Context<'_>) -> Result<Status> {
    args.package.as_deref().map(crate::manifest::java_package).transpose()?;
    let rust_place = args.rust.as_deref().map(folder_and_name).transpose()?;
    let source = Source {
        header: args.header.clone(),
        include_dirs: args.include.clone(),
        library_dirs: args.library.clone(),
        defines: args.define.clone(),
    };
    let project = args.manifest.open(context)?;
    let mirror = Mirror::read(&source, &project.manifest, &Cache::for_user()?, &show_progress)?;
    mirror.skipped.iter().chain(&mirror.warnings).for_each(terminal::warning);

    let any_twin = Ownership::Marked { mark: BANNER, sweep: false };
    let mut places = Vec::new();
    if let Some((folder, name)) = rust_place {
        places.push((Files::from([(name, mirror.rust()?)]), folder, any_twin));
    }
    let banner = mirror.java_banner(args.package.as_deref().unwrap_or_default());
    if let (Some(root), Some(package)) = (&args.java, &args.package) {
        let folder = package.split('.').fold(root.clone(), |folder, part| folder.join(part));
        let mut files = mirror.java(package)?;
        let shared = take_shared(&mut files, &folder, &banner);
        places.push((files, folder.clone(), Ownership::Marked { mark: &banner, sweep: true }));
        places.extend((!shared.is_empty()).then_some((shared, folder, any_twin)));
    }
    let targets: Vec<_> = (places.iter())
        .map(|(files, folder, ownership)| Target { files, folder, ownership: *ownership })
        .collect();

    if args.check {
        return output::check(&targets, context);
    }
    if targets.is_empty() {
        list(&mirror);
    }
    output::write(&targets)?;
    let (types, constants) = (mirror.api.types.len(), mirror.api.constants.len());
    let (types, constants) = (count(types, "type"), count(constants, "constant"));
    terminal::say(format!("Mirrored {types} and {constants}; skipped {}", mirror.skipped.len()));
    Ok(Status::Done)
}

fn folder_and_name(file: &Path) -> Result<(PathBuf, String)> {
    let name = file.file_name().and_then(|name| name.to_str()).filter(|_| !file.is_dir());
    let name = name.ok_or_else(|| {
        Problem::new(format!("--rust needs a file, and {} is none", file.display()))
            .help("write it like --rust src/records.rs")
    })?;
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    Ok((folder.unwrap_or(Path::new(".")).to_owned(), name.to_owned()))
}

/// Takes out the classes that were first written for another header, such as `float3`. They keep
/// that header's banner, so that the two do not rewrite each other's files.
fn take_shared(files: &mut Files, folder: &Path, banner: &str) -> Files {
    let mut shared = Files::new();
    files.retain(|path, text| {
        let found = std::fs::read_to_string(folder.join(path)).unwrap_or_default();
        let theirs =
            found.lines().next().filter(|&line| line.starts_with(BANNER) && line != banner);
        shared.extend(theirs.map(|theirs| (path.clone(), text.replacen(banner, theirs, 1))));
        theirs.is_none()
    });
    shared
}

fn list(mirror: &Mirror) {
    for (name, named) in &mirror.api.types {
        let TypeKind::Record(record) = &named.kind else { continue };
        terminal::say(format!("{name}: size {}, alignment {}", record.size, record.align));
        for field in &record.fields {
            let bits = field.bits.map(|bits| format!(" : {}, from bit {}", bits.width, bits.start));
            let declaration = field.ty.c_declaration(&field.name) + &bits.unwrap_or_default();
            terminal::say(format!("{:>8}  {declaration}", field.offset));
        }
    }
}
