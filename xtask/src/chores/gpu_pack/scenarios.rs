//! The scenarios under `tests/gpu`. Each runs in a process of its own, so none can spoil another.

use anyhow::Result;
use xshell::cmd;

use super::Pack;
use crate::{jvm, repo};

pub fn pack_rust(pack: &mut Pack) -> Result<()> {
    let sh = repo::shell()?;
    for program in pack.cargo("tests/gpu/rust/Cargo.toml")? {
        let path = pack.dir().join(&program);
        for name in cmd!(sh, "{path}").read()?.lines() {
            pack.program(format!("rust/{name}"), format!("{program} {name}"));
        }
    }
    Ok(())
}

pub fn pack_java(pack: &mut Pack) -> Result<()> {
    const MAIN: &str = "scenarios.Main";
    pack.javac_all("scenarios", &["tests/gpu/java", "examples/java-gl/gl/HeadlessGl.java"])?;
    pack.file("tests/gpu/kernels", "classes/scenarios")?;

    let sh = repo::shell()?;
    let classes = [pack.dir().join("classes/scenarios")];
    let java = jvm::Runtime::plain()?.command(&jvm::bindings()?.jar, &classes)?;
    for name in sh.cmd(&java[0]).args(&java[1..]).arg(MAIN).read()?.lines() {
        let command = format!("java -Xcheck:jni -cp \"$JARS:classes/scenarios\" {MAIN} {name}");
        pack.program(format!("java/{name}"), command);
    }
    Ok(())
}
