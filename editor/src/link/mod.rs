//! The editor's end of the live link.
//!
//! A [`Session`] has a task queue to itself, where it talks to the game. It is told of the open files
//! whenever one changes, and compiles and sends what follows from that. All that it learns goes into
//! one [`Seen`], so nothing piles up while the window is hidden.

mod folders;
mod seen;
mod session;
mod sync;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use patchcue::Registry;
use patchcue::live::{DEFAULT_PORT, Key};

pub use seen::{Connection, LostPlays, Seen};
pub use session::Captured;
use session::{Session, Wish};
pub use sync::{OpenFiles, Source};

use crate::host::SharedHost;

pub struct GameLink {
    /// As they are typed.
    pub address: String,
    pub key: String,
    /// As of the last [`look`](Self::look).
    pub seen: Seen,
    ctx: egui::Context,
    host: SharedHost,
    registry: Registry,
    shared: Arc<Mutex<Shared>>,
    /// The session ends when this is dropped.
    wishes: Option<Sender<Wish>>,
    /// What the session was last told of.
    told: OpenFiles,
    captures: (Sender<Captured>, Receiver<Captured>),
}

#[derive(Default)]
struct Shared {
    seen: Seen,
    /// Its meters are on the screen, so each status is worth a frame.
    is_watched: bool,
}

impl GameLink {
    pub fn new(ctx: &egui::Context, host: &SharedHost, registry: &Registry) -> Self {
        Self {
            address: String::new(),
            key: String::new(),
            seen: Seen::default(),
            ctx: ctx.clone(),
            host: host.clone(),
            registry: registry.clone(),
            shared: Arc::default(),
            wishes: None,
            told: OpenFiles::default(),
            captures: channel(),
        }
    }

    /// Whether it is connected, or is trying to be.
    pub fn is_on(&self) -> bool {
        self.wishes.is_some()
    }

    /// From now on it connects whenever the game is there.
    pub fn connect(&mut self) {
        self.disconnect();
        self.shared = Arc::default();
        let key = Some(self.key.trim()).filter(|typed| !typed.is_empty()).map(str::parse::<Key>).transpose();
        let key = match key {
            Ok(key) => key,
            Err(error) => return lock(&self.shared).seen.connection = Connection::Refused(error.to_string()),
        };
        lock(&self.shared).seen.connection = Connection::Waiting(String::new());
        let (sender, wishes) = channel();
        self.wishes = Some(sender);
        self.told = OpenFiles::default();
        let session = Session {
            ctx: self.ctx.clone(),
            shared: self.shared.clone(),
            wishes,
            captures: self.captures.0.clone(),
            sync: sync::Sync::new(&self.host, &self.registry),
            capture: None,
        };
        let address = full_address(&self.address);
        self.host.task_queue()(Box::new(move || session.run(&address, key)));
    }

    pub fn disconnect(&mut self) {
        self.wishes = None;
    }

    /// Starts a capture, or finishes the one that is being made.
    pub fn toggle_capture(&self) {
        self.ask(if self.seen.captured_seconds.is_some() { Wish::FinishCapture } else { Wish::StartCapture });
    }

    pub fn clear_losses(&self) {
        lock(&self.shared).seen.clear_losses();
    }

    /// Call it once a frame, while it [is on](Self::is_on).
    pub fn follow(&mut self, files: OpenFiles) {
        if files != self.told {
            self.told = files.clone();
            self.ask(Wish::Play(files));
        }
    }

    pub fn follows(&self, file: &Path) -> bool {
        self.told.sources.contains_key(file)
    }

    /// Brings [`seen`](Self::seen) up to date.
    pub fn look(&mut self, is_watched: bool) {
        let mut shared = lock(&self.shared);
        shared.is_watched = is_watched;
        self.seen = shared.seen.clone();
        if matches!(self.seen.connection, Connection::Refused(_)) {
            self.wishes = None;
        } else if self.wishes.is_none() {
            // The session may yet be waiting for a game that does not answer.
            self.seen.hang_up(Connection::Off);
        }
    }

    pub fn take_capture(&self) -> Option<Captured> {
        self.captures.1.try_recv().ok()
    }

    fn ask(&self, wish: Wish) {
        if let Some(wishes) = &self.wishes {
            // A session that has ended has said why.
            _ = wishes.send(wish);
        }
    }
}

/// A host and a port, of which either or both may have been left out.
fn full_address(typed: &str) -> String {
    let typed = typed.trim();
    match (typed.parse::<IpAddr>(), typed.parse::<u16>()) {
        (Ok(host), _) => SocketAddr::new(host, DEFAULT_PORT).to_string(),
        (_, Ok(port)) => format!("{}:{port}", Ipv4Addr::LOCALHOST),
        _ if typed.is_empty() => format!("{}:{DEFAULT_PORT}", Ipv4Addr::LOCALHOST),
        _ if typed.contains(':') => typed.to_owned(),
        _ => format!("{typed}:{DEFAULT_PORT}"),
    }
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_address_may_lack_its_host_or_its_port() {
        for (typed, full) in [
            (" ", "127.0.0.1:7283"),
            ("9000", "127.0.0.1:9000"),
            ("devkit", "devkit:7283"),
            ("192.0.2.7", "192.0.2.7:7283"),
            ("::1", "[::1]:7283"),
            ("[::1]:9000", "[::1]:9000"),
        ] {
            assert_eq!(super::full_address(typed), full);
        }
    }
}
