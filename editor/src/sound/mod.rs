//! Hearing and seeing a tab. Its plan is compiled off the interface thread and installed in the
//! runtime, whose voices cross over to it as they do when a game reloads a file.

mod pictures;
mod player;
mod review;
mod scene;
mod subject;
mod thumbnails;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchcue::{Audio, Output, Registry, Settings};
use patchcue_graph::{Document, Preset};

pub use pictures::{HERTZ, Pictures, Scope, sketch};
pub use subject::Subject;

use crate::edit::Outcome;
use crate::files::{self, paths};
use crate::tab::{Problem, Rehearsal, Tab};
use crate::worker::Worker;
use player::{Gate, Player};

/// The rate of the pictures.
const RATE: u32 = 48_000;
/// When a picture, or a play that no key holds, is released.
pub const HOLD: f32 = 2.0;
/// The least time between two replays while a value is dragged, in seconds.
const REPLAY_INTERVAL: f64 = 0.25;
/// How long the quickest tap of a key holds a play, in seconds.
const LEAST_HOLD: f64 = 0.1;
/// A play that has sounded for this many seconds is released with its key, however late it began.
const MOST_MADE_UP: f64 = 1.0;
/// An open stream costs a few percent of a core, so it is closed after this many seconds unused.
const REST_AFTER: f64 = 10.0;

pub struct Sound {
    pub modes: Modes,
    pub scene: scene::Stage,
    ctx: egui::Context,
    audio: Audio,
    player: Player,
    builder: Worker<Built>,
    painter: Worker<(u64, Option<Pictures>)>,
    review: review::Review,
    auditions: Worker<Result<(), patchcue_tools::Error>>,
    auditioned: u64,
    /// What was last sent to be built, and to be drawn.
    built: Option<Version>,
    drawn: Option<(Version, Rehearsal)>,
    /// A play that waits for its plan.
    waiting: Option<Gate>,
    /// When the key that plays went down, and how long it was held once it is up again.
    key_down_at: f64,
    key_held_for: Option<f64>,
    wants_replay: bool,
    /// When there was last input or sound.
    used_at: f64,
}

#[derive(Default)]
pub struct Modes {
    pub rapid_fire: bool,
    pub replay_on_edit: bool,
    pub lock_seed: bool,
}

#[derive(Clone, PartialEq)]
struct Version {
    tab: u64,
    revision: u64,
    solo: Option<String>,
    hears_saved: bool,
}

struct Built {
    tab: u64,
    errors: Vec<Problem>,
    uses: Vec<PathBuf>,
    presets: Option<Vec<(String, Preset)>>,
}

pub fn device(registry: &Registry) -> Outcome<Audio> {
    // A game's recorded scene can make thousands of calls in a moment.
    Audio::start_with(Settings { registry: registry.clone(), queue: 1 << 15, ..Settings::default() })
        .map_err(|error| error.to_string())
}

