//! Fetches the voices that are about to render into the cache.
//!
//! Among hundreds of voices, each has left the cache by its next block. Following its pointers as it renders,
//! from pool to sound to voice to step, would wait for memory at every one. So a few pools are walked ahead,
//! one level of pointers at a time, and all the waits of a level overlap.

use patchcue_nodes::host::prefetch;

use super::{ActiveVoice, Pool};

/// With fewer cues playing, their voices stay in the cache or lie in a row.
const MANY_CUES: usize = 16;
/// The pools in one walk, and the sounds of each. What they read must fit a core's own cache.
pub const POOLS: usize = 4;
const SOUNDS: usize = 12;

const WHOLE: usize = usize::MAX;
/// The part of a play's link that every block reads, and that which a move does.
const LINK_BYTES: usize = 16;
const PLACED_LINK_BYTES: usize = 256;

/// WebAssembly has no way to ask for memory ahead.
#[inline(always)]
pub fn is_worthwhile(cues: usize) -> bool {
    cfg!(not(target_family = "wasm")) && cues >= MANY_CUES
}

#[inline(never)]
pub fn pools<'a>(pools: impl Iterator<Item = &'a Pool> + Clone) {
    let first_sounds = |pool: &'a Pool| &pool.sounds[..pool.sounds.len().min(SOUNDS)];
    let sounds = || pools.clone().flat_map(|pool| first_sounds(pool).iter().enumerate());
    for pool in pools.clone() {
        prefetch(pool, WHOLE);
    }
    for pool in pools.clone() {
        for sound in first_sounds(pool) {
            prefetch(sound, std::mem::offset_of!(ActiveVoice, outlets));
        }
        prefetch(&*pool.version, WHOLE);
    }
    for pool in pools.clone() {
        prefetch(&*pool.version.plan, WHOLE);
    }
    for (_, sound) in sounds() {
        prefetch(&*sound.voice, WHOLE);
        if sound.play.uses_outlets {
            prefetch(&sound.outlets, WHOLE);
        }
        if let Some(link) = &sound.link {
            prefetch(&**link, if sound.play.emitter.is_some() { PLACED_LINK_BYTES } else { LINK_BYTES });
        }
    }
    // A virtual voice renders in few of its blocks.
    let heard = || sounds().filter(|(_, sound)| sound.play.is_heard());
    for (slot, sound) in heard() {
        sound.voice.prefetch_tables(slot == 0);
    }
    for (slot, sound) in heard() {
        sound.voice.prefetch_steps(slot == 0);
    }
}
