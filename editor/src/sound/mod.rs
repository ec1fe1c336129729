//! Hearing and seeing a tab. Its plan is compiled off the interface thread and installed in the
//! runtime, whose voices cross over to it as they do when a game reloads a file.
//!
//! On each frame the [`Monitor`] compares the front tab with what it last worked on. If they differ, it
//! gives a [`Snapshot`] of the tab to a job that compiles it. When that is done, it starts any play that
//! was waiting, then the jobs that draw the pictures and that load the tab as a game would.

mod jobs;
mod mixing;
mod moves;
mod pictures;
mod placing;
mod player;
mod reference;
mod review;
mod scene;
mod snapshot;
mod thumbnails;
pub mod trace;

use std::path::Path;
use std::sync::Arc;

use patchcue::{Audio, Output, Project};
use patchcue_graph::Document;
use patchcue_tools::Recording;
use patchcue_tools::edit::Outcome;

pub use pictures::{Take, sketch};
pub use snapshot::Snapshot;

use crate::files::paths;
use crate::host::SharedHost;
use crate::tab::{Audition, Live, Pictures, Placement, Tab};
use crate::worker::Worker;
use jobs::{Built, SoundVersion};
use player::{Gate, TabPlayer};

/// The rate of the pictures.
const RATE: u32 = 48_000;
/// The least time between two replays while a value is dragged, in seconds.
const REPLAY_INTERVAL: f64 = 0.25;
/// How long the quickest tap of a key holds a play, in seconds.
const LEAST_HOLD: f64 = 0.1;
/// A play that has sounded for this many seconds is released with its key, however late it began.
const MOST_MADE_UP: f64 = 1.0;
/// An open stream costs a few percent of a core, so it is closed after this many seconds unused.
const REST_AFTER: f64 = 10.0;

/// More previews than sound at once.
const PREVIEW_NAMES: u64 = 16;

pub struct Monitor {
    pub modes: ListeningModes,
    pub scene: scene::SceneRecorder,
    ctx: egui::Context,
    host: SharedHost,
    audio: Audio,
    player: TabPlayer,
    mixing: mixing::Mixing,
    builder: Worker<Built>,
    painter: Worker<(u64, Option<Pictures>)>,
    review: review::Review,
    previews: Worker<Result<(), patchcue_tools::Error>>,
    previewed: u64,
    /// What was last sent to be built, and to be drawn.
    built: Option<SoundVersion>,
    drawn: Option<(SoundVersion, Audition)>,
    /// A play that waits for its plan.
    waiting: Option<Gate>,
    /// When the key that plays went down, and how long it was held once it is up again.
    key_down_at: f64,
    key_held_for: Option<f64>,
    wants_replay: bool,
    was_placed: bool,
    /// When there was last input or sound.
    used_at: f64,
}

#[derive(Default)]
pub struct ListeningModes {
    pub rapid_fire: bool,
    pub replay_on_edit: bool,
    pub lock_seed: bool,
}

