//! The commands that act on one tab's graph.

use std::ops::Range;
use std::path::{Path, PathBuf};

use egui::{Pos2, vec2};
use patchcue_graph::{Document, Files, Patch};
use patchcue_nodes::Kind;
use patchcue_nodes::kinds::{sampler, wavetable};
use patchcue_tools::edit::{self, OUTPUT, clipboard, nodes, recordings, switch, wires};

use super::{Picked, Tab};
use crate::diagram::{self, Diagram, tidy};
use crate::files::{self, paths};
use crate::notice;

/// Edits with one label, in one gesture, are one step of undo.
const ADD_RECORDINGS: &str = "Add recordings";

impl Tab {
    pub const NEW_FRAME_TITLE: &str = "Comment";

    /// The selection, less the output.
    pub fn selected_nodes(&self) -> indexmap::IndexSet<String> {
        self.selection.iter().filter(|id| *id != OUTPUT).cloned().collect()
    }

    pub fn only_selected(&self) -> Option<&String> {
        self.selection.first().filter(|id| self.selection.len() == 1 && *id != OUTPUT)
    }

    pub fn toggle_solo(&mut self) {
        self.audition.solo =
            self.only_selected().filter(|id| self.audition.solo.as_ref() != Some(id)).cloned();
    }

    pub fn delete(&mut self, heal: bool) {
        let ids = self.selected_nodes();
        let picked = self.picked.take();
        self.arrange("Delete", |patch, catalog| {
            match picked {
                Some(Picked::Frame(frame)) if frame < patch.frames.len() => drop(patch.frames.remove(frame)),
                Some(Picked::Wire(wire, slot)) => {
                    if let Some(input) =
                        catalog.inputs(patch, &slot.node).iter().find(|input| input.slot == slot)
                    {
                        wires::disconnect(patch, catalog, &wire, input);
                    }
                }
                _ => nodes::delete(patch, catalog, &ids, heal),
            }
            Ok(())
        });
    }

    /// The patch with every node's place written down.
    fn placed(&self) -> Patch {
        let mut patch = Patch::clone(&self.patch);
        self.diagram.write_down(&mut patch);
        patch
    }

    /// The selection as RON. Its paths are absolute, so that they hold in any other patch.
    pub fn copy(&self) -> String {
        let mut part = clipboard::copy(&self.placed(), &self.catalog, &self.selected_nodes());
        paths::change_in_patch(&mut part, &self.catalog.registry, |path| {
            paths::text(&paths::beside(&self.path, path))
        });
        part.to_text(&self.catalog.registry)
    }

    pub fn paste(&mut self, mut part: Patch, at: Pos2) {
        paths::change_in_patch(&mut part, &self.catalog.registry, |path| {
            paths::relative(&self.path, &paths::beside(&self.path, path))
        });
        let mut diagram = Diagram::new(&part, &self.catalog.resolve(&part), &self.catalog, None);
        tidy::place_the_rest(&mut diagram, &part.layout);
        part.layout = part.nodes.keys().map(|id| (id.clone(), diagram.nodes[id].rect.min.into())).collect();
        // Pasting twice must not hide one copy behind the other.
        let is_free = |at: &Pos2| self.diagram.nodes.values().all(|node| node.rect.min.distance(*at) > 8.0);
        let at = (0..).map(|step| at + vec2(24.0, 24.0) * step as f32).find(is_free).unwrap_or(at);
        if let Some(ids) =
            self.arrange("Paste", |patch, catalog| Ok(clipboard::paste(patch, catalog, part, at.into())))
        {
            self.select(ids);
        }
    }

    /// Unlike a paste, it keeps the wires that come in.
    pub fn duplicate(&mut self) {
        let ids = self.selected_nodes();
        let below = self.diagram.bounds(&ids).left_bottom() + vec2(0.0, 18.0);
        self.paste(clipboard::extract(&self.placed(), &self.catalog, &ids), below);
    }

    pub fn tidy(&mut self) {
        let placed = self.placed();
        let mut diagram = Diagram::new(&placed, &self.resolved, &self.catalog, None);
        let mut frames = placed.frames;
        tidy::tidy(&mut diagram, &mut frames);
        self.edit("Tidy", |patch, _| {
            patch.layout = diagram.places();
            patch.frames = frames;
        });
    }

