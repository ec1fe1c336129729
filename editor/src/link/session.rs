//! The job that talks to the game, from when the link is turned on until it is turned off.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use patchcue::Scene;
use patchcue::live::{Capture, Client, ClientError, Key, STATUS_INTERVAL};

use super::seen::{Connection, Seen};
use super::sync::{OpenFiles, Sync};
use super::{Shared, lock};
use crate::notice;

const RETRY_INTERVAL: Duration = Duration::from_millis(500);

pub enum Wish {
    Play(OpenFiles),
    StartCapture,
    FinishCapture,
}

pub struct Captured {
    pub scene: Scene,
    /// The game's paths of the cues that have no file here.
    pub left_out: BTreeSet<String>,
}

pub struct Session {
    pub ctx: egui::Context,
    pub shared: Arc<Mutex<Shared>>,
    pub wishes: Receiver<Wish>,
    pub captures: Sender<Captured>,
    pub sync: Sync,
    pub capture: Option<Capture>,
}

/// The user has turned the link off.
struct TurnedOff;

type Outcome<T = ()> = Result<T, ClientError>;

impl Session {
    pub fn run(mut self, address: &str, key: Option<Key>) {
        loop {
            let ended = Client::connect(address, key).and_then(|mut client| self.talk(&mut client));
            // What has been fetched of a capture is kept, however that ends.
            self.hand_over_capture();
            let reason = match ended {
                Ok(TurnedOff) => break,
                Err(ClientError::Refused(reason)) => return self.hang_up(Connection::Refused(reason)),
                Err(error) => error.to_string(),
            };
            self.hang_up(Connection::Waiting(reason));
            if self.wait_to_retry().is_err() {
                break;
            }
        }
        self.hang_up(Connection::Off);
    }

    fn wait_to_retry(&mut self) -> Result<(), TurnedOff> {
        let until = Instant::now() + RETRY_INTERVAL;
        while Instant::now() < until {
            self.take_wishes(until)?;
        }
        Ok(())
    }

    fn talk(&mut self, client: &mut Client) -> Outcome<TurnedOff> {
        self.tell(|seen| seen.connection = Connection::Connected(client.game().to_owned()));
        let mut loads = None;
        let mut playing = HashSet::new();
        let mut next_look = Instant::now();
        let mut is_held_up = false;
        loop {
            let has_work = !self.sync.is_done() && !is_held_up;
            match self.take_wishes(if has_work { Instant::now() } else { next_look }) {
                Ok(Some(Wish::StartCapture)) if self.capture.is_none() => {
                    self.capture = self.unless_refused(client.start_capture())?;
                }
                Ok(Some(Wish::FinishCapture)) => {
                    self.fetch_capture(|capture| client.finish_capture(capture))?
                }
                Ok(_) => {}
                Err(TurnedOff) => {
                    self.fetch_capture(|capture| client.finish_capture(capture))?;
                    return Ok(TurnedOff);
                }
            }
            if !is_held_up {
                match self.sync.send_next(client, &playing) {
                    Err(ClientError::Later) => is_held_up = true,
                    sent => sent?,
                }
            }
            if Instant::now() >= next_look {
                next_look = Instant::now() + STATUS_INTERVAL;
                is_held_up = false;
                playing = self.look(client, &mut loads)?;
            }
        }
    }

    /// Gives the names of the cues that are playing.
    fn look(&mut self, client: &mut Client, loads: &mut Option<u64>) -> Outcome<HashSet<String>> {
        self.fetch_capture(|capture| client.continue_capture(capture))?;
        let status = client.status()?;
        if loads.replace(status.loads) != Some(status.loads) {
            self.sync.follow_game(client.listing()?);
        }
        let playing = status.cues.iter().map(|cue| cue.name.clone()).collect();
        let mut shared = lock(&self.shared);
        shared.seen.take_in(status);
        shared.seen.folders = self.sync.folders.clone();
        shared.seen.unsent = self.sync.unsent.clone();
        shared.seen.captured_seconds = self.capture.as_ref().map(Capture::length);
        let is_watched = shared.is_watched;
        drop(shared);
        if is_watched {
            self.ctx.request_repaint();
        }
        Ok(playing)
    }

    /// Waits until there is a wish, or until `deadline`. Takes in the latest of the open files, and gives any other wish.
    fn take_wishes(&mut self, deadline: Instant) -> Result<Option<Wish>, TurnedOff> {
        let first = match self.wishes.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(wish) => wish,
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => return Err(TurnedOff),
        };
        let mut open = None;
        let mut other = None;
        for wish in [first].into_iter().chain(self.wishes.try_iter()) {
            match wish {
                Wish::Play(files) => open = Some(files),
                wish => other = Some(wish),
            }
        }
        if let Some(files) = open {
            self.sync.follow_editor(files);
        }
        Ok(other)
    }

    fn fetch_capture(&mut self, fetch: impl FnOnce(&mut Capture) -> Outcome) -> Outcome {
        let Some(capture) = &mut self.capture else { return Ok(()) };
        let is_over = fetch(capture).map(|()| capture.is_over());
        if self.unless_refused(is_over)? != Some(false) {
            self.hand_over_capture();
        }
        Ok(())
    }

    fn unless_refused<T>(&self, outcome: Outcome<T>) -> Outcome<Option<T>> {
        match outcome {
            Err(ClientError::Refused(reason)) => {
                notice::refuse(&self.ctx, format!("Cannot capture: {reason}."));
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    fn hand_over_capture(&mut self) {
        let Some(capture) = self.capture.take() else { return };
        let mut files = HashMap::new();
        let scene = capture.into_scene(&self.sync.mixer_file().unwrap_or_default(), |path| {
            files.entry(path.to_owned()).or_insert_with(|| self.sync.captured_file(path)).clone()
        });
        let left_out = files.into_iter().filter(|(_, file)| file.is_none()).map(|(path, _)| path).collect();
        _ = self.captures.send(Captured { scene, left_out });
        self.tell(|seen| seen.captured_seconds = None);
    }

    fn hang_up(&self, connection: Connection) {
        if lock(&self.shared).seen.connection != connection {
            self.tell(|seen| seen.hang_up(connection));
        }
    }

    fn tell(&self, change: impl FnOnce(&mut Seen)) {
        change(&mut lock(&self.shared).seen);
        self.ctx.request_repaint();
    }
}
