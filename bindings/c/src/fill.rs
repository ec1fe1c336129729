//! What the host's audio thread calls.

use std::sync::TryLockError;

use patchcue::Sample;

use crate::arguments::check_array;
use crate::handles::PatchcueAudio;
use crate::result::{Failure, PatchcueResult, guard};

/// Writes the next `frames`, interleaved. It never waits, and allocates only to word an error, after
/// which the samples are silent. Channels are in WAV's order. With fewer than the speakers have, those are
/// mixed down, and any more get silence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_fill(
    audio: PatchcueAudio,
    samples: *mut f32,
    frames: usize,
    channels: u32,
) -> PatchcueResult {
    // SAFETY: the pointer is null or valid.
    unsafe { fill(audio, samples, frames, channels as usize) }
}

/// As `patchcue_fill`, in 16 bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_fill_i16(
    audio: PatchcueAudio,
    samples: *mut i16,
    frames: usize,
    channels: u32,
) -> PatchcueResult {
    // SAFETY: the pointer is null or valid.
    unsafe { fill(audio, samples, frames, channels as usize) }
}

unsafe fn fill<T: Sample>(
    audio: PatchcueAudio,
    samples: *mut T,
    frames: usize,
    channels: usize,
) -> PatchcueResult {
    let count = frames.saturating_mul(channels);
    let checked = guard(|| match (frames, channels) {
        (_, 0) => Err(Failure::invalid("`channels` is 0")),
        (0, _) => Ok(()),
        _ => check_array("samples", samples, count),
    });
    if checked != PatchcueResult::Ok || count == 0 {
        return checked;
    }
    // SAFETY: it is not null, so it has room for `count` samples, and zero bits are a silent one.
    let samples = unsafe {
        samples.write_bytes(0, count);
        std::slice::from_raw_parts_mut(samples, count)
    };
    audio.call(|instance| {
        let renderer = instance.renderer.as_ref();
        match renderer.ok_or_else(|| Failure::invalid("this audio plays on its own device"))?.try_lock() {
            Ok(mut renderer) => renderer.fill(samples, channels),
            Err(TryLockError::WouldBlock) => return Err(Failure::invalid("another thread is filling")),
            Err(TryLockError::Poisoned(_)) => {
                return Err(Failure(PatchcueResult::Panic, "an earlier fill met a bug in Patchcue".into()));
            }
        }
        Ok(())
    })
}
