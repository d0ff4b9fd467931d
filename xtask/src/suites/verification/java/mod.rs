pub fn program() -> anyhow::Result<&'static super::rust::Program> {
    anyhow::bail!("later")
}
