use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crossbeam_queue::SegQueue;
use patchcue_nodes::BLOCK;

use crate::link::{CueVersion, Pause, PlayLink, When};
use crate::scene::MAX_SECONDS;
use crate::{Audio, Change, Command, MixChange, Named, Point, Scene};

/// About as many as fit in the largest scene file.
pub const MAX_EVENTS: usize = 1_500_000;

pub(super) type NotedCall = (Command, Option<Scheduled>);
/// Those that have ended, by bus.
pub(super) type Pauses = HashMap<usize, Vec<Pause>>;

#[derive(Default)]
pub struct Recorder {
    pub(super) is_on: AtomicBool,
    /// It is on for an editor's capture, and not for the game.
    pub(super) is_capturing: AtomicBool,
    pub(super) first_frame: AtomicU64,
    /// The frame on which it has run out of room or time.
    pub(super) end_frame: AtomicU64,
    pub(super) events: SegQueue<NotedCall>,
}

/// The play and its own time, for a call that a pause may yet put back.
pub(super) struct Scheduled {
    link: Arc<PlayLink>,
    time: u64,
}

impl Scheduled {
    /// The frame that it has landed on, unless its bus is still paused short of that.
    pub(super) fn frame(&self, pauses: &Pauses) -> Option<u64> {
        let timeline = &self.link.timeline;
        let bus_time = timeline.bus_time(self.time);
        let pauses = pauses.get(&timeline.bus().index).map_or(&[][..], Vec::as_slice);
        match pauses.get(pauses.partition_point(|pause| pause.time <= bus_time)) {
            Some(next) => Some(bus_time + next.lost_before),
            None => timeline.frame_at(self.time),
        }
    }
}

impl Audio {
    /// Starts to note every call, afresh. What plays or is set already is not in the recording.
    /// It ends by itself after an hour, or 1.5 million calls.
    pub fn start_recording(&self) {
        let recorder = &self.0.recorder;
        recorder.is_capturing.store(false, Relaxed);
        while recorder.events.pop().is_some() {}
        while self.0.sender.pauses.pop().is_some() {}
        self.0.sender.keeps_pauses.store(true, Relaxed);
        recorder.first_frame.store(self.clock(), Relaxed);
        recorder.end_frame.store(self.clock() + self.frame(MAX_SECONDS), Relaxed);
        recorder.is_on.store(true, Relaxed);
    }

    /// The calls since [`start_recording`](Self::start_recording), with their times and seeds.
    pub fn finish_recording(&self) -> Scene {
        let recorder = &self.0.recorder;
        if recorder.is_capturing.load(Relaxed) {
            return Scene::recorded(0.0, "", self.0.settings.max_voices, Vec::new());
        }
        let was_on = recorder.is_on.swap(false, Relaxed);
        let length = if was_on {
            self.time_since_start(self.clock().min(recorder.end_frame.load(Relaxed)))
        } else {
            0.0
        };
        let mut pauses = Pauses::new();
        self.take_pauses(&mut pauses);
        self.0.sender.keeps_pauses.store(false, Relaxed);
        let calls = std::iter::from_fn(|| recorder.events.pop());
        let events = calls.filter_map(|call| self.put_back(call, &pauses)).collect();
        Scene::recorded(length, &self.0.names.load().mixer.path, self.0.settings.max_voices, events)
    }

    pub(super) fn take_pauses(&self, pauses: &mut Pauses) {
        self.0.sender.pump();
        while let Some(pause) = self.0.sender.pauses.pop() {
            pauses.entry(pause.bus).or_default().push(pause);
        }
    }

    /// A call at the time that it came, after any pauses of its bus.
    pub(super) fn put_back(&self, (mut event, scheduled): NotedCall, pauses: &Pauses) -> Option<Command> {
        if let Some(scheduled) = scheduled {
            let time = self.time_since_start(scheduled.frame(pauses)?);
            *event.at_mut() = event.at().map(|at| at.max(time));
        }
        Some(event)
    }

    /// The time in the recording, if one is being made and has room for it.
    fn recording_time(&self, frame: Option<u64>) -> Option<f64> {
        let recorder = &self.0.recorder;
        if !recorder.is_on.load(Relaxed) {
            return None;
        }
        if recorder.events.len() >= MAX_EVENTS {
            recorder.end_frame.fetch_min(self.clock(), Relaxed);
        }
        let frame = frame.unwrap_or(0).max(self.clock());
        (frame < recorder.end_frame.load(Relaxed)).then(|| self.time_since_start(frame))
    }

    /// To a tenth of a microsecond, which is short to read and finer than a frame at any rate.
    pub(super) fn time_since_start(&self, frame: u64) -> f64 {
        (self.seconds(frame.saturating_sub(self.0.recorder.first_frame.load(Relaxed))) * 1e7).round() / 1e7
    }

