//! Runs other programs.

use std::process::Command;

use crate::Result;

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().map_err(|error| not_started(command, &error))?;
    if !output.status.success() {
        let (name, errors) = (command.get_program().display(), String::from_utf8_lossy(&output.stderr));
        return Err(format!("`{name}` failed with {}\n{errors}", output.status).into());
    }
    Ok(output.stdout)
}

pub fn not_started(command: &Command, error: &std::io::Error) -> String {
    format!("cannot run `{}`: {error}. `scripts/bench` installs the peers", command.get_program().display())
}
