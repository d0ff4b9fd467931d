//! What the fake pip cannot show: that this machine's pip, asked our way, gives the pinned file.

use cubind::manifest::Wheel;

use super::project::{CUBIND, Project, Run};
use crate::sync::helpers::put;

#[test]
fn pip_delivers_the_pinned_build_for_another_platform_whatever_the_project_constrains() {
    let project = Project::new();
    let publish = |build: &str, platform: &str| {
        let entries = [
            ("toy/include/cuda.h", &*format!("{build} {platform}")),
            ("toy-13.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 13.0\n"),
            ("toy-13.0.dist-info/WHEEL", "Wheel-Version: 1.0\n"),
        ];
        project.index.publish(&format!("toy-13.0-{build}-py3-none-{platform}.whl"), &entries)
    };
    // Left to itself, pip takes the host's platform and the highest build.
    let wheels =
        [publish("1", "win_arm64"), publish("2", "win_arm64"), publish("3", "manylinux1_x86_64")];
    project.pin(&wheels[0]);
    let link = |Wheel { file, sha256 }: &Wheel| {
        format!("<a href=\"../../index/{file}#sha256={sha256}\">{file}</a>\n")
    };
    let page: String = wheels.iter().map(link).collect();
    put(&project.index.path("simple/toy/index.html"), &format!("<!DOCTYPE html>\n{page}"));

    let folder = project.index.path("simple").into_os_string().into_encoded_bytes();
    let escape = |byte: u8| if byte == b'/' { "/".to_owned() } else { format!("%{byte:02X}") };
    let url = format!("file://{}", folder.into_iter().map(escape).collect::<String>());
    let mut command = project.command(CUBIND);
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"PIP_"))
    {
        command.env_remove(name);
    }
    put(&project.path("constraints.txt"), "toy==12.0\n");
    command.env("PIP_CONSTRAINT", "constraints.txt");
    command.env("PIP_REQUIRE_HASHES", "1").env("CUBIND_PIP", "python3 -m pip");
    command.env("PIP_CONFIG_FILE", "/dev/null").env("PIP_INDEX_URL", url);
    Run::of(command.arg("fetch")).ends_with(0, &[&wheels[0].file]);
}
