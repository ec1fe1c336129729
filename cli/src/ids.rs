use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use patchcue::Registry;
use patchcue_tools::ids::{self, generate};
use patchcue_tools::{Error, find_patches, refuse_input_as_output, save};

use crate::{Outcome, terminal};

#[derive(Args)]
pub struct Ids {
    /// The folder that the game loads
    folder: PathBuf,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The language, where the output's extension does not tell it
    #[arg(long, visible_alias = "lang", value_enum, required_unless_present = "output")]
    language: Option<Language>,
    /// Write nothing, and fail if the file is out of date
    #[arg(long, requires = "output")]
    check: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    Rust,
    C,
    Csharp,
    Gdscript,
    Typescript,
}

impl Ids {
    pub fn run(self) -> Outcome {
        let code = generate(&self.folder, &Registry::default(), self.language()?)?;
        let Some(output) = &self.output else {
            return terminal::print(code.trim_end()).map(|()| ExitCode::SUCCESS);
        };
        refuse_input_as_output(find_patches(&self.folder)?.iter().map(|source| &source.path), [output])?;
        // An untouched file sets off no rebuild. A checkout may have changed its line endings.
        let is_current =
            output.is_file() && fs::read_to_string(output).is_ok_and(|old| old.lines().eq(code.lines()));
        match (is_current, self.check) {
            (true, _) => {}
            (false, true) => {
                return Err(Error::in_file(
                    output.to_string_lossy(),
                    "it is out of date; run this without `--check`",
                ));
            }
            (false, false) => save(output, code).map_err(Error::writing(output))?,
        }
        Ok(ExitCode::SUCCESS)
    }

    fn language(&self) -> Result<ids::Language, Error> {
        let by_extension = || ids::Language::from_extension(self.output.as_ref()?.extension()?.to_str()?);
        match self.language {
            Some(Language::Rust) => Ok(ids::Language::Rust),
            Some(Language::C) => Ok(ids::Language::C),
            Some(Language::Csharp) => Ok(ids::Language::CSharp),
            Some(Language::Gdscript) => Ok(ids::Language::GdScript),
            Some(Language::Typescript) => Ok(ids::Language::TypeScript),
            None => by_extension().ok_or_else(|| {
                Error::Call("end the output in .rs, .h, .cs, .gd or .ts, or give `--language`".into())
            }),
        }
    }
}
