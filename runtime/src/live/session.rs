//! One editor's stay in a game, from its handshake until it leaves or is given up.

use std::io::{self, ErrorKind};
use std::net::TcpStream;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::channel::{Channel, PATIENCE, garbled};
use super::message::{Answer, MAX_ANSWER_BYTES, MAX_REQUEST_BYTES, Request};
use super::workshop::{Backlog, Workshop};
use super::{Key, Status};
use crate::Audio;
use crate::control::{Capturing, MixSettings};
use crate::project::lock;

/// The id of no peer.
pub const NOBODY: u64 = 0;
/// After each request the thread rests for this many times as long as that took, so that no peer can
/// keep a core busy. The rest is held to `RESTS`, so that edits still feel at once.
const REST_RATIO: u32 = 4;
const RESTS: [Duration; 2] = [Duration::from_micros(500), Duration::from_millis(20)];
/// An editor that connects again may be here before its last stay has been cleared away.
const TRIES_FOR_PLACE: usize = 50;

/// What all the peers of one link share.
pub struct Game {
    pub audio: Audio,
    pub key: Option<Key>,
    pub mix: Mutex<MixSettings>,
    pub backlog: Mutex<Backlog>,
    /// The id of the peer that is the editor.
    pub editor: AtomicU64,
}

impl Game {
    pub fn serve(&self, id: u64, stream: TcpStream) -> io::Result<()> {
        let mut channel = Channel::accept(stream, self.key)?;
        // A handshake could be a replay of one that was overheard. Only a message proves the key.
        let Ok(Request::Hello) = postcard::from_bytes(&channel.receive(1, PATIENCE)?) else {
            return Err(garbled(()));
        };
        let Some(mut session) = Session::begin(self, id) else {
            return channel.send(&Answer::Taken, MAX_ANSWER_BYTES);
        };
        channel.send(&self.hello(), MAX_ANSWER_BYTES)?;
        loop {
            let bytes = channel.receive(MAX_REQUEST_BYTES, PATIENCE)?;
            let began = Instant::now();
            let answer = session.answer(postcard::from_bytes(&bytes).map_err(garbled)?);
            match channel.send(&answer.unwrap_or_else(Answer::Refused), MAX_ANSWER_BYTES) {
                Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                    channel.send(&Answer::Refused(error.to_string()), MAX_ANSWER_BYTES)?;
                }
                sent => sent?,
            }
            sleep((began.elapsed() * REST_RATIO).clamp(RESTS[0], RESTS[1]));
        }
    }

    fn hello(&self) -> Answer {
        let program = std::env::current_exe().unwrap_or_default();
        let name = program.file_stem().unwrap_or("the game".as_ref()).to_string_lossy().into_owned();
        Answer::Hello { name, max_voices: self.audio.settings().max_voices }
    }
}

/// Dropping it leaves the game as it was before.
struct Session<'a> {
    game: &'a Game,
    workshop: Workshop<'a>,
    capture: Option<Capturing>,
}

impl<'a> Session<'a> {
    /// Unless another editor is connected.
    fn begin(game: &'a Game, id: u64) -> Option<Self> {
        let mut tries = 0..TRIES_FOR_PLACE;
        while game.editor.compare_exchange(NOBODY, id, Acquire, Relaxed).is_err() {
            tries.next()?;
            sleep(Duration::from_millis(10));
        }
        game.audio.set_watched(true);
        Some(Self { game, workshop: Workshop::new(&game.audio, &game.backlog), capture: None })
    }

    fn answer(&mut self, request: Request) -> Result<Answer, String> {
        let audio = &self.game.audio;
        match request {
            _ if request.is_edit() && !lock(&self.game.backlog).has_room(audio) => return Ok(Answer::Later),
            Request::Hello => return Ok(self.game.hello()),
            Request::Status => {
                return Ok(Answer::Status(Status { edited: audio.edited(), ..audio.status() }));
            }
            Request::Listing => return Ok(Answer::Listing(audio.listing())),
            Request::Clip { path, bytes } => self.workshop.add_clip(path, bytes)?,
            Request::Effect { path, module } => self.workshop.add_effect(path, module)?,
            Request::Cue { name, module } => self.workshop.edit_cue(name, module)?,
            Request::Mixer { module } => self.workshop.edit_mixer(module)?,
            Request::Revert { name } => self.workshop.revert(name),
            Request::Forget { path } => self.workshop.forget_clip(path),
            Request::StartCapture => {
                self.capture = None;
                self.capture = Some(Capturing::start(audio, &mut lock(&self.game.mix))?);
            }
            Request::Captured { finishes } => {
                let mut capture = self.capture.take().ok_or("no capture is being made")?;
                if finishes {
                    capture.finish();
                }
                let part = capture.next_part()?;
                self.capture = Some(capture).filter(|_| !part.is_last);
                return Ok(Answer::Captured(part));
            }
        }
        Ok(Answer::Done)
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.capture = None;
        self.game.audio.drop_edits();
        self.game.audio.set_watched(false);
        self.game.editor.store(NOBODY, Release);
    }
}
