//! Audio files to frames, for clips and for streams alike.
//!
//! Symphonia does the decoding, but it passes over what it cannot follow. So each file is first
//! surveyed here, and then handed over in its plainest form: without ID3 and APE tags, one part at
//! a time where files were joined end to end, and with a WAV's header written afresh.

mod aiff;
mod chunks;
mod decoder;
mod downmix;
mod layout;
mod mp3;
mod ogg;
mod opus;
mod span;
mod tags;
mod track;
mod wav;

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use patchcue_graph::Opener;
use patchcue_graph::limits::MAX_MEMORY_BYTES;
use patchcue_nodes::Clip;

use super::disk::{CHANGED, cause};
use crate::{Decode, Recording};
use decoder::FileDecoder;
use layout::{Care, Layout};
use span::Span;

const FORMATS: &str = "WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3";
const CUT_OFF: &str = "it is cut off or damaged: it holds less audio than it says";

/// The decoders' arithmetic overflows on some damaged headers, which panics in a debug build.
fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| "it is damaged")?
}

pub fn decode_clip(bytes: Vec<u8>, max_bytes: usize) -> Result<Arc<Clip>, String> {
    let file = Span::new(Box::new(Cursor::new(bytes)))?;
    let layout = Arc::new(guarded(|| Layout::survey(&file, Care::Whole))?);
    let info = &layout.info;
    // No byte count of a clip can overflow within this.
    let samples = info.frames.saturating_mul(info.channels as u64).min(1 << 28) as usize;
    if Clip::bytes_for(samples) > max_bytes {
        return Err(format!(
            "it takes the patch past its limit of {} MiB; play a long recording as a cue of its own",
            MAX_MEMORY_BYTES >> 20
        ));
    }
    let [left, right] = FileDecoder::new(file, layout.clone()).frames(0..info.frames)?;
    let clip = Clip::new(info.rate as f32, &left, (!right.is_empty()).then_some(&right));
    let repeated = info.loop_frames.clone().unwrap_or_default();
    Ok(Arc::new(clip.with_loop(repeated.start as usize..repeated.end as usize)))
}

impl Recording {
    /// Reads the header of a WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3 file. Each play opens the file
    /// again. An error is the cause alone.
    pub fn open(opener: Opener) -> Result<Self, String> {
        let open = move || Span::new(opener().map_err(cause)?);
        let file = open()?;
        let bytes = file.len();
        let layout = Arc::new(guarded(|| Layout::survey(&file, Care::Quick))?);
        Self::new(layout.info.clone(), move || match open()? {
            file if file.len() == bytes => {
                Ok(Box::new(FileDecoder::new(file, layout.clone())) as Box<dyn Decode>)
            }
            _ => Err(CHANGED.into()),
        })
    }
}
