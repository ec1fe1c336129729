//! Cuts one cue or mixer into [pieces](crate::piece).

use std::sync::Arc;

use patchcue::graph::{Module, Plan};
use patchcue::nodes::Clip;

use crate::piece::{ClipShape, PIECE_BYTES, Parcel, Piece};
use crate::prepare::Prepared;

/// About the most memory that planning takes for each step of a plan.
const PLANNING_BYTES: usize = 1 << 10;

/// A clip that the player has been sent.
pub struct SentClip {
    clip: Arc<Clip>,
    /// How many it had then. It gains more when a patch first cuts grains from it.
    samples: usize,
    /// The names of those that it has been sent too.
    tables: Vec<String>,
}

/// The parcel for a player. `sent` holds the clips that it has had in this load, by their numbers.
pub fn whole(prepared: &Prepared, sent: &mut Vec<SentClip>) -> Vec<u8> {
    pack(prepared, &mut |parcel, plan| {
        let clips = plan.clips().iter().map(|clip| parcel.clip(clip, sent)).collect();
        parcel.module(plan.module());
        let reserves = parcel.reserve(plan.step_count() * PLANNING_BYTES);
        parcel.push(Piece::Plan { clips, reserves }, &[]);
        parcel.reserve(plan.voice_bytes());
    })
}

/// The parcel for the checker, which needs only names.
pub fn outline(prepared: &Prepared) -> Vec<u8> {
    pack(prepared, &mut |parcel, plan| {
        parcel.module(&plan.module().outline(plan.takes_input()));
        parcel.push(Piece::Plan { clips: Vec::new(), reserves: 0 }, &[]);
    })
}

fn pack(prepared: &Prepared, add_plan: &mut dyn FnMut(&mut Parcel, &Plan)) -> Vec<u8> {
    let mut parcel = Parcel::default();
    match prepared {
        Prepared::Cue { name, plan } => {
            add_plan(&mut parcel, plan);
            parcel.push(Piece::Cue, name.as_bytes());
        }
        Prepared::Mixer(mixer) => {
            for (path, plan) in mixer.effects() {
                add_plan(&mut parcel, plan);
                parcel.push(Piece::Effect, path.as_bytes());
            }
            parcel.push(Piece::Mixer, &mixer.module().to_bytes());
        }
    }
    parcel.into_bytes()
}

impl Parcel {
    fn module(&mut self, module: &Module) {
        for piece in module.to_pieces() {
            self.push(Piece::Module, &piece);
        }
    }

    /// Has the player touch so much memory, and gives the number of pieces that this takes.
    fn reserve(&mut self, bytes: usize) -> usize {
        let pieces = bytes / PIECE_BYTES;
        for _ in 0..pieces {
            self.push(Piece::Reserve, &[]);
        }
        pieces
    }

    /// Adds what was not sent before of a clip and its tables, and gives its number.
    fn clip(&mut self, clip: &Arc<Clip>, sent: &mut Vec<SentClip>) -> usize {
        let samples = clip.parts().map(<[f32]>::len).sum();
        let is_same = |earlier: &SentClip| Arc::ptr_eq(&earlier.clip, clip) && earlier.samples == samples;
        let number = sent.iter().position(is_same).unwrap_or(sent.len());
        if number == sent.len() {
            self.parts(&mut clip.parts());
            self.push(Piece::Clip(ClipShape::of(clip)), &[]);
            sent.push(SentClip { clip: clip.clone(), samples, tables: Vec::new() });
        }
        for (name, table) in clip.tables() {
            if !sent[number].tables.contains(&name) {
                self.parts(&mut table.iter().map(Vec::as_slice));
                self.push(Piece::Table { clip: number, parts: table.len() }, name.as_bytes());
                sent[number].tables.push(name);
            }
        }
        number
    }

    fn parts(&mut self, parts: &mut dyn Iterator<Item = &[f32]>) {
        for (part, floats) in parts.enumerate() {
            for bytes in bytemuck::cast_slice::<f32, u8>(floats).chunks(PIECE_BYTES) {
                self.push(Piece::Samples { part, length: floats.len() }, bytes);
            }
        }
    }
}
