//! The live link, and peers that do not behave. They speak the protocol with code of their own.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};

use patchcue::live::{Client, ClientError, Key, Link};

use crate::link::{compile, open, wait_until};
use crate::rig::*;

const HELLO: &[u8] = &[0];
const STATUS: &[u8] = &[1];

fn greeting(version: &str) -> Vec<u8> {
    format!("Patchcue link {version:34}").into_bytes()
}

fn ours() -> Vec<u8> {
    greeting(concat!(env!("CARGO_PKG_VERSION"), "/2"))
}

/// All that the game says before it hangs up.
fn last_words(mut stream: &TcpStream) -> Vec<u8> {
    let mut said = Vec::new();
    _ = stream.read_to_end(&mut said);
    said
}

fn framed(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u16).to_be_bytes(), bytes].concat()
}

fn read_frame(mut stream: &TcpStream) -> Vec<u8> {
    let mut length = [0; 2];
    stream.read_exact(&mut length).unwrap();
    let mut frame = vec![0; u16::from_be_bytes(length).into()];
    stream.read_exact(&mut frame).unwrap();
    frame
}

/// One that has been let in as the editor.
struct Peer {
    stream: TcpStream,
    cipher: snow::TransportState,
}

impl Peer {
    fn new(link: &Link) -> Self {
        let mut stream = TcpStream::connect(link.address()).unwrap();
        stream.write_all(&ours()).unwrap();
        let mut theirs = [0; 48];
        stream.read_exact(&mut theirs).unwrap();
        let prologue = [&ours(), &theirs[..]].concat();
        let builder = snow::Builder::new("Noise_NNpsk0_25519_ChaChaPoly_BLAKE2s".parse().unwrap());
        let mut handshake =
            builder.prologue(&prologue).unwrap().psk(0, &[0; 32]).unwrap().build_initiator().unwrap();
        let mut frame = [0; 128];
        let length = handshake.write_message(&[], &mut frame).unwrap();
        stream.write_all(&framed(&frame[..length])).unwrap();
        handshake.read_message(&read_frame(&stream), &mut []).unwrap();
        let mut peer = Self { stream, cipher: handshake.into_transport_mode().unwrap() };
        peer.ask(HELLO);
        assert!(link.is_connected());
        peer
    }

    /// The frame of a message that claims to be `length` bytes long.
    fn seal(&mut self, length: usize, data: &[u8]) -> Vec<u8> {
        let mut frame = vec![0; 65_535];
        let length = self.cipher.write_message(&[&(length as u32).to_be_bytes(), data].concat(), &mut frame);
        framed(&frame[..length.unwrap()])
    }

    fn ask(&mut self, data: &[u8]) -> String {
        let frame = self.seal(data.len(), data);
        self.stream.write_all(&frame).unwrap();
        let mut answer = vec![0; 65_535];
        let length = self.cipher.read_message(&read_frame(&self.stream), &mut answer).unwrap();
        String::from_utf8_lossy(&answer[..length]).into_owned()
    }

    fn edit(&mut self, module: &[u8]) -> String {
        self.ask(&postcard::to_extend(&(4u8, "a", module), Vec::new()).unwrap())
    }
}

/// A game that holds a level, which must never move.
fn humming() -> Game {
    let mut game = Game::new(&[("a", &steady(""))]);
    game.audio.play("a").unwrap();
    game.run(0.01);
    game
}

#[track_caller]
fn assert_unharmed(game: &mut Game, link: &Link) {
    assert_eq!(Client::connect(link.address(), link.key()).unwrap().status().unwrap().voices, 1);
    assert_follows(game.run(0.05), |_| 0.5);
}