impl Monitor {
    pub fn new(ctx: &egui::Context, host: &SharedHost, audio: Audio) -> Self {
        // The output is kept from the first call on.
        audio.recent_output();
        Self {
            modes: ListeningModes::default(),
            scene: scene::SceneRecorder::new(ctx, host, audio.clone()),
            ctx: ctx.clone(),
            host: host.clone(),
            player: TabPlayer::new(audio.clone()),
            mixing: mixing::Mixing::new(ctx, host),
            audio,
            builder: Worker::new(ctx, host),
            painter: Worker::new(ctx, host),
            review: review::Review::new(ctx, host),
            previews: Worker::new(ctx, host),
            previewed: 0,
            built: None,
            drawn: None,
            waiting: None,
            key_down_at: 0.0,
            key_held_for: None,
            wants_replay: false,
            was_placed: false,
            used_at: 0.0,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.builder.is_busy()
            || self.mixing.is_busy()
            || self.painter.is_busy()
            || self.review.is_busy()
            || self.previews.is_busy()
            || self.scene.is_busy()
    }

    /// Where the sound goes, or why it goes nowhere.
    pub fn device(&self) -> Outcome<String> {
        match self.audio.output() {
            silent @ Output::Silent(_) => Err(silent.to_string()),
            Output::Suspended => Ok("The sound device is at rest".into()),
            other => Ok(other.to_string()),
        }
    }

    /// Whether the tab has a plan to play, even if that is from before its last edits.
    pub fn can_play(&self, tab: &Tab) -> bool {
        self.audio.cue(&tab.cue()).is_ok_and(|cue| cue.plan().is_some())
    }

    /// Lets go of a closed tab's plan.
    pub fn forget(&self, path: &Path) {
        self.audio.uninstall(&paths::text(path));
    }

    /// Plays for as long as the key is down.
    pub fn play(&mut self) {
        self.waiting = Some(Gate::Key);
        self.key_down_at = self.ctx.input(|input| input.time);
        self.key_held_for = None;
    }

    pub fn play_briefly(&mut self) {
        self.waiting = Some(Gate::Timer);
    }

    pub fn let_go_of_key(&mut self) {
        let now = self.ctx.input(|input| input.time);
        let seconds = self.key_held_for.get_or_insert(now - self.key_down_at);
        self.player.open_after(seconds.clamp(LEAST_HOLD, MOST_MADE_UP));
    }

    pub fn is_latched(&self) -> bool {
        self.player.gate() == Some(Gate::Latch)
    }

    pub fn toggle_hold(&mut self) {
        if self.is_latched() { self.player.open(Gate::Latch) } else { self.waiting = Some(Gate::Latch) }
    }

    /// Swaps between the patch and its reference, and plays the other from its start.
    pub fn swap_reference(&mut self, tab: &mut Tab) {
        let was_latched = self.is_latched();
        self.audio.stop_all();
        tab.audition.hears_reference ^= true;
        self.waiting = Some(if was_latched { Gate::Latch } else { Gate::Timer });
    }

    /// With no voice to take it, one is started and held.
    pub fn fire(&mut self, tab: &Tab, trigger: &str) {
        if self.player.gate().is_none() {
            self.player.start(tab, Gate::Latch, false);
        }
        self.player.fire(trigger);
    }

    pub fn stop(&mut self) {
        self.waiting = None;
        self.wants_replay = false;
        self.modes.rapid_fire = false;
        self.scene.stop();
        self.audio.stop_all();
    }

    /// Plays a document that is in no tab.
    pub fn preview_file(&mut self, document: Document, path: &Path) {
        self.preview(Snapshot {
            document: Arc::new(document),
            path: path.into(),
            host: self.host.clone(),
            project: Arc::new(Project::new(self.host.clone())),
            registry: self.audio.settings().registry.clone(),
            audition: Audition::default(),
            context: Default::default(),
        });
    }

    pub fn preview(&mut self, snapshot: Snapshot) {
        self.make_way_for_preview();
        self.previewed += 1;
        // Names take turns, so that the voice that is fading out does not cross over to this one.
        let audio = self.audio.clone();
        let name = format!("preview {}", self.previewed % PREVIEW_NAMES);
        let earliest = self.player.next_start();
        let bus = self.bus_by_folder(&snapshot.path);
        self.previews.start(move || player::preview(&audio, &name, &snapshot, bus, earliest));
    }

    /// Where the tab's sound is at this moment, if it is placed and playing.
    pub fn heard_at(&self, tab: &Tab) -> Option<Placement> {
        let is_playing = self.player.is_sounding() || self.modes.rapid_fire;
        self.player.placer.placement(tab, self.audio.now()).filter(|_| is_playing)
    }

    /// Starts the scene with the tabs and the mixer as they are edited, or stops it.
    pub fn play_scene(&mut self, tabs: &[Tab]) {
        self.scene.play(tabs, self.mixing.text.clone());
    }

    /// What has just been sent to the device, if anything is sounding.
    pub fn recent_output(&self) -> Option<Recording> {
        let rate = self.audio.settings().rate;
        let output =
            || Recording { samples: self.audio.recent_output(), channels: 2, rate, is_cut_short: false };
        (self.audio.stats().voices > 0).then(output)
    }

    /// Follows the front tab. Call it once a frame.
    pub fn update(&mut self, tab: &mut Tab) {
        self.compile(tab);
        // A voice that has a place cannot lose it, so a held sound starts again.
        if std::mem::replace(&mut self.was_placed, tab.is_placed) != tab.is_placed && self.is_latched() {
            self.waiting = Some(Gate::Latch);
        }
        if !self.builder.is_busy() {
            self.start_plays(tab);
            self.review.update(tab);
        }
        self.player.follow(tab);
        let is_held =
            tab.pictures.scope.as_ref().is_some_and(|scope| scope.is_held) && !tab.audition.hears_reference;
        let playhead = self.player.playhead(is_held, tab.audition.hold());
        let replayed = self.scene.params(&tab.cue(), tab.game_params());
        if playhead.is_some() != tab.live.playhead.is_some() || replayed != tab.live.replayed {
            self.ctx.request_repaint_after_secs(0.03);
        }
        tab.live = Live { playhead, replayed };
        self.draw(tab);
        if let Some(Err(reason)) = self.previews.take() {
            tab.refuse(reason.to_string().lines().next().unwrap_or_default().into());
        }
        let is_playing = self.scene.update(self.player.next_start())
            || self.modes.rapid_fire
            || self.wants_replay
            || self.player.is_sounding();
        if is_playing {
            self.ctx.request_repaint_after_secs(0.03);
        }
        self.rest_if_unused(is_playing);
    }

    fn rest_if_unused(&mut self, is_playing: bool) {
        let (now, has_input) = self.ctx.input(|input| (input.time, !input.events.is_empty()));
        if has_input || is_playing || self.scene.is_recording() || self.audio.stats().voices > 0 {
            self.used_at = now;
        }
        let left = self.used_at + REST_AFTER - now;
        let is_resting = self.audio.output() == Output::Suspended;
        if left > 0.0 {
            self.audio.resume();
            self.ctx.request_repaint_after_secs(left as f32);
        } else {
            self.audio.suspend();
            self.player.cool_down();
        }
        // The status bar follows once the device has.
        if is_resting == (left > 0.0) && self.audio.output() != Output::Pulled {
            self.ctx.request_repaint_after_secs(0.2);
        }
    }

    fn start_plays(&mut self, tab: &mut Tab) {
        let scope = tab.pictures.scope.as_ref();
        let fires = scope.is_some_and(|scope| scope.fires_triggers);
        let is_held = scope.is_some_and(|scope| scope.is_held);
        if let Some(gate) = self.waiting.take() {
            self.wants_replay = false;
            if !self.modes.lock_seed && !tab.audition.hears_reference {
                tab.audition.seed = self.player.next_seed(tab);
            }
            self.player.start(tab, gate, fires);
        } else if self.wants_replay && self.player.age() > REPLAY_INTERVAL {
            self.wants_replay = false;
            // A held sound has the edit already. The seed stays, so that the edit is all that differs.
            if !(is_held && self.player.gate().is_some()) {
                self.player.start(tab, Gate::Timer, fires);
            }
        }
        if self.modes.rapid_fire {
            self.player.rapid_fire(tab, self.modes.lock_seed, fires);
        }
    }
}
