//! The instance's one runtime: making it, pulling from it and reading it.

use std::cell::RefCell;
use std::collections::HashMap;

use patchcue::{Audio, Ending, Error, Handle, Renderer, Settings, State};

use crate::exchange::{Exchange, exchange};
use crate::store::Store;

pub struct Host {
    pub audio: Audio,
    renderer: Renderer,
    samples: Vec<f32>,
    /// By the number that the page gave each.
    pub voices: HashMap<u32, Handle>,
    pub store: Store,
}

thread_local! {
    static HOST: RefCell<Option<Host>> = const { RefCell::new(None) };
}

impl Host {
    /// The next frames, in stereo and interleaved.
    pub fn render(&mut self, frames: usize) -> &[f32] {
        self.samples.resize(2 * frames, 0.0);
        self.renderer.fill(&mut self.samples, 2);
        &self.samples
    }
}

/// As [`exchange`], for a call on the host.
pub fn call(body: impl FnOnce(&mut Host, &mut Exchange) -> Result<(), Error>) -> i32 {
    exchange(|exchange| {
        HOST.with_borrow_mut(|host| host.as_mut().map_or(Ok(()), |host| body(host, exchange)))
    })
}

/// The seed comes from the page, since the module has no source of chance. A count of NaN is the default.
#[unsafe(no_mangle)]
extern "C" fn create(rate: u32, seed: u64, max_voices: f64, max_virtual: f64, queue: f64) -> i32 {
    let (usual, count) =
        (Settings::default(), |given: f64, usual| if given.is_nan() { usual } else { given as usize });
    let settings = Settings {
        rate,
        seed: Some(seed),
        max_voices: count(max_voices, usual.max_voices),
        max_virtual: count(max_virtual, usual.max_virtual),
        queue: count(queue, usual.queue),
        ..usual
    };
    exchange(|_| {
        let (audio, renderer) = Audio::new(settings)?;
        let (samples, voices, store) = Default::default();
        HOST.set(Some(Host { audio, renderer, samples, voices, store }));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn render(frames: usize) -> *const f32 {
    HOST.with_borrow_mut(|host| host.as_mut().map_or(std::ptr::null(), |host| host.render(frames).as_ptr()))
}

/// Replies with pairs: a voice that has ended and how, or `notice` and its text.
#[unsafe(no_mangle)]
extern "C" fn news() -> i32 {
    call(|host, exchange| {
        host.voices.retain(|voice, handle| {
            let State::Ended(ending) = handle.state() else { return true };
            exchange.reply(voice);
            exchange.reply(match ending {
                Ending::Finished => "finished",
                Ending::Stopped => "stopped",
                Ending::Stolen(_) => "stolen",
                Ending::Refused(_) => "refused",
                Ending::Unloaded => "unloaded",
                Ending::NotFinite => "not-finite",
            });
            false
        });
        for notice in host.audio.notices() {
            exchange.reply("notice");
            exchange.reply(notice);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn stats() -> i32 {
    call(|host, exchange| {
        let stats = host.audio.stats();
        for count in [stats.voices, stats.voices_virtual, stats.voices_peak] {
            exchange.reply(count);
        }
        for count in [stats.voices_started, stats.voices_stolen, stats.voices_refused, stats.faults] {
            exchange.reply(count);
        }
        exchange.reply(stats.limiter_gain);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn voice_level(voice: u32) -> i32 {
    call(|host, exchange| {
        exchange.reply(host.voices.get(&voice).map_or(0.0, Handle::level));
        Ok(())
    })
}

/// Takes the bus's name.
#[unsafe(no_mangle)]
extern "C" fn bus_level() -> i32 {
    call(|host, exchange| {
        let bus = host.audio.bus(&exchange.text())?;
        exchange.reply(bus.level());
        Ok(())
    })
}
