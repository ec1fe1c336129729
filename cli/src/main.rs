//! The `patchcue` command: it parses arguments, and calls the tools or the editor.

mod build;
mod check;
mod edit;
mod flags;
mod ids;
mod import;
mod inspect;
mod matching;
mod play;
mod render;
mod replay;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use patchcue_tools::Error;

/// Procedural sound for games. With no command, it opens the editor.
#[derive(Parser)]
#[command(name = "patchcue", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit status: 0 for success, 1 for a bad file or a finding, 2 for a wrong call.")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    edit: edit::Edit,
}

#[derive(Subcommand)]
enum Command {
    /// Open the editor
    Edit(edit::Edit),
    /// Play a patch on the default device
    Play(play::PlayCommand),
    /// Render a patch, or a folder of them, to WAV
    Render(render::Render),
    /// Render a scene to WAV
    Replay(replay::Replay),
    /// Turn sfxr, jsfxr, as3sfxr, Bfxr or ZzFX sounds into patches
    Import(import::Import),
    /// Make a patch that sounds like a recording
    Match(matching::Match),
    /// Print the length, peak, loudness, cost and memory of patches, or draw one
    Inspect(inspect::Inspect),
    /// Play patches in many ways, and report clicks, clipping and other faults
    Check(check::Check),
    /// Write constants for a bank's cues, parameters, choices and triggers
    Ids(ids::Ids),
    /// Compile a folder, with its mixer and audio files, into one file for a game
    Build(build::Build),
}

/// How a command ends, if it has not failed outright.
type Outcome = Result<ExitCode, Error>;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.command {
        None => arguments.edit.refuse_mistyped_command().and_then(edit::Edit::run),
        Some(Command::Edit(command)) => command.run(),
        Some(Command::Play(command)) => command.run(),
        Some(Command::Render(command)) => command.run(),
        Some(Command::Replay(command)) => command.run(),
        Some(Command::Import(command)) => command.run(),
        Some(Command::Match(command)) => command.run(),
        Some(Command::Inspect(command)) => command.run(),
        Some(Command::Check(command)) => command.run(),
        Some(Command::Ids(command)) => command.run(),
        Some(Command::Build(command)) => command.run(),
    };
    outcome.unwrap_or_else(|error| {
        let failure = terminal::fail(&error);
        if matches!(error, Error::Call(_)) { ExitCode::from(2) } else { failure }
    })
}
