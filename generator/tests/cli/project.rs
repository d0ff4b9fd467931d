//! A user's folder with a manifest of one invented release.

use std::fmt;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::LazyLock;

use cubind::fetch::{self, Cache};
use cubind::manifest::{FILE_NAME, Manifest, Wheel};

use crate::fetch::index::Index;
use crate::sync::helpers::{assert_mentions, put};

pub const CUBIND: &str = env!("CARGO_BIN_EXE_cubind");

/// The pinned libclang, in the user's own cache.
static LIBCLANG: LazyLock<PathBuf> = LazyLock::new(|| {
    fetch::libclang(&Manifest::built_in().unwrap(), &Cache::for_user().unwrap(), &|_, _| ())
        .unwrap()
});

/// A `cuda.h` with `more` at its end.
pub fn header(version: u32, more: &str) -> String {
    format!(
        "#define CUDA_VERSION {version}
typedef enum cudaError_enum {{ CUDA_SUCCESS = 0, CUDA_ERROR_NO_DEVICE = 100 }} CUresult;
CUresult cuInit(unsigned int Flags);
{more}\n"
    )
}

pub struct Project {
    pub index: Index,
}

impl Project {
    pub fn new() -> Self {
        let project = Self { index: Index::new() };
        project.pin(&project.index.publish_release("13.0", &header(13000, "")));
        // libclang is too large to invent or copy, so its folder is borrowed.
        let home = LIBCLANG.ancestors().nth(2).unwrap();
        let wheels = project.index.path("cache/wheels");
        fs::create_dir_all(&wheels).unwrap();
        std::os::unix::fs::symlink(home, wheels.join(home.file_name().unwrap())).unwrap();
        project
    }

    /// Writes the manifest, with `wheel` as release 13.0.
    pub fn pin(&self, wheel: &Wheel) {
        let libclang = Manifest::built_in().unwrap().libclang;
        let pin = |wheel: &Wheel| format!("file = {:?}\nsha256 = {:?}\n", wheel.file, wheel.sha256);
        let mut text = format!(
            "{}\n[libclang]\nversion = {:?}\n",
            include_str!("settings.toml"),
            libclang.version
        );
        for (host, wheel) in &libclang.wheel {
            text += &format!("[libclang.wheel.{host}]\n{}", pin(wheel));
        }
        text += &format!("[[release]]\nversion = \"13.0\"\n[[release.wheel]]\n{}", pin(wheel));
        put(&self.path(FILE_NAME), &text);
    }

    pub fn edit(&self, file: &str, from: &str, to: &str) {
        let text = self.read(file);
        assert_mentions(&text, &[from]);
        put(&self.path(file), &text.replacen(from, to, 1));
    }

    pub fn add_rule(&self, rule: &str) {
        self.edit(FILE_NAME, "[libclang]", &format!("{rule}\nreason = 'A test.'\n[libclang]"));
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.index.path("work").join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// `program`, in the project's folder and with its cache and pip.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env_remove("CLICOLOR_FORCE");
        command.env("CUBIND_CACHE", self.index.path("cache"));
        command.env("CUBIND_PIP", self.index.path("pip"));
        command
    }

    pub fn cubind(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(CUBIND).args(arguments))
    }
}

pub struct Run(pub Output);

impl Run {
    pub fn of(command: &mut Command) -> Self {
        Self(command.output().unwrap())
    }

    /// Checks the exit status, and that `words` were printed on either stream.
    #[track_caller]
    pub fn ends_with(self, status: i32, words: &[&str]) -> Self {
        assert_eq!(self.0.status.code(), Some(status), "{self}");
        assert_mentions(&self, words);
        self
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Output { stdout, stderr, .. } = &self.0;
        write!(f, "{}{}", String::from_utf8_lossy(stderr), String::from_utf8_lossy(stdout))
    }
}
