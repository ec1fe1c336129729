use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use heck::ToSnakeCase;
use patchcue::graph::Files;
use patchcue::{Disk, Registry};
use patchcue_tools::import::{Found, Imported, MAX_IMPORT_BYTES, ZzfxVersion, import_all};
use patchcue_tools::{Error, refuse_input_as_output, save};

use crate::{Outcome, terminal};

/// The longest part of a file's name that comes from a sound's.
const MAX_NAME_CHARS: usize = 40;

#[derive(Args)]
pub struct Import {
    /// A sound from sfxr, jsfxr, as3sfxr, Bfxr or ZzFX, or a source file with many
    file: PathBuf,
    /// The patch to write, or a folder for a patch of each sound
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Replace patches that exist
    #[arg(long)]
    force: bool,
    /// The ZzFX that the calls were written for, where their numbers do not tell
    #[arg(long, value_name = "VERSION")]
    zzfx: Option<Zzfx>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Zzfx {
    /// Nine numbers, with a length and no shape
    #[value(name = "2019")]
    Of2019,
    /// Up to 1.3.0: shapes past 4 are noise
    #[value(name = "2020")]
    Of2020,
    /// Shapes past 4 are squares
    Current,
}

impl Import {
    pub fn run(self) -> Outcome {
        let file = self.file.to_string_lossy();
        let bytes = Disk
            .read(&file, MAX_IMPORT_BYTES)
            .map_err(|cause| Error::in_file(&*file, format!("cannot read it: {cause}")))?;
        let version = self.zzfx.map(|version| match version {
            Zzfx::Of2019 => ZzfxVersion::Of2019,
            Zzfx::Of2020 => ZzfxVersion::Of2020,
            Zzfx::Current => ZzfxVersion::Current,
        });
        let found = import_all(&bytes, version).map_err(|error| Error::in_file(&*file, error.to_string()))?;
        let outputs = self.outputs(&found);
        refuse_input_as_output([&self.file], outputs.iter().map(|(path, _)| path))?;
        for (path, _) in &outputs {
            refuse_to_replace(path, self.force)?;
        }

        for folder in outputs.iter().filter_map(|(path, _)| path.parent()) {
            std::fs::create_dir_all(folder).map_err(Error::writing(folder))?;
        }
        let registry = Registry::default();
        for (path, imported) in &outputs {
            save(path, imported.patch.to_text(&registry)).map_err(Error::writing(path))?;
            if *path != self.output {
                terminal::print(path.display().to_string())?;
            }
            for loss in &imported.losses {
                terminal::tell(format_args!("note: {}: {loss}", path.display()));
            }
        }
        for Found { line, sound, .. } in &found {
            if let Err(cause) = sound {
                terminal::tell(format_args!("note: {file}:{line}: not imported: {cause}"));
            }
        }
        Ok(ExitCode::SUCCESS)
    }

    fn is_folder(&self, sounds: usize) -> bool {
        let ends_as_folder = self.output.to_string_lossy().ends_with(std::path::is_separator);
        self.output.is_dir() || ends_as_folder || sounds > 1 && !is_patch(&self.output)
    }

    /// Where each patch goes. Of several, `-o sfx.ron` makes `sfx_coin.ron` and so on.
    fn outputs<'a>(&self, found: &'a [Found]) -> Vec<(PathBuf, &'a Imported)> {
        let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let is_folder = self.is_folder(found.len());
        let mut taken = HashSet::new();
        let place = |one: &'a Found| {
            let imported = one.sound.as_ref().ok()?;
            let own = one.name.as_deref().unwrap_or_default().to_snake_case();
            let name = match found.len() {
                1 if !is_folder => return Some((self.output.clone(), imported)),
                1 => stem(&self.file),
                _ if own.is_empty() => format!("line_{}", one.line),
                _ => own.chars().take(MAX_NAME_CHARS).collect(),
            };
            let numbered = (2..).map(|number| format!("{name}_{number}"));
            let name =
                std::iter::once(name.clone()).chain(numbered).find(|name| taken.insert(name.clone()))?;
            let path = match is_folder {
                true => self.output.join(format!("{name}.ron")),
                false => self.output.with_file_name(format!("{}_{name}.ron", stem(&self.output))),
            };
            Some((path, imported))
        };
        found.iter().filter_map(place).collect()
    }
}

/// Fails if writing a patch to `path` would lose a file, unless that is a patch and `force` is given.
pub fn refuse_to_replace(path: &Path, force: bool) -> Result<(), Error> {
    let problem = match path.is_file() {
        true if !is_patch(path) => "is no patch, and would be lost; name a `.ron` file",
        true if !force => "exists; choose another name, or give `--force` to replace it",
        _ => return Ok(()),
    };
    Err(Error::Call(format!("{} {problem}", path.display())))
}

fn is_patch(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
}
