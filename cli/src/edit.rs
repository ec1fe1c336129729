use std::path::PathBuf;

use clap::{Args, CommandFactory};
use patchcue::graph::nearest;
use patchcue_tools::Error;

use crate::{Arguments, Outcome, terminal};

#[derive(Args)]
pub struct Edit {
    /// Patches to open in the editor, or a game's folder of them
    #[arg(value_name = "PATCH")]
    patches: Vec<PathBuf>,
}

impl Edit {
    /// `patchcue rendr a.ron` must not open a window on a new patch called `rendr`.
    pub fn refuse_mistyped_command(self) -> Result<Self, Error> {
        let Some(word) = self.patches.first().filter(|path| path.extension().is_none() && !path.exists())
        else {
            return Ok(self);
        };
        let word = word.to_string_lossy();
        let arguments = Arguments::command();
        let help = match nearest(&word, arguments.get_subcommands().map(|command| command.get_name())) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "`patchcue --help` lists the commands".into(),
        };
        Err(Error::Call(format!("`{word}` is neither a command nor a file; {help}")))
    }

    #[cfg(feature = "editor")]
    pub fn run(self) -> Outcome {
        let options = patchcue_editor::Options { open: self.patches, ..Default::default() };
        Ok(patchcue_editor::run(options).map_or_else(terminal::fail, |()| std::process::ExitCode::SUCCESS))
    }

    #[cfg(not(feature = "editor"))]
    pub fn run(self) -> Outcome {
        Ok(terminal::fail("this build has no editor: it lacks the `editor` feature"))
    }
}
