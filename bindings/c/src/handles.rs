//! Handles are numbers that are never used twice, so a stale one can be told from a live one. The
//! low bits of each name the slot of its audio. A voice's number is that of its audio plus that of its
//! play, so an event can name it when it has long been forgotten.

use std::collections::HashMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

use patchcue::{Audio, Change, Handle, MixChange, Renderer};

use crate::link::Link;
use crate::recording::Recording;
use crate::result::{Failure, PatchcueResult, guard};
use crate::when::{grid, time};

const SLOT_COUNT: u64 = 256;
/// The owner of a slot whose audio is being made or destroyed.
const BUSY: u64 = u64::MAX;

/// A set of banks, voices and buses. Zero is never a live one.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PatchcueAudio {
    id: u64,
}

/// One play. It needs no freeing. A call on zero, or on one that has ended, does nothing.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PatchcueVoice {
    id: u64,
}

pub struct Instance {
    id: u64,
    pub audio: Audio,
    /// None if a device has it. It is only ever tried, so the audio thread does not wait.
    pub renderer: Option<Mutex<Renderer>>,
    voices: RwLock<HashMap<u64, Handle>>,
    recording: Mutex<Recording>,
    link: Mutex<Option<Link>>,
}

struct Slot {
    /// The id of its audio; zero if it is free.
    owner: AtomicU64,
    /// Written only to make or destroy that audio, so trying to read a live one cannot fail.
    instance: RwLock<Option<Instance>>,
}

static SLOTS: [Slot; SLOT_COUNT as usize] =
    [const { Slot { owner: AtomicU64::new(0), instance: RwLock::new(None) } }; _];

/// Above the upper bits of every handle so far.
static SERIAL: AtomicU64 = AtomicU64::new(1);

fn slot_of(id: u64) -> &'static Slot {
    &SLOTS[(id % SLOT_COUNT) as usize]
}

fn stale() -> Failure {
    Failure(PatchcueResult::Stale, "the audio has been destroyed, or was never created".into())
}

fn find(
    id: u64,
    owns: impl FnOnce(&Instance) -> bool,
    body: impl FnOnce(&Instance) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let instance = slot_of(id).instance.try_read().map_err(|_| stale())?;
    body(instance.as_ref().filter(|instance| owns(instance)).ok_or_else(stale)?)
}

impl PatchcueAudio {
    pub fn new(audio: Audio, renderer: Option<Renderer>) -> Result<Self, Failure> {
        let claims = |&slot: &u64| slot_of(slot).owner.compare_exchange(0, BUSY, AcqRel, Acquire).is_ok();
        let slot = (0..SLOT_COUNT).find(claims).ok_or_else(|| {
            Failure(PatchcueResult::Refused, format!("there can be {SLOT_COUNT} audios at once"))
        })?;
        let id = SERIAL.fetch_add(1, Relaxed) * SLOT_COUNT + slot;
        let instance = Instance::new(id, audio, renderer);
        *slot_of(id).instance.write().unwrap_or_else(PoisonError::into_inner) = Some(instance);
        slot_of(id).owner.store(id, Release);
        Ok(Self { id })
    }

    /// Waits for the calls that are using it.
    pub fn destroy(self) -> Result<(), Failure> {
        let slot = slot_of(self.id);
        if [0, BUSY].contains(&self.id)
            || slot.owner.compare_exchange(self.id, BUSY, AcqRel, Acquire).is_err()
        {
            return Err(stale());
        }
        let instance = slot.instance.write().unwrap_or_else(PoisonError::into_inner).take();
        slot.owner.store(0, Release);
        drop(instance);
        Ok(())
    }

    /// Runs the body of an exported function on it.
    pub fn call(self, body: impl FnOnce(&Instance) -> Result<(), Failure>) -> PatchcueResult {
        guard(|| find(self.id, |instance| instance.id == self.id, body))
    }

    /// As [`call`](Self::call), for a value that outlasts the hold on the audio.
    pub fn read<T>(self, body: impl FnOnce(&Instance) -> Result<T, Failure>) -> Result<T, PatchcueResult> {
        let mut value = None;
        let result = self.call(|instance| body(instance).map(|read| value = Some(read)));
        value.ok_or(result)
    }

