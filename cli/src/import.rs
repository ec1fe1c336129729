use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use patchcue::graph::Files;
use patchcue::{Disk, Registry};
use patchcue_tools::import::{MAX_IMPORT_BYTES, import};
use patchcue_tools::{Error, refuse_input_as_output, save};

use crate::{Outcome, terminal};

#[derive(Args)]
pub struct Import {
    /// jsfxr's JSON, base-58 text or share link, an sfxr settings file, or a ZzFX call or array
    file: PathBuf,
    /// The patch to write
    #[arg(short, long, value_name = "OUT.ron")]
    output: PathBuf,
}

impl Import {
    pub fn run(self) -> Outcome {
        refuse_input_as_output([&self.file], [&self.output])?;
        if self.output.is_file()
            && self.output.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("ron"))
        {
            let output = self.output.display();
            return Err(Error::Call(format!("{output} is no patch, and would be lost; name a `.ron` file")));
        }
        let file = self.file.to_string_lossy();
        let bytes = Disk
            .read(&file, MAX_IMPORT_BYTES)
            .map_err(|cause| Error::in_file(&*file, format!("cannot read it: {cause}")))?;
        let imported = import(&bytes).map_err(|error| Error::in_file(&*file, error.to_string()))?;
        save(&self.output, imported.patch.to_text(&Registry::default()))
            .map_err(Error::writing(&self.output))?;
        for loss in &imported.losses {
            terminal::tell(format_args!("note: {loss}"));
        }
        Ok(ExitCode::SUCCESS)
    }
}
