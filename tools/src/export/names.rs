//! Where exported files go.

use std::fs;
use std::path::{Path, PathBuf};

use patchcue_graph::PickHistory;

use super::Job;
use crate::{Error, Play};

/// `hit.wav` becomes `hit_01.wav` and so on, with as many digits as keep them in order.
pub fn variant_paths(output: &Path, count: u32) -> impl Iterator<Item = PathBuf> {
    let digits = count.to_string().len().max(2);
    (1..=count).map(move |number| {
        let mut name = output.file_stem().unwrap_or_default().to_owned();
        name.push(format!("_{number:0digits$}."));
        name.push(output.extension().unwrap_or("wav".as_ref()));
        output.with_file_name(name)
    })
}

pub fn variants(job: &Job, count: Option<u32>) -> Vec<Job> {
    let Some(count) = count else { return vec![job.clone()] };
    let history = PickHistory::default();
    let variant = |(index, output)| {
        let seed = history.next_seed(&job.plan, job.play.seed.wrapping_add(index));
        let play = Play { seed, ..job.play.clone() };
        Job { plan: job.plan.clone(), play, output }
    };
    (0..).zip(variant_paths(&job.output, count)).map(variant).collect()
}

pub fn is_in_godot_project(path: &Path) -> bool {
    let folder = std::path::absolute(path).ok().and_then(|path| path.parent()?.canonicalize().ok());
    folder.is_some_and(|folder| folder.ancestors().any(|above| above.join("project.godot").is_file()))
}

/// A WAV file by such a name would mislead a decoder, or take the place of a patch.
pub fn refuse_other_formats(path: &Path) -> Result<(), Error> {
    const OTHERS: [&str; 9] = ["ron", "aac", "aif", "aiff", "flac", "m4a", "mp3", "ogg", "opus"];
    match path
        .extension()
        .is_some_and(|extension| OTHERS.iter().any(|other| extension.eq_ignore_ascii_case(other)))
    {
        true => {
            Err(Error::Call(format!("the output is a WAV file, so {} should end in `.wav`", path.display())))
        }
        false => Ok(()),
    }
}

/// The folders that were made for an export. Those still empty when it is dropped are removed.
pub struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    pub fn make<'a>(folders: impl Iterator<Item = &'a Path>) -> Result<Self, Error> {
        let mut made = Self(Vec::new());
        for folder in folders {
            let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
            let missing: Vec<_> = folder.ancestors().take_while(is_missing).collect();
            for folder in missing.into_iter().rev() {
                fs::create_dir_all(folder).map_err(Error::writing(folder))?;
                made.0.push(folder.to_owned());
            }
        }
        Ok(made)
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        self.0.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    }
}
