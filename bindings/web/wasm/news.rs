//! What the page is told as it happens.
//!
//! Each piece of news is four replies: its kind, the id of its voice, a text, and three numbers.

use patchcue::{Cause, Ending, Event, Unheard};

use crate::exchange::Exchange;
use crate::host::call;

pub fn tell(exchange: &mut Exchange, kind: &str, voice: &str, text: &str, numbers: [f64; 3]) {
    for part in [kind, voice, text] {
        exchange.reply(part);
    }
    exchange.reply_numbers(&numbers);
}

/// The kind of this news is how the voice ended, and its text is why that is not heard.
pub fn tell_ending(exchange: &mut Exchange, voice: &str, ending: Ending) {
    let kind = match ending {
        Ending::Finished => "finished",
        Ending::Stopped => "stopped",
        Ending::Stolen(_) => "stolen",
        Ending::Refused(_) => "refused",
        Ending::Unloaded => "unloaded",
        Ending::NotFinite => "not-finite",
    };
    tell(exchange, kind, voice, reason_name(Unheard::Ended(ending)), [0.0; 3]);
}

pub fn reason_name(reason: Unheard) -> &'static str {
    match reason {
        Unheard::Waiting => "waiting",
        Unheard::Paused => "paused",
        Unheard::NoGain => "no-gain",
        Unheard::TooFar => "too-far",
        Unheard::MutedBus => "muted-bus",
        Unheard::Limit => "limit",
        Unheard::Cap => "cap",
        Unheard::Budget => "budget",
        Unheard::Starved => "starved",
        Unheard::Ended(Ending::Stolen(cause) | Ending::Refused(cause)) => match cause {
            Cause::Limit => "limit",
            Cause::Cap => "cap",
            Cause::Cooldown => "cooldown",
            Cause::Queue => "queue",
        },
        _ => "ended",
    }
}

/// Frees what the renderer has given back, and replies with the news. Its times are on the context's
/// clock, on which the runtime's started at `origin`.
#[unsafe(no_mangle)]
extern "C" fn news(origin: f64) -> i32 {
    call(|host, exchange| {
        // First, while the voices that have just ended still have their ids.
        for event in host.audio().events() {
            let id = |voice| host.dispatcher.id_of(voice).unwrap_or_default();
            match event {
                Event::Beat { bar, beat, time } => {
                    tell(exchange, "beat", "", "", [origin + time, bar as f64, beat.into()]);
                }
                Event::Marker { voice, name, time } => {
                    tell(exchange, "marker", id(voice), &name, [origin + time, 0.0, 0.0]);
                }
                Event::Trigger { voice, name, velocity, time } => {
                    tell(exchange, "trigger", id(voice), &name, [origin + time, velocity.into(), 0.0]);
                }
                _ => {}
            }
        }
        for (id, ending) in host.dispatcher.take_ended() {
            tell_ending(exchange, &id, ending);
        }
        for notice in host.audio().notices() {
            tell(exchange, "notice", "", &notice.to_string(), [0.0; 3]);
        }
        host.unpacker.tidy();
        Ok(())
    })
}
