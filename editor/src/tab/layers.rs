//! A tab's layers: what they are called, and the edits that the timeline and the faders make.

use egui::Color32;
use patchcue_graph::Patch;
use patchcue_nodes::Unit;
use patchcue_tools::edit::{Fader, Slot, SlotStep, layers, switch, timing};

use super::Tab;
use crate::diagram::{self, tidy};
use crate::{theme, words};

/// How a layer is presented.
pub struct LayerTitle {
    pub name: String,
    /// What its frame or its comment says of it.
    pub note: String,
    pub color: Color32,
}

impl Tab {
    /// A layer that has a frame to itself is called after that.
    pub fn layer_title(&self, index: usize) -> LayerTitle {
        let frame_of = |layer: &layers::Layer| layers::frame_of(&self.patch, &layer.fader.source);
        let source = &self.layers[index].fader.source;
        let frame = frame_of(&self.layers[index]);
        let color = frame
            .map_or(theme::frame(theme::in_turn(index)), |frame| diagram::frame_color(&self.patch, frame));
        let own_frame =
            frame.filter(|_| self.layers.iter().filter(|layer| frame_of(layer) == frame).count() == 1);
        let (name, note) = match own_frame.map(|frame| words::name_and_note(&self.patch.frames[frame].text)) {
            Some((name, note)) if !name.is_empty() => (name, note),
            _ => {
                let comment = self.patch.nodes.get(source).and_then(|node| node.comments.iter().next());
                (source.as_str(), comment.unwrap_or_default().trim_start_matches(['/', ' ']))
            }
        };
        LayerTitle { name: name.replace('_', " "), note: note.into(), color }
    }

    /// Whether it goes into a switch that is set to another of its inputs.
    pub fn is_passed_over(&self, fader: &Fader) -> bool {
        let slot = &fader.input.slot;
        let index = Slot::new(&slot.node, "index");
        let [SlotStep::Index(place)] = slot.steps[..] else { return false };
        let chosen = index.get(&self.patch).map_or(Some(0.0), |index| self.value_now(index, Unit::None));
        let last = || switch::names(&self.patch, &slot.node).len().saturating_sub(1);
        switch::is_index(&self.patch, &index)
            && chosen.is_some_and(|chosen| (chosen.round() as usize).min(last()) != place)
    }

    pub fn set_level(&mut self, fader: &Fader, gain: f32) {
        const LABEL: &str = "Change a level";
        if fader.level.is_some() {
            self.try_edit(LABEL, |patch, catalog| fader.set_gain(patch, catalog, gain));
        } else if gain != 1.0 {
            self.arrange(LABEL, |patch, catalog| {
                if let Some(id) = fader.set_gain(patch, catalog, gain)? {
                    tidy::make_room(patch, catalog, &id);
                }
                Ok(())
            });
        }
    }

    /// Makes the patch as it was `before` a drag, with one layer moved by `seconds`. So a drag that comes
    /// back to where it began leaves nothing behind.
    pub fn shift_layer(&mut self, before: &Patch, drawn: &diagram::Diagram, fader: &Fader, seconds: f32) {
        self.try_edit("Move a layer", |patch, catalog| {
            patch.clone_from(before);
            if timing::shift(patch, catalog, fader, seconds)?.is_none() {
                return Ok(());
            }
            // The new node needs a place among the others, so those are written down first.
            patch.clone_from(before);
            drawn.write_down(patch);
            match timing::shift(patch, catalog, fader, seconds)? {
                Some(id) if patch.nodes[&id].kind == "Delay" => tidy::make_room(patch, catalog, &id),
                Some(id) => tidy::make_room_before(patch, catalog, &id),
                None => {}
            }
            Ok(())
        });
    }

    /// The node that gives a layer its shape in time: the last envelope or sampler on its way, or else its source.
    pub fn shaper_of(&self, fader: &Fader) -> String {
        let before = |id: &&str| {
            let through = self.catalog.kind(&self.patch, id)?.through()?;
            self.patch.nodes[*id].fields.get(through.name)?.sources().next()
        };
        let mut way = std::iter::successors(Some(fader.source.as_str()), before).take(self.patch.nodes.len());
        let is_shaper = |id: &&str| {
            self.patch.nodes.get(*id).is_some_and(|node| matches!(&*node.kind, "Envelope" | "Sampler"))
        };
        way.find(is_shaper).unwrap_or(&fader.source).to_owned()
    }
}
