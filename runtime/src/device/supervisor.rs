//! The thread that opens the device, watches it, and opens it again.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::stream::{Finder, Found, Stream, system_tunes_buffer};
use super::{Output, Remote, apartment, silent_clock};
use crate::link::SharedControls;
use crate::{Audio, Budget, Renderer, Settings};

pub const TICK: Duration = Duration::from_millis(20);
/// The rest of a callback is for the system, and for blocks that cost more than was foreseen.
const USUAL_BUDGET: f32 = 0.7;
const RETRY: Duration = Duration::from_millis(400);
/// A device's rate that is worth rendering at. A headset in a call must not dull a later speaker.
const RATES: std::ops::RangeInclusive<u32> = 44_100..=96_000;

/// So many underruns within this time double the buffer, up to a size that still feels prompt.
const TOO_MANY_UNDERRUNS: (u64, Duration) = (3, Duration::from_secs(5));
const MAX_GROWN_BUFFER: Duration = Duration::from_millis(80);

struct DeviceSupervisor {
    settings: Settings,
    controls: Arc<SharedControls>,
    remote: Arc<Remote>,
    /// Only ever tried: a stream's callback has it, or the silent clock does.
    renderer: Arc<Mutex<Renderer>>,
    finder: Finder,
    stream: Option<Stream>,
    next_try: Instant,
    silent_clock: Option<thread::Thread>,
    /// The count of underruns when the present watch on them began, and that time.
    underruns_before: (u64, Instant),
}

pub fn run(mut settings: Settings, started: &SyncSender<Audio>) {
    if cfg!(unoptimized) && settings.buffer < MAX_GROWN_BUFFER {
        settings.buffer = MAX_GROWN_BUFFER;
        eprintln!(
            "patchcue: this build is not optimised, so it plays late and few voices at once; in Cargo.toml, \
             put `opt-level = 2` under `[profile.dev.package.\"*\"]`"
        );
    }
    if cfg!(windows) {
        apartment::hold();
    }
    let mut finder = Finder::default();
    if settings.budget == Budget::Auto {
        settings.budget = Budget::Share(USUAL_BUDGET);
    }
    let found = finder.find(None);
    settings.rate =
        found.as_ref().ok().map(Found::rate).filter(|rate| RATES.contains(rate)).unwrap_or(settings.rate);
    let (audio, renderer) = Audio::with_valid(settings.clone());
    let remote = audio.0.device.get_or_init(|| Remote::new(Output::Suspended)).clone();
    let shared = Arc::downgrade(&audio.0);
    let now = Instant::now();
    let controls = audio.0.controls.clone();
    let renderer = Arc::new(Mutex::new(renderer));
    let silent_clock = silent_clock::start(shared.clone(), renderer.clone());
    let mut supervisor = DeviceSupervisor {
        settings,
        controls,
        remote,
        renderer,
        finder,
        stream: None,
        next_try: now,
        silent_clock,
        underruns_before: (0, now),
    };
    supervisor.open(found);
    _ = started.send(audio);
    loop {
        // Suspended, it only has to notice that the game has gone.
        thread::park_timeout(if supervisor.remote.is_suspended.load(Relaxed) { RETRY } else { TICK });
        match shared.upgrade() {
            Some(shared) => shared.sender.pump(),
            None => {
                supervisor.wake_silent_clock();
                return supervisor.close_stream();
            }
        }
        supervisor.tick();
    }
}

impl DeviceSupervisor {
    fn tick(&mut self) {
        if self.renderer.is_poisoned() {
            self.controls.is_closed.store(true, Relaxed);
            self.tell(Output::Silent("a node kind has panicked".into()));
            self.stream = None;
        } else if self.remote.is_suspended.load(Relaxed) {
            self.close_stream();
            self.tell(Output::Suspended);
        } else if let Some(stream) = &mut self.stream {
            if let Some(reason) = stream.failure() {
                // First, since letting go of a frozen server waits for it.
                self.tell(Output::Silent(reason));
                self.stream = None;
            } else if stream.is_rerouted() || self.remote.has_new_choice.load(Relaxed) {
                self.reopen();
            } else if self.keeps_running_dry() && self.can_grow_buffer() {
                self.settings.buffer = (2 * self.settings.buffer).clamp(TICK, MAX_GROWN_BUFFER);
                self.reopen();
            }
        } else if **self.remote.output.load() == Output::Suspended || Instant::now() >= self.next_try {
            self.reopen();
        }
    }

    fn reopen(&mut self) {
        if let Some(stream) = self.stream.take() {
            stream.close();
        }
        self.remote.has_new_choice.store(false, Relaxed);
        let found = self.finder.find(self.remote.choice.load_full());
        self.open(found);
    }

    fn can_grow_buffer(&self) -> bool {
        self.settings.buffer < MAX_GROWN_BUFFER && !system_tunes_buffer(&self.settings)
    }

    fn keeps_running_dry(&mut self) -> bool {
        let (underruns, (before, since)) = (self.controls.underruns.load(Relaxed), self.underruns_before);
        let is_too_many = underruns - before >= TOO_MANY_UNDERRUNS.0;
        if is_too_many || since.elapsed() > TOO_MANY_UNDERRUNS.1 {
            self.underruns_before = (underruns, Instant::now());
        }
        is_too_many
    }

    fn open(&mut self, found: Result<Found, String>) {
        match found.and_then(|found| found.open(&self.renderer, &self.controls, &self.settings)) {
            Ok((stream, output)) => {
                self.stream = Some(stream);
                self.tell(output);
            }
            Err(reason) => self.tell(Output::Silent(reason)),
        }
        self.next_try = Instant::now() + RETRY;
    }

    fn tell(&self, output: Output) {
        self.remote.output.store(Arc::new(output));
        self.wake_silent_clock();
    }

    fn wake_silent_clock(&self) {
        if let Some(thread) = &self.silent_clock {
            thread.unpark();
        }
    }

    fn close_stream(&mut self) {
        if let Some(stream) = self.stream.take() {
            stream.close();
        }
    }
}