    /// Changes its mix when `at` says.
    pub fn change<'a>(
        self,
        at: f64,
        change: impl FnOnce() -> Result<MixChange<'a>, Failure>,
    ) -> PatchcueResult {
        self.call(|instance| match grid(at) {
            Some(grid) => Ok(instance.audio.on(grid, change()?)?),
            None => Ok(instance.audio.schedule(time(at), change()?)?),
        })
    }
}

pub fn change_voice(handle: &Handle, at: f64, change: Change) -> Result<(), Failure> {
    match grid(at) {
        Some(grid) => Ok(handle.on(grid, change)?),
        None => Ok(handle.schedule(time(at), change)?),
    }
}

impl PatchcueVoice {
    /// Runs the body of an exported function on it, unless it is zero or has been forgotten.
    pub fn call(self, body: impl FnOnce(&Audio, &Handle) -> Result<(), Failure>) -> PatchcueResult {
        let on_voice = |instance: &Instance| {
            let voices = instance.voices.read().unwrap_or_else(PoisonError::into_inner);
            voices.get(&self.id).map_or(Ok(()), |handle| body(&instance.audio, handle))
        };
        guard(|| match self.id {
            0 => Ok(()),
            id => find(id, |instance| instance.id < id, on_voice),
        })
    }

    /// Changes it when `at` says.
    pub fn change<'a>(self, at: f64, change: impl FnOnce() -> Result<Change<'a>, Failure>) -> PatchcueResult {
        self.call(|_, handle| change_voice(handle, at, change()?))
    }

    /// A reading of it, if there is still anything to read.
    pub fn read<T>(self, body: impl FnOnce(&Handle) -> T) -> Option<T> {
        let mut value = None;
        self.call(|_, handle| {
            value = Some(body(handle));
            Ok(())
        });
        value
    }
}

impl Instance {
    fn new(id: u64, audio: Audio, renderer: Option<Renderer>) -> Self {
        Self {
            id,
            audio,
            renderer: renderer.map(Mutex::new),
            voices: RwLock::default(),
            recording: Mutex::default(),
            link: Mutex::default(),
        }
    }

    pub fn recording(&self) -> MutexGuard<'_, Recording> {
        self.recording.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn link(&self) -> MutexGuard<'_, Option<Link>> {
        self.link.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The voice of the play with this [`Handle::id`].
    pub fn voice_of(&self, play: u64) -> PatchcueVoice {
        let id = self.id + play * SLOT_COUNT;
        SERIAL.fetch_max(id / SLOT_COUNT + 1, Relaxed);
        PatchcueVoice { id }
    }

    /// One of its own voices, unless that is zero or has been forgotten.
    pub fn handle(&self, name: &str, voice: PatchcueVoice) -> Result<Option<Handle>, Failure> {
        let is_ours = voice.id > self.id && voice.id % SLOT_COUNT == self.id % SLOT_COUNT;
        if voice.id != 0 && !is_ours {
            return Err(Failure::invalid(format!("`{name}` is a voice of another audio")));
        }
        Ok(self.voices.read().unwrap_or_else(PoisonError::into_inner).get(&voice.id).cloned())
    }

    pub fn keep(&self, handle: Handle) -> PatchcueVoice {
        let mut voices = self.voices.write().unwrap_or_else(PoisonError::into_inner);
        if voices.len() == voices.capacity() {
            voices.retain(|_, handle| !handle.has_ended());
            // Room for as many again, so that sweeps cost each play a constant.
            let live = voices.len();
            voices.reserve(live.max(64));
        }
        let voice = self.voice_of(handle.id());
        voices.insert(voice.id, handle);
        voice
    }
}

#[cfg(test)]
mod tests {
    use patchcue::{Bank, Settings};

    use super::*;

    #[test]
    fn voices_that_have_ended_are_forgotten() {
        let (audio, mut renderer) = Audio::new(Settings::default()).unwrap();
        let patch = r#"Patch(version: 1, nodes: {"a": Noise()}, output: "a")"#;
        audio.load(Bank::embedded("", [("a.ron", patch)])).unwrap();
        let instance = Instance::new(0, audio, None);
        let held = instance.keep(instance.audio.play("a").unwrap());
        for _ in 0..2000 {
            let handle = instance.audio.play("a").unwrap();
            handle.stop();
            instance.keep(handle);
            renderer.fill(&mut [0.0; 256], 1);
        }
        let voices = instance.voices.read().unwrap();
        assert!(voices.contains_key(&held.id) && voices.len() < 256, "{} are kept", voices.len());
    }
}
