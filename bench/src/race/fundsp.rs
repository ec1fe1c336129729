//! FunDSP, built for this processor with link-time optimisation.

use std::path::PathBuf;
use std::process::Command;

use super::{Form, program};
use crate::{Result, in_repository, process};

const PACKAGE: &str = "patchcue-bench-fundsp";

fn build() -> Result<PathBuf> {
    let folder = in_repository("target/peers/fundsp");
    process::output(
        Command::new(env!("CARGO"))
            .args(["build", "--release", "--package", PACKAGE, "--target-dir"])
            .arg(&folder)
            .current_dir(in_repository("bench"))
            .env("RUSTFLAGS", "-C target-cpu=native")
            .env("CARGO_PROFILE_RELEASE_LTO", "true")
            .env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1"),
    )?;
    Ok(folder.join("release").join(PACKAGE))
}

pub fn forms(sound: &'static str) -> Result<Vec<Form>> {
    let names: &[&str] = match sound {
        "chime" | "bell" => &["sine"],
        "bang" => &["svf", "biquad"],
        "laser" | "wobble" => &["table", "polyblep"],
        "whoosh" => &["svf"],
        "whisper" => &["svf", "bank"],
        "clang" => &["bank"],
        "hall" => &["network", "loop"],
        // Its granular synthesiser builds a graph for each grain, and is marked as unfinished.
        _ => return Ok(Vec::new()),
    };
    let path = build()?;
    let form = |&name: &&'static str| {
        let path = path.clone();
        Form::new(name, move |job| program::run(Command::new(&path).args([sound, name]), job))
    };
    Ok(names.iter().map(form).collect())
}
