//! Fetches the voices that are about to render into the cache.
//!
//! Among hundreds of voices, each has left the cache by its next block. Following its pointers as it renders,
//! from pool to sound to voice to step, would wait for memory at every one. So each level of pointers is fetched
//! while an earlier voice renders, or for the first voices of a pool, while an earlier pool does.

use patchcue_nodes::host::prefetch;

use super::{ActiveVoice, Pool};

/// With fewer cues playing, their voices stay in the cache or lie in a row.
const MANY_CUES: usize = 16;

const WHOLE: usize = usize::MAX;
/// The part of a play's link that every block reads, and that which a move does.
const LINK_BYTES: usize = 16;
const PLACED_LINK_BYTES: usize = 256;
/// The most that is fetched of a list of parameters.
const PARAMS_BYTES: usize = 256;

/// WebAssembly has no way to ask for memory ahead.
#[inline(always)]
pub fn is_worthwhile(cues: usize) -> bool {
    cfg!(not(target_family = "wasm")) && cues >= MANY_CUES
}

/// Of a virtual voice so little is read that fetching it all would cost more than it saves.
#[inline(always)]
pub fn is_mostly_heard(pool: &Pool) -> bool {
    pool.counts.crowded_out <= pool.counts.heard
}

/// Fetches the next level of each of the pools after the one that is about to render, and of their first sounds.
/// `ahead` gives the pool that is so many places on.
#[inline(never)]
pub fn later_pools<'a>(ahead: impl Fn(usize) -> Option<&'a Pool>) {
    // A virtual voice renders in few of its blocks.
    let heard = |places| ahead(places).filter(|pool| pool.counts.heard > 0);
    if let Some(sound) = heard(1).and_then(|pool| pool.sounds.first()) {
        sound.voice.prefetch_kernels();
    }
    if let Some(pool) = heard(2) {
        pool.sounds.iter().take(1).for_each(fetch_tables);
        pool.version.plan.prefetch_tables();
    }
    if let Some(pool) = ahead(3) {
        pool.sounds.iter().take(2).for_each(fetch_voice);
        prefetch(&*pool.version.plan, WHOLE);
        prefetch(&pool.version.params[..], PARAMS_BYTES);
    }
    if let Some(pool) = ahead(4) {
        pool.sounds.iter().take(3).for_each(fetch_sound);
        prefetch(&*pool.version, WHOLE);
    }
    if let Some(pool) = ahead(5) {
        prefetch(pool, WHOLE);
    }
}

/// Fetches the next level of each of the sounds after the first, which is about to render.
#[inline(never)]
pub fn later_sounds(sounds: &[ActiveVoice]) {
    if let Some(sound) = sounds.first().filter(|sound| sound.play.is_heard()) {
        sound.voice.prefetch_first_steps();
    }
    if let Some(sound) = sounds.get(1) {
        fetch_tables(sound);
    }
    if let Some(sound) = sounds.get(2) {
        fetch_voice(sound);
    }
    if let Some(sound) = sounds.get(3) {
        fetch_sound(sound);
    }
}

fn fetch_sound(sound: &ActiveVoice) {
    prefetch(sound, std::mem::offset_of!(ActiveVoice, outlets));
}

fn fetch_voice(sound: &ActiveVoice) {
    if sound.play.is_heard() {
        prefetch(&*sound.voice, WHOLE);
    }
    if sound.play.uses_outlets {
        prefetch(&sound.outlets, WHOLE);
    }
    if let Some(link) = &sound.link {
        prefetch(&**link, if sound.play.emitter.is_some() { PLACED_LINK_BYTES } else { LINK_BYTES });
    }
}

fn fetch_tables(sound: &ActiveVoice) {
    if let Some(link) = sound.link.as_ref().filter(|link| link.has_news.is_raised()) {
        prefetch(&link.params[..], PARAMS_BYTES);
    }
    if sound.play.is_heard() {
        sound.voice.prefetch_tables();
    }
}