    pub(super) fn record_play(&self, link: &Arc<PlayLink>, version: &CueVersion) {
        let Some(at) = self.recording_time(Some(link.timeline.start)) else { return };
        let is_scheduled = matches!(link.start.when, When::Scheduled(_));
        let scheduled = is_scheduled.then(|| Scheduled { link: link.clone(), time: link.timeline.start });
        self.0.recorder.events.push((self.play_event(link, version, at), scheduled));
    }

    /// The event that starts a play as it was started.
    pub(super) fn play_event(&self, link: &PlayLink, version: &CueVersion, at: f64) -> Command {
        let start = &link.start;
        let given = version.params.iter().zip(&link.params).filter_map(|(&(_, index), cell)| {
            let (name, param) = version.plan.params().get_index(index)?;
            let value = param.accept(cell.first?)?;
            Some((name.clone(), param.written(value)))
        });
        let bus_name = |bus: usize| self.0.names.load().buses[bus].name.clone();
        let sends = start
            .sends
            .iter()
            .filter(|(_, gain)| *gain > 0.0)
            .map(|&(bus, gain)| (bus_name(bus.into()), gain));
        let stream = link.stream.as_ref();
        Command::Play {
            at: Some(at),
            on: start.when.grid(),
            patch: version.path.clone(),
            id: Some(link.serial.to_string()),
            params: Some(Named(given.collect())).filter(|params| !params.0.is_empty()),
            gain: Some(start.gain).filter(|&gain| gain != 1.0),
            pan: Some(start.pan).filter(|&pan| pan != 0.0),
            pitch: Some(start.pitch).filter(|&pitch| pitch != 0.0),
            position: start.position.map(Point),
            velocity: start.velocity.map(Point),
            bus: start.bus.map(bus_name).or_else(|| self.bus_from_afar(version)),
            seed: Some(start.seed),
            facing: start.facing.map(Point),
            occlusion: Some(start.occlusion).filter(|&amount| amount > 0.0),
            sends: Some(Box::new(Named(sends.collect()))).filter(|sends| !sends.0.is_empty()),
            input: stream.filter(|_| version.recording.is_none()).map(|stream| stream.path.clone()),
            from: stream.map(|stream| stream.start.seconds).filter(|&seconds| seconds > 0.0),
            looping: stream.map(|stream| stream.start.is_looping).filter(|&is_looping| is_looping),
            fade_in: start.fade_in,
            replaces: start.replaces.map(|(_, serial)| serial.to_string()),
            tempo: start.tempo.map(Box::new),
        }
    }

    /// The bus of a cue that the mixer of another bank routes by its name. A scene has paths and no names, so
    /// it would not find that.
    fn bus_from_afar(&self, version: &CueVersion) -> Option<String> {
        let mixer = &self.0.names.load().mixer;
        let folder = &mixer.path[..mixer.path.rfind('/').map_or(0, |end| end + 1)];
        let is_routed = version.plan.bus().is_empty() && version.bus.index != 0;
        (is_routed && !version.path.starts_with(folder)).then(|| version.bus.name.clone())
    }

    pub(super) fn record_change(&self, link: &Arc<PlayLink>, when: When, change: Change) {
        if !self.0.recorder.is_on.load(Relaxed) {
            return;
        }
        // A voice hears of a change as its next block begins, and its blocks count from its own start.
        let now = self.clock();
        let start = if link.start.when == When::Now { 0 } else { link.timeline.start };
        let next_block = start + now.saturating_sub(start).next_multiple_of(BLOCK as u64);
        let may_cancel = matches!(change, Change::Stop) && (now <= start || !link.is_admitted());
        let frame = if may_cancel { when.frame() } else { when.frame().max(Some(next_block)) };
        if let Some(at) = self.recording_time(frame).filter(|_| !link.has_ended()) {
            // A replay puts back the calls of a play that waits out a pause, unless that was scheduled.
            let is_put_back = match when {
                When::Scheduled(_) => true,
                When::OnGrid(..) => false,
                _ => matches!(link.start.when, When::Scheduled(_)) && !may_cancel,
            };
            let time = link.own_time(when, now).filter(|_| is_put_back);
            let time = time.map(|time| if may_cancel { time } else { time.max(link.timeline.start) });
            let event = Command::of_change(Some(at), when.grid(), link.serial.to_string(), change);
            self.0.recorder.events.push((event, time.map(|time| Scheduled { link: link.clone(), time })));
        }
    }

    pub(super) fn record_mix(&self, when: When, change: MixChange) {
        #[cfg(feature = "link")]
        self.0.sender.journal.note_mix(when.frame().unwrap_or(0).max(self.clock()), change);
        if let Some(at) = self.recording_time(when.frame()) {
            self.0.recorder.events.push((Command::of_mix_change(Some(at), when.grid(), change), None));
        }
    }

    /// A scene has no banks, so unloading one is a stop for each of its voices.
    pub(super) fn record_unloads(&self) {
        if self.recording_time(None).is_some() {
            let unloaded = self.0.sender.links().into_iter().filter(|link| link.cue.version.load().is_none());
            unloaded.for_each(|link| self.record_change(&link, When::Now, Change::Stop));
        }
    }
}
