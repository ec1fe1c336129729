//! The worker's part of a load: planning, which renders captures.
//!
//! For each name the page asks what files are [`lacking`] and adds them, until none is. It then has the
//! name [`prepare`]d, once, and asks for its [`parcel`].

use std::cell::RefCell;
use std::sync::Arc;

use patchcue::graph::Plan;
use patchcue::{Error, Mixer, Settings};

use crate::Source;
use crate::exchange::{Exchange, exchange, floats};
use crate::parcel::SentClip;
use crate::piece::ClipShape;
use crate::store::Store;

/// The name that stands for the mixer.
pub const MIXER: &str = "mixer";

pub enum Prepared {
    Cue { name: String, plan: Arc<Plan> },
    Mixer(Mixer),
}

#[derive(Default)]
pub struct Load {
    pub source: Source,
    settings: Settings,
    store: Store,
    prepared: Option<Prepared>,
    sent_clips: Vec<SentClip>,
}

thread_local! {
    static LOAD: RefCell<Load> = RefCell::default();
}

/// As [`exchange`], for a call on the load.
pub fn call(body: impl FnOnce(&mut Load, &mut Exchange) -> Result<(), Error>) -> i32 {
    exchange(|exchange| LOAD.with_borrow_mut(|load| body(load, exchange)))
}

#[unsafe(no_mangle)]
extern "C" fn begin_load(rate: u32) -> i32 {
    call(|load, _| {
        *load = Load::default();
        load.settings.rate = rate;
        Ok(())
    })
}

/// Takes a name. Replies with the path of each file that it needs and that has not been added, and
/// with `text` or `audio`. A text may turn out to name more.
#[unsafe(no_mangle)]
extern "C" fn lacking() -> i32 {
    call(|Load { source, settings, store, .. }, exchange| {
        let needs = source.needs(&exchange.text(), settings, store)?;
        for path in needs.texts.iter().filter(|&path| !store.texts.contains_key(path)) {
            exchange.reply(path);
            exchange.reply("text");
        }
        for path in needs.audio_files.iter().filter(|&path| !store.clips.contains_key(path)) {
            exchange.reply(path);
            exchange.reply("audio");
        }
        Ok(())
    })
}

/// Takes a path and the file's bytes.
#[unsafe(no_mangle)]
extern "C" fn add_text() -> i32 {
    call(|load, exchange| {
        load.store.texts.insert(exchange.text(), Ok(exchange.bytes()));
        Ok(())
    })
}

/// Takes a path, and the decoder's replies for that file.
#[unsafe(no_mangle)]
extern "C" fn add_audio() -> i32 {
    call(|load, exchange| {
        let path = exchange.text();
        let shape = postcard::from_bytes::<ClipShape>(&exchange.bytes()).ok();
        let clip = shape.and_then(|shape| {
            shape.filled_with((0..shape.parts).map(|_| floats(&exchange.bytes())).collect())
        });
        let clip = clip.ok_or_else(|| Error::Invalid("the decoder is from another release".into()))?;
        load.store.clips.insert(path, Ok(Arc::new(clip)));
        Ok(())
    })
}

/// Takes a path and the reason that there is no such file.
#[unsafe(no_mangle)]
extern "C" fn add_failure(is_audio: bool) -> i32 {
    call(|load, exchange| {
        let path = exchange.text();
        let reason = exchange.text();
        if is_audio {
            load.store.clips.insert(path, Err(reason));
        } else {
            load.store.texts.insert(path, Err(reason));
        }
        Ok(())
    })
}

/// Takes a name. Replies with the parcel for the checker and, for a cue, the bus that it plays on.
#[unsafe(no_mangle)]
extern "C" fn prepare() -> i32 {
    call(|load, exchange| {
        let Load { source, settings, store, .. } = load;
        let name = exchange.text();
        let prepared = match name.as_str() {
            MIXER => Prepared::Mixer(source.mixer(settings, store)?),
            _ => Prepared::Cue { plan: Arc::new(source.cue(&name, settings, store)?), name },
        };
        exchange.reply_bytes(crate::parcel::outline(&prepared));
        if let Prepared::Cue { plan, .. } = &prepared {
            exchange.reply(plan.bus());
        }
        load.prepared = Some(prepared);
        Ok(())
    })
}

/// Replies with the parcel of what was last prepared. The worklet must be given every one.
#[unsafe(no_mangle)]
extern "C" fn parcel() -> i32 {
    call(|load, exchange| {
        if let Some(prepared) = load.prepared.take() {
            exchange.reply_bytes(crate::parcel::whole(&prepared, &mut load.sent_clips));
        }
        Ok(())
    })
}
