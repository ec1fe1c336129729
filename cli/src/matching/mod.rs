mod parts;

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use patchcue::graph::limits::MAX_MEMORY_BYTES;
use patchcue::graph::{Document, Files, MAX_FILE_BYTES, Patch, decode_text, nearest};
use patchcue::nodes::Clip;
use patchcue::{Disk, Registry};
use patchcue_tools::edit::{NodeCatalog, NodeInput, Slot};
use patchcue_tools::matching::Matcher;
use patchcue_tools::{Error, refuse_input_as_output, save};

use crate::import::refuse_to_replace;
use crate::{Outcome, terminal};

#[derive(Args)]
pub struct Match {
    /// A recording, or several takes of one sound
    #[arg(value_name = "RECORDING", required = true)]
    recordings: Vec<PathBuf>,
    /// The patch to write
    #[arg(short, long, value_name = "OUT.ron")]
    output: PathBuf,
    /// Make an endless texture, in place of a one-shot
    #[arg(long)]
    held: bool,
    /// Use only these seconds of the recording, such as 12-14.5
    #[arg(long, value_name = "START-END", value_parser = part)]
    part: Option<Range<f64>>,
    /// Keep this patch's graph, and move its numbers toward the recording
    #[arg(long, value_name = "PATCH")]
    from: Option<PathBuf>,
    /// Leave a node's numbers alone, or those of one field
    #[arg(long, value_name = "NODE[.FIELD]", requires = "from")]
    lock: Vec<String>,
    /// Replace a patch that exists
    #[arg(long)]
    force: bool,
}

impl Match {
    pub fn run(self) -> Outcome {
        if self.from.is_some() && self.recordings.len() > 1 {
            return Err(Error::Call("`--from` fits a patch to one recording, not to several".into()));
        }
        refuse_input_as_output(&self.recordings, [&self.output])?;
        refuse_to_replace(&self.output, self.force)?;
        let registry = Registry::default();
        let clips = self.recordings.iter().map(|path| read_recording(path)).collect::<Result<Vec<_>, _>>()?;
        let mut matcher = Matcher::new(&registry).held(self.held);
        if let Some(part) = self.part.clone() {
            matcher = matcher.with_part(part);
        }
        let matched = match &self.from {
            Some(from) => {
                let path = from.to_string_lossy();
                let patch = read_patch(&path)?;
                let locks = self.locks(&patch, &registry)?;
                let matcher = matcher.with_files(&Disk, &path);
                terminal::with_bar(|progress| matcher.fit(&patch, &locks, &clips[0], progress))
            }
            None => terminal::with_bar(|progress| {
                matcher.make(&Vec::from_iter(clips.iter().map(Arc::as_ref)), progress)
            }),
        };
        let mut matched = matched.map_err(|error| self.explained(error))?;
        let advice = self
            .from
            .as_ref()
            .and_then(|from| parts::move_paths(&mut matched.patch, &registry, from, &self.output));
        name_recording(&mut matched.patch, &self.recordings[matched.take]);
        save(&self.output, matched.patch.to_text(&registry)).map_err(Error::writing(&self.output))?;

        let recording = self.recordings[matched.take].display();
        let Range { start, end } = matched.part;
        let (output, distance) = (self.output.display(), matched.distance);
        terminal::print(format_args!(
            "{output}: {distance:.1} dB from {recording}, {start:.3} to {end:.3} s"
        ))?;
        if let Some(warning) = &matched.warning {
            terminal::tell(format_args!("warning: {recording}: {warning}"));
        }
        if let Some(advice) = advice {
            terminal::tell(format_args!("warning: {output}: {advice}"));
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Names the file of a recording that is at fault.
    fn explained(&self, error: Error) -> Error {
        let Error::Recording { take, problem } = error else { return error };
        let help = if problem.ends_with("a part of it") { ", as in `--part 0-10`" } else { "" };
        Error::in_file(self.recordings[take].to_string_lossy(), problem + help)
    }

    fn locks(&self, patch: &Patch, registry: &Registry) -> Result<HashSet<Slot>, Error> {
        let catalog = NodeCatalog::new(registry.clone());
        let inputs = catalog.all_inputs(patch);
        let names = |slot: &Slot| [slot.node.clone(), format!("{}.{}", slot.node, slot.field)];
        let mut locks = patchcue_tools::edit::locks::all(patch, &catalog);
        for lock in &self.lock {
            let slots = Vec::from_iter(
                inputs.iter().map(|input| &input.slot).filter(|slot| names(slot).contains(lock)),
            );
            if slots.is_empty() {
                let hint = nearest_lock(lock, &inputs).map(|near| format!("; did you mean `{near}`?"));
                return Err(Error::Call(format!(
                    "the patch has no `{lock}` to lock{}",
                    hint.unwrap_or_default()
                )));
            }
            locks.extend(slots.into_iter().map(|slot| Slot::new(&slot.node, &slot.field)));
        }
        Ok(locks)
    }
}

/// The node that `lock` is likely a slip for, and then the field of that node.
fn nearest_lock(lock: &str, inputs: &[NodeInput]) -> Option<String> {
    let slots = || inputs.iter().map(|input| &input.slot);
    let mut names = lock.splitn(2, '.');
    let node = nearest(names.next()?, slots().map(|slot| slot.node.as_str()))?;
    let Some(field) = names.next() else { return Some(node.into()) };
    let fields = slots().filter(|slot| slot.node == node).map(|slot| slot.field.as_str());
    Some(format!("{node}.{}", nearest(field, fields)?))
}

/// Ends the patch's `about` with the name of its recording, in place of that of an earlier match.
fn name_recording(patch: &mut Patch, recording: &Path) {
    const LEAD: &str = "Matched to the recording ";
    let kept = patch.about.split(LEAD).next().unwrap_or_default().trim_end();
    let name = recording.file_name().unwrap_or_default().display();
    patch.about = format!("{kept} {LEAD}{name}.").trim_start().into();
}

fn part(text: &str) -> Result<Range<f64>, String> {
    let ends = text
        .split_once('-')
        .and_then(|(start, end)| Some(start.trim().parse().ok()?..end.trim().parse().ok()?));
    ends.filter(|part: &Range<f64>| !part.is_empty())
        .ok_or_else(|| "give a start and a later end in seconds, such as 12-14.5".into())
}

fn read_recording(path: &Path) -> Result<Arc<Clip>, Error> {
    let path = path.to_string_lossy();
    // A long file is read whole, since a part of it may be wanted.
    Disk.read_clip(&path, 8 * MAX_MEMORY_BYTES.min(usize::MAX / 8))
        .map_err(|cause| Error::in_file(path, format!("cannot read it: {cause}")))
}

fn read_patch(path: &str) -> Result<Patch, Error> {
    let bytes = Disk
        .read(path, MAX_FILE_BYTES)
        .map_err(|cause| Error::in_file(path, format!("cannot read it: {cause}")))?;
    match Document::parse(&decode_text(&bytes, path)?, path)? {
        Document::Patch(patch) => Ok(*patch),
        Document::Preset(preset) => Err(Error::in_file(
            path,
            format!("this is a preset, which has no nodes to move; give its parent, {}", preset.parent),
        )),
    }
}