impl Sound {
    pub fn new(ctx: &egui::Context, audio: Audio) -> Self {
        Self {
            modes: Modes::default(),
            scene: scene::Stage::new(ctx, audio.clone()),
            ctx: ctx.clone(),
            player: Player::new(audio.clone()),
            audio,
            builder: Worker::new(ctx),
            painter: Worker::new(ctx),
            review: review::Review::new(ctx),
            auditions: Worker::new(ctx),
            auditioned: 0,
            built: None,
            drawn: None,
            waiting: None,
            key_down_at: 0.0,
            key_held_for: None,
            wants_replay: false,
            used_at: 0.0,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.builder.is_busy()
            || self.painter.is_busy()
            || self.review.is_busy()
            || self.auditions.is_busy()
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
        self.audio.cue(&paths::text(&tab.path)).is_ok_and(|cue| cue.plan().is_some())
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

    /// With no voice to take it, one is started and held.
    pub fn fire(&mut self, tab: &Tab, trigger: &str) {
        if self.player.gate().is_none() {
            self.player.start(tab, Gate::Latch, false);
        }
        self.player.fire(trigger);
    }

    pub fn stop(&mut self) {
        (self.waiting, self.wants_replay, self.modes.rapid_fire) = (None, false, false);
        self.scene.stop();
        self.audio.stop_all();
    }

    /// Plays a document that is in no tab.
    pub fn audition(&mut self, document: Document, path: &Path, rehearsal: Rehearsal) {
        self.stop();
        self.auditioned += 1;
        // Names take turns, so that the voice that is fading out does not cross over to this one.
        let (audio, name) = (self.audio.clone(), format!("audition {}", self.auditioned % 2));
        let subject = Subject {
            document: Arc::new(document),
            path: path.into(),
            project: Arc::default(),
            registry: audio.settings().registry.clone(),
            rehearsal,
        };
        let earliest = self.player.next_start();
        self.auditions.start(move || player::audition(&audio, &name, &subject, earliest));
    }

    /// Where the latest play is in the cue's picture, in seconds.
    pub fn playhead(&self, tab: &Tab) -> Option<f32> {
        self.player.playhead(tab.pictures.scope.as_ref()?.is_held)
    }

    /// Follows the front tab. Call it once a frame.
    pub fn update(&mut self, tab: &mut Tab) {
        let version = Version {
            tab: tab.id,
            revision: tab.revision,
            solo: tab.rehearsal.solo.clone(),
            hears_saved: tab.rehearsal.hears_saved,
        };
        if self.built.as_ref() != Some(&version) {
            self.build(tab, &version);
        }
        if let Some(built) = self.builder.take().filter(|built| built.tab == tab.id) {
            // The files of the last good sound still matter while a fault hides them.
            tab.uses.retain(|file| !built.errors.is_empty() && !built.uses.contains(file));
            tab.uses.extend(built.uses);
            tab.problems.errors = built.errors;
            tab.presets = built.presets.unwrap_or_else(|| std::mem::take(&mut tab.presets));
            self.ctx.request_repaint();
        }
        if !self.builder.is_busy() {
            self.start_plays(tab);
            self.review.update(tab);
        }
        self.player.follow(tab);
        self.draw(tab, version);
        if let Some(Err(reason)) = self.auditions.take() {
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
        let (left, is_resting) = (self.used_at + REST_AFTER - now, self.audio.output() == Output::Suspended);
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

    fn build(&mut self, tab: &Tab, version: &Version) {
        let is_same_tab = self.built.replace(version.clone()).is_some_and(|before| before.tab == tab.id);
        self.wants_replay = is_same_tab && self.modes.replay_on_edit;
        if !is_same_tab {
            self.player.leave();
        }
        let (audio, id, edited, substitute) =
            (self.audio.clone(), tab.id, Subject::edited(tab), Subject::substitute(tab));
        let lists_presets = !tab.is_edited() || !is_same_tab;
        self.builder.start(move || {
            let rate = audio.settings().rate;
            let own = edited.compile(rate, &[]);
            let errors = own.as_ref().err().map_or(Vec::new(), |report| edited.problems(report));
            let mut uses = own.as_ref().map_or_else(
                |report| edited.named_files(report),
                |plan| plan.files().iter().map(PathBuf::from).collect(),
            );
            uses.extend(patchcue_tools::bank_around(&edited.path).map(|root| root.join("mixer.ron")));
            if let Ok(plan) = substitute.map_or(own, |other| other.compile(rate, &[])) {
                // It fails only for a plan of another rate.
                let _ = audio.install(&paths::text(&edited.path), plan);
            }
            Built { tab: id, errors, uses, presets: lists_presets.then(|| files::presets_of(&edited.path)) }
        });
    }

    fn start_plays(&mut self, tab: &mut Tab) {
        let (fires, is_held) =
            tab.pictures.scope.as_ref().map_or((false, false), |scope| (scope.fires_triggers, scope.is_held));
        if let Some(gate) = self.waiting.take() {
            if !self.modes.lock_seed {
                tab.rehearsal.seed = self.player.next_seed(tab);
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

    fn draw(&mut self, tab: &mut Tab, version: Version) {
        if let Some((_, Some(pictures))) = self.painter.take().filter(|(id, _)| *id == tab.id) {
            tab.pictures = pictures;
            self.ctx.request_repaint();
        }
        // The sound goes first, since pictures would compete with it for a core.
        let wanted = (version, tab.rehearsal.clone());
        if !self.builder.is_busy() && self.drawn.as_ref() != Some(&wanted) {
            self.drawn = Some(wanted);
            let (ctx, id, edited, substitute) =
                (self.ctx.clone(), tab.id, Subject::edited(tab), Subject::substitute(tab));
            let ids: Vec<_> = tab.patch.nodes.keys().cloned().collect();
            self.painter.start(move || (id, Pictures::draw(&ctx, &edited, substitute.as_ref(), &ids)));
        }
    }
}
