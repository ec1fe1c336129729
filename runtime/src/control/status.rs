//! One look at the game's sound, for an editor.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use indexmap::IndexMap;
use patchcue_nodes::BLOCK;

use crate::link::{CueVersion, Key, PlayLink};
use crate::live::{BusStatus, CueStatus, Status, VoiceStatus};
use crate::{Audio, Handle, Unheard};

/// The newest are listed.
const MAX_VOICES: usize = 8192;
const MAX_PARAMS: usize = 32;

/// A cue's status as it is gathered, with the key of each parameter that is listed.
struct Gathered {
    status: CueStatus,
    version: Arc<CueVersion>,
    keys: Vec<Key>,
}

impl Audio {
    /// Gives whether none was open already.
    pub(crate) fn set_link_open(&self, is_open: bool) -> bool {
        !self.0.sender.journal.is_open.swap(is_open, Relaxed)
    }

    pub(crate) fn set_watched(&self, is_watched: bool) {
        self.0.controls.is_watched.store(is_watched, Relaxed);
        self.0.sender.journal.take_losses();
    }

    /// Parameters and positions are as of the last call, which asked the renderer for them.
    pub(crate) fn status(&self) -> Status {
        let journal = &self.0.sender.journal;
        let time = self.now();
        let mut cues = IndexMap::new();
        let voices = self.voices();
        for (index, handle) in voices.iter().enumerate() {
            let link = &handle.link;
            let unheard = handle.why_unheard();
            match unheard {
                Some(Unheard::Ended(_)) => continue,
                Some(reason) => journal.note_unheard(link, reason, time),
                None => {}
            }
            if index + MAX_VOICES >= voices.len()
                && let Some(cue) = cues.entry(link.cue.index).or_insert_with(|| self.gather(link))
            {
                cue.add(handle, unheard);
                link.wants_reading.raise();
            }
        }
        let bus = |bus: &Arc<crate::link::BusControl>| BusStatus {
            name: bus.name.clone(),
            level: bus.level.get(),
            is_silenced: bus.is_silenced.load(Relaxed),
        };
        let (losses, unlisted_losses) = journal.take_losses();
        let stats = self.stats();
        Status {
            time,
            load: stats.load,
            underruns: stats.underruns,
            limiter_gain: stats.limiter_gain,
            voices: voices.len(),
            cues: cues.into_values().flatten().map(|cue| cue.status).collect(),
            buses: self.0.names.load().buses.values().map(bus).collect(),
            losses,
            unlisted_losses,
            edited: Vec::new(),
            loads: journal.loads.load(Relaxed),
        }
    }

    fn gather(&self, link: &PlayLink) -> Option<Gathered> {
        let version = link.cue.version.load_full()?;
        let params = Vec::from_iter(version.plan.params().keys().take(MAX_PARAMS).cloned());
        let share = version.pass_seconds.get() / self.seconds(BLOCK as u64) as f32;
        Some(Gathered {
            keys: params.iter().map(|name| Key::of(name)).collect(),
            status: CueStatus {
                name: link.cue.name.to_string(),
                params,
                cost: Some(share).filter(|&share| share > 0.0),
                voices: Vec::new(),
            },
            version,
        })
    }
}

impl Gathered {
    fn add(&mut self, handle: &Handle, unheard: Option<Unheard>) {
        let link = &handle.link;
        let reading = Some(&link.reading).filter(|reading| reading.is_taken.load(Acquire));
        let params = self.keys.iter().zip(self.version.plan.params().values()).map(|(&key, param)| {
            let cell = link.param(key);
            let value = cell.and_then(|cell| reading.map(|_| cell.reading.get()).or(cell.first));
            param.written(value.unwrap_or(param.default))
        });
        let position = reading.map_or(link.start.position, |reading| reading.position.get());
        self.status.voices.push(VoiceStatus {
            id: link.serial,
            bus: link.bus.load(Relaxed),
            level: link.level.get(),
            unheard,
            params: params.collect(),
            position,
            distance: position.and(reading).map(|reading| reading.distance.get()),
        });
    }
}