    /// Adds one around the selection or, with none, `at` this place. Gives whether it was added.
    pub fn add_frame(&mut self, at: Pos2) -> bool {
        let bounds = Some(self.diagram.bounds(&self.selection)).filter(egui::Rect::is_positive);
        let bounds = bounds.unwrap_or(egui::Rect::from_min_size(at, vec2(240.0, 120.0)));
        let added = self.arrange("Add a frame", |patch, _| {
            patch.frames.push(diagram::frame_around(bounds, Self::NEW_FRAME_TITLE.into()));
            Ok(patch.frames.len() - 1)
        });
        if let Some(frame) = added {
            self.selection.clear();
            self.picked = Some(Picked::Frame(frame));
        }
        added.is_some()
    }

    /// Moves the selection into a new file beside the patch.
    pub fn collapse(&mut self) {
        let ids = self.selected_nodes();
        let path = self.path.clone();
        let host = self.host.clone();
        let id = nodes::free_id(&self.patch, "part");
        let file = edit::unique(&format!("{}_part", self.title()), |name| {
            host.kind_behind(&path.with_file_name(format!("{name}.ron"))).is_some()
        }) + ".ron";
        let done = self.arrange("Collapse", |patch, catalog| {
            let part = edit::collapse::collapse(patch, catalog, &ids, &id, &file)?;
            files::write(
                &host,
                &path.with_file_name(&file),
                Document::Patch(Box::new(part)).to_text(&catalog.registry).as_bytes(),
            )
        });
        if done.is_some() {
            self.selection = [id].into();
            notice::tell(&self.ctx, format!("The nodes are now in {file}. Double-click to open it."));
        }
    }

    /// Adds audio files and a node that plays them, below all else. A sampler plays only `part` of each.
    pub fn add_recordings(&mut self, kind: &Kind, files: &[PathBuf], part: Option<Range<f32>>) {
        let written = Vec::from_iter(files.iter().map(|file| paths::relative(&self.path, file)));
        let output = self.diagram.nodes[OUTPUT].rect;
        let top = self.diagram.bounds(self.patch.nodes.keys()).bottom() + 28.0;
        let at = Pos2::new(output.left() - diagram::WIDTH - 60.0, top.max(output.top()));
        let added = self.arrange(ADD_RECORDINGS, |patch, catalog| {
            let id = recordings::add(patch, catalog, kind, &written, at.into())?;
            if let Some(part) = part.filter(|_| kind.field("end").is_some()) {
                nodes::set_numbers(patch, catalog, &id, &[("start", part.start), ("end", part.end)]);
            }
            Ok(id)
        });
        self.select(added);
    }

    /// Adds a sampler for each sound's takes, and a switch between those. Gives the parameter that sets it.
    pub fn add_switched_recordings(&mut self, sounds: impl Iterator<Item = Vec<PathBuf>>) -> Option<String> {
        let mut samplers = Vec::new();
        for takes in sounds {
            self.add_recordings(&sampler::KIND, &takes, None);
            samplers.extend(self.only_selected().cloned());
        }
        self.select(samplers);
        self.switch_between(ADD_RECORDINGS)
    }

    /// Wires audio files to a node that lacks a clip.
    pub fn give_recordings(&mut self, id: &str, files: &[PathBuf]) {
        let written = Vec::from_iter(files.iter().map(|file| paths::relative(&self.path, file)));
        let is_wavetable = self.patch.nodes.get(id).is_some_and(|node| node.kind == wavetable::KIND.name);
        let waves = files.first().filter(|_| is_wavetable).and_then(|file| self.waves_in(file));
        self.arrange(ADD_RECORDINGS, |patch, catalog| {
            for path in &written {
                let file = recordings::give(patch, catalog, id, path)?;
                tidy::make_room(patch, catalog, &file);
            }
            if let Some(waves) = waves {
                nodes::set_numbers(patch, catalog, id, &[("waves", waves as f32)]);
            }
            Ok(())
        });
    }

    /// How many cycles a file holds, if it has the usual length of a wavetable.
    fn waves_in(&self, file: &Path) -> Option<usize> {
        const CYCLE: usize = 2048;
        /// No wavetable is larger, so a long recording is not decoded here.
        const MOST_BYTES: usize = 8 << 20;
        let frames = self.host.read_clip(&paths::text(file), MOST_BYTES).ok()?.frames();
        Some(frames / CYCLE).filter(|waves| waves * CYCLE == frames && (2..=256).contains(waves))
    }

    /// Puts a switch after the selected sounds. Gives the parameter that sets it.
    pub fn switch_between(&mut self, label: &str) -> Option<String> {
        let ids = self.selected_nodes();
        let at = self.diagram.bounds(&ids).right_top() + vec2(40.0, 0.0);
        let (id, param) = self.arrange(label, |patch, catalog| {
            let added = switch::between(patch, catalog, &ids, at.into())?;
            tidy::make_room(patch, catalog, &added.0);
            Ok(added)
        })?;
        self.select([id]);
        Some(param)
    }
}
