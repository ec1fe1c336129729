use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use patchcue::{Bank, Settings};
use patchcue_tools::{Error, save};

use crate::Outcome;

#[derive(Args)]
pub struct Build {
    /// The folder that the game would load
    folder: PathBuf,
    /// The file to write, which ends in .cues
    #[arg(short, long, value_name = "OUT.cues")]
    output: PathBuf,
}

impl Build {
    pub fn run(self) -> Outcome {
        if !Bank::is_built(&self.output) {
            return Err(Error::Call(
                "the output is a file that ends in .cues, which is how a game knows it".into(),
            ));
        }
        let bytes = Bank::folder(&self.folder).build(&Settings::default())?;
        if let Some(folder) = self.output.parent() {
            fs::create_dir_all(folder).map_err(Error::writing(folder))?;
        }
        save(&self.output, bytes).map_err(Error::writing(&self.output))?;
        Ok(ExitCode::SUCCESS)
    }
}
