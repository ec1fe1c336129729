//! One cue or mixer, as the worker hands it to a player.
//!
//! A parcel is a run of pieces, each so small that the audio thread can take it in between two blocks.
//! A piece is its length in four bytes, a [`Piece`] in postcard, and the bytes that go with that.

use std::sync::Arc;

use patchcue::graph::{Module, Plan};
use patchcue::nodes::Clip;
use serde::{Deserialize, Serialize};

use crate::prepare::Prepared;

/// The most memory that one piece fills.
pub const PIECE_BYTES: usize = 64 << 10;
/// About the most memory that planning takes for each step of a plan.
const PLANNING_BYTES: usize = 1 << 10;

#[derive(Serialize, Deserialize)]
pub enum Piece {
    /// Comes with the next samples of one of a clip's [parts](Clip::parts), which has `length` in all.
    Samples { part: usize, length: usize },
    /// Makes a clip of those parts. The clips of a load are numbered from 0.
    Clip { rate: f32, channels: usize, loop_frames: Option<(usize, usize)>, parts: usize },
    /// Comes with the next of a module's [pieces](Module::to_pieces).
    Module,
    /// Plans that module, with the clips of these numbers, in the memory of the last so many `Reserve`s.
    Plan { clips: Vec<usize>, is_effect: bool, reserves: usize },
    /// Touches memory for a plan or a voice, since the system is slow to hand over fresh pages.
    Reserve,
    /// Makes that plan the cue whose name it comes with.
    Cue,
    /// Keeps that plan as the effect whose path it comes with.
    Effect,
    /// Comes with a mixer's module, and installs it with those effects.
    Mixer,
}

/// A clip that the player has been sent.
pub struct SentClip {
    clip: Arc<Clip>,
    /// How many it had then. It gains more when a patch first cuts grains from it.
    samples: usize,
}

/// The parcel for a player. `sent` holds the clips that it has had in this load, by their numbers.
pub fn whole(prepared: &Prepared, sent: &mut Vec<SentClip>) -> Vec<u8> {
    pack(prepared, &mut |parcel, plan, is_effect| {
        let clips = plan.clips().iter().map(|clip| parcel.clip(clip, sent)).collect();
        parcel.module(plan.module());
        let reserves = parcel.reserve(plan.step_count() * PLANNING_BYTES);
        parcel.push(Piece::Plan { clips, is_effect, reserves }, &[]);
        parcel.reserve(plan.voice_bytes());
    })
}

/// The parcel for the checker, which needs only names.
pub fn outline(prepared: &Prepared) -> Vec<u8> {
    pack(prepared, &mut |parcel, plan, is_effect| {
        parcel.module(&plan.module().outline());
        parcel.push(Piece::Plan { clips: Vec::new(), is_effect, reserves: 0 }, &[]);
    })
}

fn pack(prepared: &Prepared, add_plan: &mut dyn FnMut(&mut Parcel, &Plan, bool)) -> Vec<u8> {
    let mut parcel = Parcel(Vec::new());
    match prepared {
        Prepared::Cue { name, plan } => {
            add_plan(&mut parcel, plan, false);
            parcel.push(Piece::Cue, name.as_bytes());
        }
        Prepared::Mixer(mixer) => {
            for (path, plan) in mixer.effects() {
                add_plan(&mut parcel, plan, true);
                parcel.push(Piece::Effect, path.as_bytes());
            }
            parcel.push(Piece::Mixer, &mixer.module().to_bytes());
        }
    }
    parcel.0
}

struct Parcel(Vec<u8>);

impl Parcel {
    fn push(&mut self, piece: Piece, bytes: &[u8]) {
        let piece = postcard::to_extend(&piece, Vec::new()).expect("plain data has a known length");
        let length = (piece.len() + bytes.len()) as u32;
        for part in [&length.to_le_bytes()[..], &piece, bytes] {
            self.0.extend_from_slice(part);
        }
    }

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

    /// Adds a clip unless it was sent before, and gives its number.
    fn clip(&mut self, clip: &Arc<Clip>, sent: &mut Vec<SentClip>) -> usize {
        let samples = clip.parts().map(<[f32]>::len).sum();
        let is_same = |earlier: &SentClip| Arc::ptr_eq(&earlier.clip, clip) && earlier.samples == samples;
        if let Some(number) = sent.iter().position(is_same) {
            return number;
        }
        for (part, floats) in clip.parts().enumerate() {
            for bytes in bytemuck::cast_slice::<f32, u8>(floats).chunks(PIECE_BYTES) {
                self.push(Piece::Samples { part, length: floats.len() }, bytes);
            }
        }
        let whole = Piece::Clip {
            rate: clip.rate(),
            channels: clip.channels().len(),
            loop_frames: clip.loop_frames().map(|frames| (frames.start, frames.end)),
            parts: clip.parts().count(),
        };
        self.push(whole, &[]);
        sent.push(SentClip { clip: clip.clone(), samples });
        sent.len() - 1
    }
}
