//! The game's end: the port, and a thread for each peer.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

use super::session::{Game, NOBODY};
use super::{DEFAULT_PORT, Key};
use crate::control::Rounds;
use crate::project::lock;
use crate::{Audio, Error};

/// The editor, and those that have yet to shake hands. One more takes the place of the oldest of those.
const MAX_PEERS: usize = 8;
/// How often the port is looked at. A thread that waited on it could not be woken to end.
const INTERVAL: Duration = Duration::from_millis(100);

/// A port on which the editor can connect to this game. Dropping it closes the port, and takes back the
/// editor's edits, after waiting for any that is being made ready.
/// Open it before the game sets anything, so that a capture knows all that is set.
#[must_use = "the link closes when this is dropped"]
pub struct Link {
    address: SocketAddr,
    game: Arc<Game>,
    thread: Option<Rounds>,
}

impl Link {
    /// Listens for an editor on this machine alone, on the [`DEFAULT_PORT`].
    pub fn open(audio: &Audio) -> Result<Self, Error> {
        Self::open_on(audio, (Ipv4Addr::LOCALHOST, DEFAULT_PORT), None)
    }

    /// Listens on `address`, such as `"0.0.0.0:7283"` for every network. With port 0 the system picks one.
    ///
    /// On any address but loopback an editor needs the [`key`](Self::key): the one given, or else a new one.
    pub fn open_on(audio: &Audio, address: impl ToSocketAddrs, key: Option<Key>) -> Result<Self, Error> {
        let failed = |cause| Error::Invalid(format!("cannot open the live link: {cause}"));
        let listener = TcpListener::bind(address).map_err(failed)?;
        listener.set_nonblocking(true).map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        let game = Arc::new(Game {
            audio: audio.clone(),
            key: key_for(address.ip(), key)?,
            mix: Mutex::default(),
            backlog: Mutex::default(),
            editor: AtomicU64::new(NOBODY),
        });
        if !audio.set_link_open(true) {
            return Err(Error::Invalid("a live link is open already".into()));
        }
        let door = Mutex::new(Door { listener, game: game.clone(), peers: Vec::new(), last_id: NOBODY });
        let thread = Rounds::default();
        thread.keep_running("patchcue link", || {
            move || {
                lock(&door).answer();
                Some(INTERVAL)
            }
        });
        let is_running = thread.is_running();
        let link = Self { address, game, thread: Some(thread) };
        if is_running { Ok(link) } else { Err(failed(std::io::Error::other("no thread could be started"))) }
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// What the game must show to whoever is to connect, unless that needs none.
    pub fn key(&self) -> Option<Key> {
        self.game.key
    }

    /// Whether an editor is connected.
    pub fn is_connected(&self) -> bool {
        self.game.editor.load(Relaxed) != NOBODY
    }
}

/// A line for the game to show, with its address and any key.
impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "live link on {}", self.address)?;
        self.key().map_or(Ok(()), |key| write!(f, ", key {key}"))
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Link").field(&self.address).finish()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        // Its peers end with it, and must have left before another link can open.
        self.thread = None;
        self.game.audio.set_link_open(false);
        lock(&self.game.mix).follow(&self.game.audio);
    }
}

fn key_for(address: IpAddr, given: Option<Key>) -> Result<Option<Key>, Error> {
    match given {
        None if !address.to_canonical().is_loopback() => Key::random().map(Some),
        given => Ok(given),
    }
}

struct Door {
    listener: TcpListener,
    game: Arc<Game>,
    /// Oldest first.
    peers: Vec<Peer>,
    last_id: u64,
}

impl Door {
    fn answer(&mut self) {
        lock(&self.game.mix).follow(&self.game.audio);
        self.peers.retain(|peer| peer.thread.as_ref().is_some_and(|thread| !thread.is_finished()));
        // Fewer than there are places, so that each has until the next round to shake hands.
        for _ in 1..MAX_PEERS {
            let Ok((stream, _)) = self.listener.accept() else { return };
            if self.peers.len() == MAX_PEERS {
                let is_editor = self.peers[0].id == self.game.editor.load(Relaxed);
                self.peers.remove(usize::from(is_editor));
            }
            self.last_id += 1;
            self.peers.extend(Peer::start(self.last_id, stream, self.game.clone()).ok());
        }
    }
}

/// Dropping it hangs up, and waits for its thread.
struct Peer {
    id: u64,
    stream: TcpStream,
    thread: Option<JoinHandle<()>>,
}

impl Peer {
    fn start(id: u64, stream: TcpStream, game: Arc<Game>) -> std::io::Result<Self> {
        let served = stream.try_clone()?;
        let serve = move || {
            // Whatever went wrong, the answer is to hang up.
            _ = served.try_clone().and_then(|stream| game.serve(id, stream));
            _ = served.shutdown(Shutdown::Both);
        };
        Ok(Self { id, stream, thread: Some(Builder::new().name("patchcue link".into()).spawn(serve)?) })
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        _ = self.stream.shutdown(Shutdown::Both);
        _ = self.thread.take().map(JoinHandle::join);
    }
}

#[cfg(test)]
mod tests {
    use super::key_for;

    #[test]
    fn every_address_but_loopback_gets_a_key_of_its_own() {
        let key = |address: &str| key_for(address.parse().unwrap(), None).unwrap();
        for address in ["127.0.0.1", "::1", "::ffff:127.0.0.1"] {
            assert_eq!(key(address), None, "{address}");
        }
        for address in ["0.0.0.0", "::", "192.0.2.1", "2001:db8::1"] {
            assert!(key(address).is_some() && key(address) != key(address), "{address}");
        }
    }
}
