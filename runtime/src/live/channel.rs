//! Messages over TCP, encrypted by the Noise protocol.
//!
//! 1. The editor sends a greeting, with its version. No request that a browser can make begins as
//!    that does, and to anything else the game says nothing.
//! 2. The game sends its own, which also says whether it has a key.
//! 3. They shake hands: an X25519 exchange, bound to the key and to both greetings.
//! 4. A message is its length in four bytes, and then its data. It travels in Noise frames, each after
//!    its own length in two bytes, and each but the last as long as a frame can be.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use serde::Serialize;
use snow::{Builder, HandshakeState, TransportState};

use super::Key;

const NOISE: &str = "Noise_NNpsk0_25519_ChaChaPoly_BLAKE2s";
const MAGIC: &[u8] = b"Patchcue link ";
/// The release, and a number that rises whenever a message changes.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/2");
/// The magic, the version with spaces after it, and `K` for a key or else a space.
type Greeting = [u8; 48];

const TAG_BYTES: usize = 16;
const FRAME_BYTES: usize = u16::MAX as usize;
/// A peer that takes longer over a greeting or a frame is given up.
pub const PATIENCE: Duration = Duration::from_secs(10);

pub struct Channel {
    stream: TcpStream,
    cipher: TransportState,
}

impl Channel {
    /// The game's end.
    pub fn accept(mut stream: TcpStream, key: Option<Key>) -> io::Result<Self> {
        prepare(&stream)?;
        let theirs = read_greeting(&stream)?;
        let ours = greeting(key.is_some());
        stream.write_all(&ours)?;
        check_version(&theirs)?;
        let mut handshake = handshake([theirs, ours], key, false)?;
        handshake.read_message(&read_frame(&stream, PATIENCE)?, &mut []).map_err(garbled)?;
        write_frame(&stream, |frame| handshake.write_message(&[], frame))?;
        Ok(Self { stream, cipher: handshake.into_transport_mode().map_err(garbled)? })
    }

    /// The editor's end.
    pub fn connect(mut stream: TcpStream, key: Option<Key>) -> io::Result<Self> {
        prepare(&stream)?;
        let ours = greeting(false);
        stream.write_all(&ours)?;
        let theirs = read_greeting(&stream)?;
        check_version(&theirs)?;
        let has_key = theirs.ends_with(b"K");
        // Whatever has taken the game's port must not get round the key by saying that there is none.
        if key.is_some() && !has_key {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "this game has no key; clear the field"));
        }
        // On a network, one that asks for no key could be anybody.
        let needs_key = has_key || !stream.peer_addr()?.ip().to_canonical().is_loopback();
        if needs_key && key.is_none() {
            return Err(io::Error::new(
                ErrorKind::PermissionDenied,
                "the game asks for the key that it shows",
            ));
        }
        let mut handshake = handshake([ours, theirs], key, true)?;
        write_frame(&stream, |frame| handshake.write_message(&[], frame))?;
        let reply = read_frame(&stream, PATIENCE).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof if needs_key => {
                io::Error::new(ErrorKind::PermissionDenied, "that is not the game's key")
            }
            _ => error,
        })?;
        handshake.read_message(&reply, &mut []).map_err(garbled)?;
        Ok(Self { stream, cipher: handshake.into_transport_mode().map_err(garbled)? })
    }

    /// A message of more than `max_bytes` is not sent, and its error is [`ErrorKind::FileTooLarge`].
    pub fn send(&mut self, message: &impl Serialize, max_bytes: usize) -> io::Result<()> {
        let mut bytes = postcard::to_extend(message, vec![0; 4]).map_err(garbled)?;
        let length = bytes.len() - 4;
        check_length(length, max_bytes)?;
        bytes[..4].copy_from_slice(&(length as u32).to_be_bytes());
        for part in bytes.chunks(FRAME_BYTES - TAG_BYTES) {
            write_frame(&self.stream, |frame| self.cipher.write_message(part, frame))?;
        }
        Ok(())
    }

    /// The data of the next message. It takes memory only as that arrives. `patience` is for its first frame.
    pub fn receive(&mut self, max_bytes: usize, patience: Duration) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        loop {
            let frame = read_frame(&self.stream, if bytes.is_empty() { patience } else { PATIENCE })?;
            let start = bytes.len();
            bytes.resize(start + frame.len(), 0);
            let added = self.cipher.read_message(&frame, &mut bytes[start..]).map_err(garbled)?;
            bytes.truncate(start + added);
            let (length, data) = bytes.split_first_chunk().ok_or_else(|| garbled(()))?;
            let length = u32::from_be_bytes(*length) as usize;
            check_length(length, max_bytes)?;
            if data.len() == length {
                bytes.drain(..4);
                return Ok(bytes);
            }
            if data.len() > length || frame.len() < FRAME_BYTES {
                return Err(garbled(()));
            }
        }
    }
}