#[test]
fn a_key_lets_in_only_those_that_have_it() -> Outcome {
    let mut game = humming();
    let key = Key::random()?;
    let link = Link::open_on(&game.audio, "127.0.0.1:0", Some(key))?;
    assert!(link.to_string().ends_with(&key.to_string()));
    let refusal = |key| Client::connect(link.address(), key).err();
    assert_eq!(refusal(None), Some(ClientError::Refused("the game asks for the key that it shows".into())));
    assert_eq!(
        refusal(Some(Key::random()?)),
        Some(ClientError::Refused("that is not the game's key".into()))
    );
    assert!(!link.is_connected());
    assert_unharmed(&mut game, &link);

    assert_eq!(key.to_string().to_lowercase().replace('-', " ").replace('0', "o").parse(), Ok(key));
    assert_says("4T7KQ".parse::<Key>(), &["20", "this has 5"]);
    assert_says("4T7KQ-M2XD9-HW0BC-R6ZEé".parse::<Key>(), &["`é`"]);
    Ok(())
}

#[test]
fn an_editor_with_a_key_does_not_trust_a_game_that_has_none() -> Outcome {
    let game = humming();
    let link = open(&game);
    assert_says(Client::connect(link.address(), Some(Key::random()?)), &["this game has no key"]);
    Ok(())
}

#[test]
fn an_edit_may_take_the_game_longer_than_any_other_answer() -> Outcome {
    let mut game = humming();
    let link = open(&game);
    let relay = TcpListener::bind("127.0.0.1:0")?;
    let address = relay.local_addr()?;
    let client = std::thread::spawn(move || {
        let files = bank("", &[("a", &steady("").replace("0.5", "0.25"))]);
        Client::connect(address, None)?.edit_cue("a", &compile(&files), &files)
    });
    let (mut near, _) = relay.accept()?;
    let mut far = TcpStream::connect(link.address())?;
    let mut greeting = [0; 48];
    near.read_exact(&mut greeting)?;
    far.write_all(&greeting)?;
    far.read_exact(&mut greeting)?;
    near.write_all(&greeting)?;
    // The handshake, the hello and the edit.
    for seconds in [0, 0, 11] {
        far.write_all(&framed(&read_frame(&near)))?;
        let answer = read_frame(&far);
        assert_eq!(game.after(0.05), if seconds == 0 { 0.5 } else { 0.25 });
        std::thread::sleep(std::time::Duration::from_secs(seconds));
        near.write_all(&framed(&answer))?;
    }
    Ok(client.join().unwrap()?)
}

#[test]
fn another_version_is_named_and_refused_at_either_end() -> Outcome {
    let mut game = humming();
    let link = open(&game);
    let mut stream = TcpStream::connect(link.address())?;
    stream.write_all(&greeting("9.9.9/7"))?;
    assert_eq!(last_words(&stream), ours());
    assert_unharmed(&mut game, &link);

    let mock = TcpListener::bind("127.0.0.1:0")?;
    let address = mock.local_addr()?;
    let client = std::thread::spawn(move || Client::connect(address, None).map(drop));
    let (mut stream, _) = mock.accept()?;
    stream.write_all(&greeting("9.9.9/7"))?;
    assert_says(client.join().unwrap(), &["the game has Patchcue 9.9.9/7", env!("CARGO_PKG_VERSION")]);
    Ok(())
}

#[test]
fn what_a_web_page_can_send_gets_no_answer() -> Outcome {
    let mut game = humming();
    let link = open(&game);
    let socket = b"GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\r\n";
    let post = [b"POST / HTTP/1.1\r\nContent-Length: 48\r\n\r\n", &ours()[..]].concat();
    // A page can choose the method's name, but not put a space in it.
    let named = [b"Patchcue /link HTTP/1.1\r\n\r\n", &ours()[..]].concat();
    let tls = [&[22, 3, 1, 0, 48], &ours()[..]].concat();
    for request in [&socket[..], &post, &named, &tls] {
        let mut stream = TcpStream::connect(link.address())?;
        stream.write_all(request)?;
        assert_eq!(last_words(&stream), b"");
    }
    assert_unharmed(&mut game, &link);
    Ok(())
}

