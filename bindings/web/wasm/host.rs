//! The instance's one runtime: making it, giving it commands and pulling sound from it.

use std::cell::RefCell;

use patchcue::nodes::BLOCK;
use patchcue::{Audio, Budget, Command, Dispatcher, Ending, Error, Renderer, Settings};

use crate::exchange::{Exchange, exchange};
use crate::news::{tell, tell_ending};
use crate::unpack::Unpacker;

/// The frames that a browser asks for at a time. A whole block is rendered within one such call.
const QUANTUM: usize = 128;

#[cfg(target_family = "wasm")]
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// `Date.now`, which is the only clock that a worklet has.
    safe fn milliseconds() -> f64;
}

#[cfg(not(target_family = "wasm"))]
fn milliseconds() -> f64 {
    0.0
}

pub struct Host {
    pub dispatcher: Dispatcher,
    pub unpacker: Unpacker,
    renderer: Renderer,
    samples: Vec<f32>,
}

thread_local! {
    static HOST: RefCell<Option<Host>> = const { RefCell::new(None) };
}

impl Host {
    pub fn audio(&self) -> &Audio {
        self.dispatcher.audio()
    }

    /// The next frames, interleaved.
    fn render(&mut self, frames: usize, channels: usize) -> &[f32] {
        self.samples.resize(channels * frames, 0.0);
        self.renderer.fill(&mut self.samples, channels);
        &self.samples
    }
}

/// As [`exchange`], for a call on the host.
pub fn call(body: impl FnOnce(&mut Host, &mut Exchange) -> Result<(), Error>) -> i32 {
    exchange(|exchange| {
        HOST.with_borrow_mut(|host| host.as_mut().map_or(Ok(()), |host| body(host, exchange)))
    })
}

/// Takes the name of the speakers. The seed comes from the page, since the module has no source of chance.
/// A count of NaN is the default. The budget is a share of a quantum's time, or 0 for none.
#[unsafe(no_mangle)]
extern "C" fn create(
    rate: u32,
    seed: u64,
    max_voices: f64,
    max_virtual: f64,
    queue: f64,
    budget: f32,
) -> i32 {
    let usual = Settings::default();
    let count = |given: f64, usual| if given.is_nan() { usual } else { given as usize };
    let settings = Settings {
        rate,
        seed: Some(seed),
        max_voices: count(max_voices, usual.max_voices),
        max_virtual: count(max_virtual, usual.max_virtual),
        queue: count(queue, usual.queue),
        budget: if budget > 0.0 {
            Budget::Share(budget * QUANTUM as f32 / BLOCK as f32)
        } else {
            Budget::Unlimited
        },
        clock: || milliseconds() / 1000.0,
        ..usual
    };
    exchange(|exchange| {
        let (audio, renderer) = Audio::new(Settings { speakers: exchange.text().parse()?, ..settings })?;
        // Or a load would have to, in one long step.
        patchcue::nodes::dsp::build_tables();
        let dispatcher = Dispatcher::new(audio);
        HOST.set(Some(Host { dispatcher, unpacker: Unpacker::default(), renderer, samples: Vec::new() }));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn render(frames: usize, channels: usize) -> *const f32 {
    HOST.with_borrow_mut(|host| {
        host.as_mut().map_or(std::ptr::null(), |host| host.render(frames, channels).as_ptr())
    })
}

/// Reads a command that `src/command.ts` wrote, and gives the bytes after it.
fn command(bytes: &[u8]) -> Result<(Command, &[u8]), Error> {
    postcard::take_from_bytes(bytes).map_err(|_| not_a_command())
}

fn not_a_command() -> Error {
    Error::Invalid("it is not a command".into())
}

/// Takes a run of commands, whose times are on the context's clock. The runtime's clock started at `origin`
/// on that. Replies with [news](crate::news) of any that is lost.
#[unsafe(no_mangle)]
extern "C" fn run(origin: f64) -> i32 {
    call(|host, exchange| {
        let bytes = exchange.bytes();
        let mut rest = &bytes[..];
        while !rest.is_empty() {
            let mut next;
            (next, rest) = command(rest)?;
            if let Some(at) = next.at_mut() {
                *at -= origin;
            }
            if let Err(error) = host.dispatcher.run(&next) {
                tell_lost(exchange, &next, error);
            }
        }
        Ok(())
    })
}

fn tell_lost(exchange: &mut Exchange, command: &Command, error: Error) {
    match (error, command) {
        (Error::Refused(cause), Command::Play { id: Some(id), .. }) => {
            tell_ending(exchange, id, Ending::Refused(cause));
        }
        // The checker has passed its names, so its cue has gone since.
        (_, Command::Play { id: Some(id), .. }) => tell_ending(exchange, id, Ending::Unloaded),
        (error, _) => tell(exchange, "notice", "", &error.to_string(), [0.0; 3]),
    }
}

/// Takes a command and, if that changes a voice, the voice's cue. Gives the error that its names would.
#[unsafe(no_mangle)]
extern "C" fn check() -> i32 {
    call(|host, exchange| {
        let (command, []) = command(&exchange.bytes())? else { return Err(not_a_command()) };
        // The voices of a cue that was unloaded have ended, and a call on those does nothing.
        let playing = Some(exchange.text()).filter(|cue| !cue.is_empty() && host.audio().cue(cue).is_ok());
        host.dispatcher.check(&command, playing.as_deref())
    })
}

/// Takes their name.
#[unsafe(no_mangle)]
extern "C" fn set_speakers() -> i32 {
    call(|host, exchange| {
        host.audio().set_speakers(exchange.text().parse()?);
        Ok(())
    })
}

/// Takes a cue's name.
#[unsafe(no_mangle)]
extern "C" fn unload() -> i32 {
    call(|host, exchange| {
        let audio = host.audio();
        audio.uninstall(audio.cue(&exchange.text())?.name());
        Ok(())
    })
}

/// Lets a host that nothing pulls from take up what was loaded and unloaded, and free what that replaced.
#[unsafe(no_mangle)]
extern "C" fn catch_up() -> i32 {
    call(|host, _| {
        host.render(BLOCK, 2);
        host.audio().tidy();
        host.unpacker.tidy();
        // It has no decoder to send them to.
        crate::remote::take_requests();
        Ok(())
    })
}

/// Plays the cue that was last unpacked for a moment, and unloads it. A browser compiles a function when it
/// is first called, and shares the result among threads, so the worker does this to spare the worklet.
#[unsafe(no_mangle)]
extern "C" fn rehearse() -> i32 {
    call(|host, _| {
        let audio = host.audio().clone();
        if let Some(cue) = host.unpacker.latest_cue.take() {
            // One that is refused is only not rehearsed.
            _ = audio.play(&cue);
            host.render(4 * BLOCK, 2);
            audio.uninstall(cue.name());
        }
        Ok(())
    })
}