pub fn garbled<Cause>(_: Cause) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "a message is garbled")
}

fn prepare(stream: &TcpStream) -> io::Result<()> {
    // On some systems it takes after its listener.
    stream.set_nonblocking(false)?;
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(PATIENCE))
}

fn greeting(has_key: bool) -> Greeting {
    let mut greeting = [b' '; _];
    let named = [MAGIC, VERSION.as_bytes()].concat();
    greeting[..named.len()].copy_from_slice(&named);
    if has_key {
        greeting[size_of::<Greeting>() - 1] = b'K';
    }
    greeting
}

fn read_greeting(stream: &TcpStream) -> io::Result<Greeting> {
    let mut stream = Hurried::new(stream, PATIENCE);
    let mut greeting: Greeting = [0; _];
    let (magic, rest) = greeting.split_at_mut(MAGIC.len());
    stream.read_exact(magic)?;
    if magic != MAGIC {
        return Err(io::Error::new(ErrorKind::Unsupported, "what listens there is no game's live link"));
    }
    stream.read_exact(rest)?;
    Ok(greeting)
}

fn check_version(greeting: &Greeting) -> io::Result<()> {
    match greeting[MAGIC.len()..greeting.len() - 1].trim_ascii_end() {
        theirs if theirs == VERSION.as_bytes() => Ok(()),
        theirs => {
            let message = format!("the game has Patchcue {}, and this is {VERSION}", theirs.escape_ascii());
            Err(io::Error::new(ErrorKind::Unsupported, message))
        }
    }
}

fn check_length(length: usize, max_bytes: usize) -> io::Result<()> {
    if length <= max_bytes {
        return Ok(());
    }
    let message = format!("it is larger than the link's limit of {} MiB", max_bytes >> 20);
    Err(io::Error::new(ErrorKind::FileTooLarge, message))
}

fn handshake(greetings: [Greeting; 2], key: Option<Key>, is_editor: bool) -> io::Result<HandshakeState> {
    let secret = Key::secret(key);
    let build = || {
        let builder = Builder::new(NOISE.parse()?).prologue(greetings.as_flattened())?.psk(0, &secret)?;
        if is_editor { builder.build_initiator() } else { builder.build_responder() }
    };
    build().map_err(|error: snow::Error| io::Error::other(error.to_string()))
}

fn write_frame(
    mut stream: &TcpStream,
    fill: impl FnOnce(&mut [u8]) -> Result<usize, snow::Error>,
) -> io::Result<()> {
    let mut frame = vec![0; 2 + FRAME_BYTES];
    let length = fill(&mut frame[2..]).map_err(garbled)?;
    frame[..2].copy_from_slice(&(length as u16).to_be_bytes());
    stream.write_all(&frame[..2 + length])
}

fn read_frame(stream: &TcpStream, patience: Duration) -> io::Result<Vec<u8>> {
    let mut stream = Hurried::new(stream, patience);
    let mut length = [0; 2];
    stream.read_exact(&mut length)?;
    let mut frame = vec![0; u16::from_be_bytes(length).into()];
    stream.read_exact(&mut frame)?;
    Ok(frame)
}

/// Reads with one deadline for all, which a peer cannot put off by sending a byte now and then.
struct Hurried<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl<'a> Hurried<'a> {
    fn new(stream: &'a TcpStream, patience: Duration) -> Self {
        Self { stream, deadline: Instant::now() + patience }
    }
}

impl Read for Hurried<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Err(ErrorKind::TimedOut.into());
        }
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(bytes)
    }
}