#[test]
fn a_message_that_is_cut_off_oversized_or_garbled_ends_only_its_connection() -> Outcome {
    let mut game = humming();
    let link = open(&game);
    let flipped = |peer: &mut Peer| {
        let mut frame = peer.seal(1, STATUS);
        frame[4] ^= 1;
        frame
    };
    let full = [0; 65_515];
    type Message<'a> = &'a dyn Fn(&mut Peer) -> Vec<u8>;
    // Only those that are cut off are followed by the end of the stream.
    let messages: [(Message, bool); 8] = [
        (&|peer| peer.seal(1, STATUS)[..9].to_vec(), true),
        (&|peer| peer.seal(1 << 20, &full), true),
        (&|peer| peer.seal((64 << 20) + 1, &full), false),
        (&|peer| peer.seal(u32::MAX as usize, STATUS), false),
        (&|peer| peer.seal(100, STATUS), false),
        (&|peer| peer.seal(1, &[99]), false),
        (&|peer| peer.seal(7, &[3, 0xff, 0xff, 0xff, 0xff, 0x0f, 0]), false),
        (&flipped, false),
    ];
    for (message, is_cut_off) in messages {
        let mut peer = Peer::new(&link);
        let bytes = message(&mut peer);
        peer.stream.write_all(&bytes)?;
        if is_cut_off {
            peer.stream.shutdown(Shutdown::Write)?;
        }
        assert_eq!(last_words(&peer.stream), b"");
        assert!(!link.is_connected());
        assert_unharmed(&mut game, &link);
    }
    Ok(())
}

#[test]
fn a_damaged_module_is_refused_and_the_link_stays() {
    let mut game = humming();
    let link = open(&game);
    let mut peer = Peer::new(&link);
    let module = compile(&bank("", &[("a", &tone(""))])).module().to_bytes();
    assert!(peer.edit(&module[..module.len() - 9]).contains("damaged or cut short"));
    assert!(peer.ask(STATUS).contains("master"));
    assert_follows(game.run(0.05), |_| 0.5);
}

#[cfg(feature = "decode")]
#[test]
fn no_path_in_a_module_reaches_the_games_files() -> Outcome {
    use patchcue::graph::Overlay;
    use patchcue::{Bank, Disk, Settings};

    use crate::link::{sampler, steady_wav};

    let folder = tempfile::tempdir()?;
    let private = folder.path().join("private.wav");
    std::fs::write(&private, steady_wav(0.25))?;
    std::fs::write(folder.path().join("a.ron"), steady(""))?;
    let game = Game::of_bank(Settings::default(), Bank::folder(folder.path()));
    let link = open(&game);
    let mut peer = Peer::new(&link);
    let within = Overlay::new(Bank::folder(folder.path()), "a.ron", sampler("private.wav"));
    let absolute = Overlay::new(Disk, "a.ron", sampler(&private.to_string_lossy().replace('\\', "/")));
    for plan in [compile(&within), compile(&absolute)] {
        assert!(peer.edit(&plan.module().to_bytes()).contains("the editor has not sent it"));
    }
    Ok(())
}

#[test]
fn silent_peers_keep_no_editor_out_and_a_second_editor_is_told_of_the_first() -> Outcome {
    let mut game = humming();
    let link = open(&game);
    let crowd = || Vec::from_iter((0..12).map(|_| TcpStream::connect(link.address()).unwrap()));
    let _before = crowd();
    let mut client = Client::connect(link.address(), None)?;
    let _after = crowd();
    let second = Client::connect(link.address(), None).err();
    assert_eq!(second, Some(ClientError::Closed("another editor is connected".into())));
    client.status()?;
    drop(client);
    wait_until(|| !link.is_connected());

    // This one asks and never reads. The game goes on, and can close the link at any time.
    let mut deaf = Peer::new(&link);
    for _ in 0..1000 {
        let frame = deaf.seal(1, STATUS);
        deaf.stream.write_all(&frame)?;
    }
    assert_follows(game.run(0.5), |_| 0.5);
    drop(link);
    assert_follows(game.run(0.05), |_| 0.5);
    Ok(())
}

#[test]
fn an_editor_that_falls_silent_is_given_up_and_its_edit_with_it() {
    let mut game = humming();
    let link = open(&game);
    let mut peer = Peer::new(&link);
    peer.edit(&compile(&bank("", &[("a", &steady("").replace("0.5", "0.25"))])).module().to_bytes());
    assert_eq!(game.after(0.05), 0.25);
    wait_until(|| !link.is_connected());
    assert_eq!(game.after(0.05), 0.5);
    assert_unharmed(&mut game, &link);
}
