//! Measures Patchcue, alone and beside its peers, and prints the figures as Markdown.

mod calls;
mod game;
mod kinds;
mod library;
mod link;
mod offline;
mod overload;
mod process;
mod race;
mod recordings;
mod release;
mod scaling;
mod space;
mod table;
mod timing;
mod vectors;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use race::{Peer, races};
use vectors::Vectors;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Measures Patchcue, alone and beside its peers, and prints the figures as Markdown.
#[derive(Parser)]
struct Options {
    /// What to measure; everything, if left out
    #[arg(value_enum)]
    sections: Vec<Section>,
    /// Only the sounds, kinds and patches whose names hold one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// The library to measure
    #[arg(long, value_name = "FOLDER", default_value_os_t = in_repository("patches"))]
    patches: PathBuf,
    /// For `release`: the release's `patchcue-bench`, in place of building it. It reads the patches of
    /// the source tree that it was built in, so that must still be there
    #[arg(long, value_name = "PROGRAM")]
    release_bench: Option<PathBuf>,
    /// The peers to run; none, if given without a value
    #[arg(long, value_enum, value_delimiter = ',', num_args = 0.., default_values_t = Peer::value_variants().to_vec())]
    peers: Vec<Peer>,
    /// The vectors for the races and `release`; other sections take the first. All that the processor has, if left out
    #[arg(long, value_enum, value_delimiter = ',')]
    vectors: Vec<Vectors>,
    /// How many times each measurement is made. The best counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Also print each form of a peer's sound, each setting of a kind, and the peers' levels
    #[arg(long)]
    verbose: bool,
    /// For `recordings`, which runs this program again
    #[arg(long, hide = true)]
    play: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    /// The five workloads, beside the peers
    Workloads,
    /// Six sounds that the engine was not tuned to, beside the peers
    Untuned,
    /// A gun, an engine and rain from the library, beside the peers
    Cues,
    /// Five more small sounds, which show whether a gain is general, beside the peers
    Fresh,
    /// A thousand voices of the library, as a game plays them
    Game,
    /// That game beside the last release, both on the release's own patches
    Release,
    /// What a call costs the game's thread
    Calls,
    /// Loading and playing songs and dialogue
    Recordings,
    /// Placing voices on speakers and headphones
    Space,
    /// Ten times the voices that a core can render
    Overload,
    /// What the live link costs a game, and how soon an edit is heard
    Link,
    /// Load times and voice memory
    Loading,
    /// Ten times the voices, nodes, grains and seconds
    Scaling,
    /// The cost of each node kind
    Kinds,
    /// The cost of each library patch
    Patches,
}

impl Options {
    fn wants(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|part| name.contains(part))
    }

    fn widths(&self) -> Vec<Vectors> {
        if self.vectors.is_empty() { Vectors::available() } else { self.vectors.clone() }
    }

    fn level(&self) -> Result<patchcue::Level> {
        self.vectors.first().map_or(Ok(patchcue::Level::new()), |vectors| vectors.level())
    }
}

/// A path from the root of the repository.
fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

fn run(options: &Options) -> Result<()> {
    if let Some(folder) = &options.play {
        return recordings::play(folder, options);
    }
    let is_wanted = |section: &&Section| options.sections.is_empty() || options.sections.contains(section);
    Section::value_variants().iter().filter(is_wanted).try_for_each(|section| match section {
        Section::Workloads => race::report(&races::WORKLOADS, options),
        Section::Untuned => race::report(&races::UNTUNED, options),
        Section::Cues => race::report(&races::CUES, options),
        Section::Fresh => race::report(&races::FRESH, options),
        Section::Game => game::report(options),
        Section::Release => release::report(options),
        Section::Calls => calls::report(options),
        Section::Recordings => recordings::report(options),
        Section::Space => space::report(options),
        Section::Overload => overload::report(options),
        Section::Link => link::report(options),
        Section::Loading => library::report_loading(options),
        Section::Scaling => scaling::report(options),
        Section::Kinds => kinds::report(options),
        Section::Patches => library::report_costs(options),
    })
}

fn main() -> ExitCode {
    let options = Options::parse();
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build; run it with `--release`");
    }
    run(&options)
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
