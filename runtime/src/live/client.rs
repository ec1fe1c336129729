//! The editor's end.

use std::collections::{HashMap, HashSet};
use std::io::{self, ErrorKind};
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::{Arc, Weak};
use std::time::Duration;

use patchcue_graph::{Files, Plan};
use patchcue_nodes::Clip;

use super::channel::{Channel, PATIENCE, garbled};
use super::message::{Answer, MAX_ANSWER_BYTES, MAX_REQUEST_BYTES, Request};
use super::{Key, Listing, Status};
use crate::bank::MIXER_FILE;
use crate::control::MAX_EVENTS;
use crate::scene::MAX_SECONDS;
use crate::{Command, Mixer, Scene};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// The game renders an edit's `Capture` nodes before it answers, and may be a debug build.
const EDIT_PATIENCE: Duration = Duration::from_secs(120);

/// Why a [`Client`]'s call did nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ClientError {
    /// There is no connection, or none any more. To connect again may work.
    #[error("{0}")]
    Closed(String),
    /// The game will not have it. Once connected, the link stays up.
    #[error("{0}")]
    Refused(String),
    /// The game's sound stands still, and it takes no more edits until that goes on.
    #[error("the game's sound is not running")]
    Later,
}

type Outcome<T = ()> = Result<T, ClientError>;

impl From<io::Error> for ClientError {
    fn from(error: io::Error) -> Self {
        use ErrorKind::*;
        match error.kind() {
            PermissionDenied | Unsupported | InvalidInput => Self::Refused(error.to_string()),
            ConnectionRefused => Self::Closed("no game is listening there".into()),
            TimedOut | WouldBlock => Self::Closed("the game does not answer".into()),
            UnexpectedEof | ConnectionReset | ConnectionAborted | BrokenPipe => {
                Self::Closed("the game has hung up".into())
            }
            _ => Self::Closed(error.to_string()),
        }
    }
}

/// A connection to a game's [`Link`](super::Link). Each call waits for the game's answer, so make them on a
/// thread of their own, and at least one every few seconds. When it is dropped, the game takes back its edits.
pub struct Client {
    channel: Channel,
    game: String,
    max_voices: usize,
    /// What the game has been sent of each audio file.
    sent_clips: HashMap<String, Weak<Clip>>,
    /// The audio files of each cue, and of the mixer, as the game last took it.
    used_clips: HashMap<String, Vec<String>>,
}

