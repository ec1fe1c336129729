//! The game scene beside the last release. Both engines play the release's own patches, so that an edit
//! to the library cannot move the figure, and they take turns.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::ValueEnum;

use crate::game::scene::{GameScene, Placement, TICKS};
use crate::table::{Table, Target, number};
use crate::vectors::Vectors;
use crate::{Options, Result, in_repository, library, process};

const COMMIT: &str = "d7b9547";
const PACKAGE: &str = "patchcue-bench";

/// What one engine took over the scene.
#[derive(Debug, PartialEq)]
struct Share {
    percent_of_core: f64,
    heard: f64,
}

pub fn report(options: &Options) -> Result<()> {
    let source = unpack()?;
    let folder = source.join("patches");
    let mut patches = library::patches(&folder, options)?;
    // The release's scene leaves out each cue that feeds a subpatch, such as the guns and the footsteps.
    patches.retain(|patch| !patch.uses(&folder, &["Input"]));
    if patches.is_empty() {
        return Ok(());
    }
    let program = match &options.release_bench {
        Some(program) if program.is_file() => program.clone(),
        Some(program) => return Err(format!("`--release-bench`: no file `{}`", program.display()).into()),
        None => build(&source)?,
    };
    let mut shares = Table::new(["Vectors", "The release", "Now"]);
    let mut gains = Table::of_figures();
    for vectors in options.widths() {
        let level = vectors.level()?;
        let scene = GameScene { patches: &patches, placement: Placement::Game, level, ticks: TICKS };
        let mut released = Vec::new();
        let mut present = Vec::new();
        for _ in 0..options.rounds {
            released.push(run_release(&program, vectors, options)?);
            let callbacks = scene.run()?;
            present.push(Share { percent_of_core: callbacks.percent_of_core(), heard: callbacks.heard });
        }
        let [released, present] = [least(released)?, least(present)?];
        let cell = |share: &Share| format!("{}%, {:.0} heard", number(share.percent_of_core), share.heard);
        shares.row([vectors.name().into(), cell(&released), cell(&present)]);
        let gain = released.percent_of_core / present.percent_of_core;
        gains.figure(&format!("Speed over the release, {}", vectors.name()), gain, "×", Target::AtLeast(2.0));
    }
    let count = patches.len();
    shares.print(&format!(
        "### Beside the release\n\nShare of a core, for the game on {count} of its patches."
    ));
    gains.print("");
    Ok(())
}

fn least(shares: Vec<Share>) -> Result<Share> {
    Ok(shares
        .into_iter()
        .min_by(|a, b| a.percent_of_core.total_cmp(&b.percent_of_core))
        .ok_or("no rounds")?)
}

/// The folder with the release's source. Its files keep their dates, so a build in it stays fresh.
fn unpack() -> Result<PathBuf> {
    let folder = in_repository("target/peers").join(COMMIT);
    fs::create_dir_all(&folder)?;
    let archive = folder.with_extension("tar");
    let mut git = Command::new("git");
    process::output(git.current_dir(in_repository(".")).args(["archive", COMMIT, "-o"]).arg(&archive))?;
    process::output(Command::new("tar").current_dir(&folder).arg("-xf").arg(&archive))?;
    Ok(folder)
}

fn build(source: &Path) -> Result<PathBuf> {
    eprintln!("Building the release, {COMMIT}");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--locked", "--package", PACKAGE, "--target-dir", "target"]);
    process::output(cargo.current_dir(source))?;
    Ok(source.join("target/release").join(PACKAGE))
}

fn run_release(program: &Path, vectors: Vectors, options: &Options) -> Result<Share> {
    let width = vectors.to_possible_value().ok_or("a width has no name")?;
    let mut command = Command::new(program);
    command.args(["game", "--rounds", "1", "--vectors", width.get_name()]);
    for part in &options.only {
        command.args(["--only", part]);
    }
    let tables = String::from_utf8(process::output(&mut command)?)?;
    read_share(&tables).ok_or_else(|| format!("`{}` printed no share of a core", program.display()).into())
}

/// From the first of the release's tables, which is for the whole library.
fn read_share(tables: &str) -> Option<Share> {
    let row = tables.lines().find_map(|row| row.strip_prefix("| Game: share of a core, "))?;
    let (heard, _) = row.split_once(' ')?;
    let percent = row.split('|').nth(1)?.trim().strip_suffix('%')?;
    Some(Share { percent_of_core: percent.parse().ok()?, heard: heard.parse().ok()? })
}

#[cfg(test)]
mod tests {
    use super::{Share, read_share};

    #[test]
    fn the_share_is_that_of_the_game_on_the_whole_library() {
        let tables = "| Mix: share of a core, 990 voices heard  | 27.0% | at most 15% | **no** |\n\
                      | Game: share of a core, 985 voices heard | 35.2% | at most 10% | **no** |\n\n\
                      | Game: share of a core, 970 voices heard | 12.6% | at most 10% | **no** |\n";
        assert_eq!(read_share(tables), Some(Share { percent_of_core: 35.2, heard: 985.0 }));
        assert_eq!(read_share("error"), None);
    }
}
