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
use crate::sync::{Ownership, Target, Transaction};

/// As on Linux. More of them in a row are a loop.
const MOST_LINKS: usize = 40;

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

    let java_place = args.java.as_deref().zip(args.package.as_deref()).map(|(root, package)| {
        (root, package, package.split('.').fold(root.to_owned(), |folder, part| folder.join(part)))
    });
    // Another header's run must not come between reading the package and writing it.
    let folders =
        rust_place.iter().map(|(folder, _)| folder).chain(java_place.iter().map(|it| &it.2));
    let transaction = Transaction::begin(folders.filter(|_| !args.check).map(PathBuf::as_path))?;

    let mut places = Vec::new();
    if let Some((folder, name)) = rust_place {
        places.push((Files::from([(name, mirror.rust()?)]), Vec::new(), folder));
    }
    if let Some((root, package, folder)) = java_place {
        let update = mirror.update_package(root, package, &folder)?;
        update.warnings.iter().for_each(terminal::warning);
        places.push((update.files, update.left_overs, folder));
    }
    let targets: Vec<_> = (places.iter())
        .map(|(files, left_overs, folder)| Target {
            files,
            folder,
            ownership: Ownership::Marked { mark: BANNER, left_overs },
        })
        .collect();

    if args.check {
        return output::check(&targets, context);
    }
    if targets.is_empty() {
        list(&mirror);
    }
    output::write(transaction, &targets)?;
    let (types, constants) = (mirror.api.types.len(), mirror.api.constants.len());
    let (types, constants) = (count(types, "type"), count(constants, "constant"));
    terminal::say(format!("Mirrored {types} and {constants}; skipped {}", mirror.skipped.len()));
    Ok(Status::Done)
}

fn folder_and_name(file: &Path) -> Result<(PathBuf, String)> {
    let file = &behind_links(file);
    let name = file.file_name().and_then(|name| name.to_str()).filter(|_| !file.is_dir());
    let name = name.ok_or_else(|| {
        Problem::new(format!("--rust needs a file, and {} is none", file.display()))
            .help("write it like --rust src/records.rs")
    })?;
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    Ok((folder.unwrap_or(Path::new(".")).to_owned(), name.to_owned()))
}

/// The file that a link leads to, whether or not that exists yet.
fn behind_links(file: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(file.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default()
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
