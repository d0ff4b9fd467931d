//! Lists every struct and union of the crate, so that the tests pick up new ones by themselves.

use std::path::Path;
use std::{env, fs};

const SOURCES: &str = "../../../generated/rust/src";

fn main() -> std::io::Result<()> {
    println!("cargo:rerun-if-changed={SOURCES}");
    let mut checks = String::new();
    for module in fs::read_dir(SOURCES)? {
        let Ok(text) = fs::read_to_string(module?.path().join("structs.rs")) else { continue };
        let mut lines = text.lines().peekable();
        while let Some(line) = lines.next() {
            let is_opaque = lines.peek().is_some_and(|field| field.contains("_opaque:"));
            if let (["pub", "struct" | "union", name, ..], false) =
                (&line.split(' ').collect::<Vec<_>>()[..], is_opaque)
            {
                checks += &format!("check::<{name}>({name:?}),\n");
            }
        }
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&out).join("every_record.rs"), format!("[{checks}]"))
}