impl Client {
    /// Connects to a game, with the key that it shows, if it shows one.
    pub fn connect(address: impl ToSocketAddrs, key: Option<Key>) -> Outcome<Self> {
        let mut stream = Err(ErrorKind::AddrNotAvailable.into());
        for address in address.to_socket_addrs()? {
            stream = stream.or_else(|_: io::Error| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT));
        }
        let channel = Channel::connect(stream?, key)?;
        let mut client = Self {
            channel,
            game: String::new(),
            max_voices: 0,
            sent_clips: HashMap::new(),
            used_clips: HashMap::new(),
        };
        let Answer::Hello { name, max_voices } = client.ask(&Request::Hello)? else { return unexpected() };
        Ok(Self { game: name, max_voices, ..client })
    }

    /// The name of the game's program.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// A look at the game's sound. Parameters and positions are as they were just after the look before.
    pub fn status(&mut self) -> Outcome<Status> {
        let Answer::Status(status) = self.ask(&Request::Status)? else { return unexpected() };
        Ok(status)
    }

    /// What the game has loaded.
    pub fn listing(&mut self) -> Outcome<Listing> {
        let Answer::Listing(listing) = self.ask(&Request::Listing)? else { return unexpected() };
        Ok(listing)
    }

    /// Has the game play `plan` as its cue `name`; voices cross over to it. The plan may be for any rate.
    /// `files` are those that it was compiled from, of which its audio files are sent too.
    pub fn edit_cue(&mut self, name: &str, plan: &Plan, files: &dyn Files) -> Outcome {
        let sent = self.send_cue(name, plan, files);
        self.end_edit(name, [plan], sent)
    }

    /// The same for the mixer and its effects.
    pub fn edit_mixer(&mut self, mixer: &Mixer, files: &dyn Files) -> Outcome {
        let sent = self.send_mixer(mixer, files);
        self.end_edit(MIXER_FILE, mixer.effects().values().map(Arc::as_ref), sent)
    }

    /// Has the game play its own cue `name` again, or its own mixer for `mixer.ron`.
    pub fn revert(&mut self, name: &str) -> Outcome {
        self.ask(&Request::Revert { name })?;
        self.used_clips.remove(name);
        self.forget_unused_clips()
    }

    /// Has the game note its calls from now on, beginning with all that is set or held.
    pub fn start_capture(&mut self) -> Outcome<Capture> {
        self.ask(&Request::StartCapture)?;
        Ok(Capture { events: Vec::new(), length: 0.0, max_voices: self.max_voices, is_over: false })
    }

    /// Adds what the game has noted since the last call. What has been fetched outlasts the game.
    pub fn continue_capture(&mut self, capture: &mut Capture) -> Outcome {
        self.fetch(capture, capture.events.len() >= MAX_EVENTS)
    }

    /// Ends a capture, and fetches the rest of it.
    pub fn finish_capture(&mut self, capture: &mut Capture) -> Outcome {
        while !capture.is_over {
            self.fetch(capture, true)?;
        }
        Ok(())
    }

    fn fetch(&mut self, capture: &mut Capture, finishes: bool) -> Outcome {
        let Answer::Captured(part) = self.ask(&Request::Captured { finishes })? else { return unexpected() };
        let is_in_time = |time: f64| (0.0..=2.0 * MAX_SECONDS).contains(&time);
        if !is_in_time(part.length) || !part.events.iter().all(|event| event.at().is_some_and(is_in_time)) {
            return unexpected();
        }
        let has_room = capture.events.len() < MAX_EVENTS;
        capture.is_over = part.is_last || finishes && (part.events.is_empty() || !has_room);
        if has_room {
            capture.length = part.length.min(MAX_SECONDS);
            capture.events.extend(part.events);
        }
        Ok(())
    }

    fn send_cue(&mut self, name: &str, plan: &Plan, files: &dyn Files) -> Outcome {
        self.send_clips(plan, files)?;
        self.ask(&Request::Cue { name, module: &plan.module().to_bytes() }).map(drop)
    }

    fn send_mixer(&mut self, mixer: &Mixer, files: &dyn Files) -> Outcome {
        for (path, plan) in mixer.effects() {
            self.send_clips(plan, files)?;
            self.ask(&Request::Effect { path, module: &plan.module().to_bytes() })?;
        }
        self.ask(&Request::Mixer { module: &mixer.module().to_bytes() }).map(drop)
    }

    /// Frees the audio files that an edit has replaced, or that were sent for one that was refused.
    fn end_edit<'p>(
        &mut self,
        name: &str,
        plans: impl IntoIterator<Item = &'p Plan>,
        sent: Outcome,
    ) -> Outcome {
        match sent {
            Ok(()) => {
                let paths = plans.into_iter().flat_map(|plan| plan.module().audio_files());
                self.used_clips.insert(name.to_owned(), paths.map(str::to_owned).collect());
            }
            Err(ClientError::Refused(_)) => {}
            Err(_) => return sent,
        }
        self.forget_unused_clips()?;
        sent
    }

    fn forget_unused_clips(&mut self) -> Outcome {
        let used: HashSet<_> = self.used_clips.values().flatten().collect();
        let unused = Vec::from_iter(self.sent_clips.extract_if(|path, _| !used.contains(path)));
        unused.iter().try_for_each(|(path, _)| self.ask(&Request::Forget { path }).map(drop))
    }

    fn send_clips(&mut self, plan: &Plan, files: &dyn Files) -> Outcome {
        for (path, clip) in plan.module().audio_files().zip(plan.clips()) {
            let clip = Arc::downgrade(clip);
            if self.sent_clips.get(path).is_some_and(|sent| sent.ptr_eq(&clip)) {
                continue;
            }
            self.sent_clips.remove(path);
            let unsent = |cause| ClientError::Refused(format!("cannot send `{path}`: {cause}"));
            let bytes = files.read(path, MAX_REQUEST_BYTES).map_err(unsent)?;
            match self.ask(&Request::Clip { path, bytes: &bytes }) {
                Err(ClientError::Refused(cause)) => return Err(unsent(cause)),
                answer => answer?,
            };
            self.sent_clips.insert(path.to_owned(), clip);
        }
        Ok(())
    }

    fn ask(&mut self, request: &Request) -> Outcome<Answer> {
        match self.channel.send(request, MAX_REQUEST_BYTES) {
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                return Err(ClientError::Refused(error.to_string()));
            }
            sent => sent?,
        }
        let patience = if request.is_edit() { EDIT_PATIENCE } else { PATIENCE };
        match postcard::from_bytes(&self.channel.receive(MAX_ANSWER_BYTES, patience)?).map_err(garbled)? {
            Answer::Refused(reason) => Err(ClientError::Refused(reason)),
            Answer::Later => Err(ClientError::Later),
            Answer::Taken => Err(ClientError::Closed("another editor is connected".into())),
            answer => Ok(answer),
        }
    }
}

fn unexpected<T>() -> Outcome<T> {
    Err(garbled(()).into())
}

/// A stretch of a game's play, as far as it has been fetched.
#[derive(Debug)]
pub struct Capture {
    events: Vec<Command>,
    length: f64,
    max_voices: usize,
    is_over: bool,
}

impl Capture {
    /// Its seconds so far.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// Whether it has been finished, or has ended by itself after an hour or 1.5 million calls.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// It as a scene, with the mixer at the path `mixer`, or none if that is empty. `locate` turns a cue's
    /// [`path`](super::LoadedFile::path) in the game into one on this machine. Where it has none, that
    /// cue's plays are left out.
    pub fn into_scene(mut self, mixer: &str, mut locate: impl FnMut(&str) -> Option<String>) -> Scene {
        self.events.retain_mut(|event| {
            event.cues_mut().all(|path| locate(path).map(|located| *path = located).is_some())
        });
        self.events.sort_by(|a, b| a.at().unwrap_or_default().total_cmp(&b.at().unwrap_or_default()));
        Scene::recorded(self.length, mixer, self.max_voices, self.events)
    }
}

/// Files to compile an edit from. They render no `Capture` node, which the game does for itself, so the
/// plan is good only for sending.
pub struct EditFiles<F>(pub F);

impl<F: Files> Files for EditFiles<F> {
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        self.0.read(path, max_bytes)
    }

    fn read_clip(&self, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
        self.0.read_clip(path, max_bytes)
    }

    fn capture(&self, _: &dyn Fn() -> Clip) -> Arc<Clip> {
        Arc::new(Clip::new(48_000.0, &[], None))
    }
}
