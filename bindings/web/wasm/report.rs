//! What the page can find out.

use patchcue::Handle;
use patchcue::graph::{AUDIO_EXTENSIONS, Decimal};

use crate::exchange::exchange;
use crate::host::call;
use crate::news::reason_name;

#[unsafe(no_mangle)]
extern "C" fn stats() -> i32 {
    call(|host, exchange| {
        let stats = host.audio().stats();
        exchange.reply_numbers(&[
            stats.voices as f64,
            stats.voices_virtual as f64,
            stats.voices_peak as f64,
            stats.voices_started as f64,
            stats.voices_stolen as f64,
            stats.voices_refused as f64,
            stats.faults as f64,
            stats.limiter_gain.into(),
        ]);
        Ok(())
    })
}

/// Replies with no number if there is no tempo.
#[unsafe(no_mangle)]
extern "C" fn beat() -> i32 {
    call(|host, exchange| {
        exchange.reply_numbers(host.audio().beat().as_slice());
        Ok(())
    })
}

/// Takes the voice's id. Replies with its level, its playhead if it has one, and why it is unheard if it is.
#[unsafe(no_mangle)]
extern "C" fn voice_state() -> i32 {
    call(|host, exchange| {
        let voice = host.dispatcher.voice(&exchange.text());
        exchange.reply_numbers(&[voice.map_or(0.0, Handle::level).into()]);
        exchange.reply_numbers(voice.and_then(Handle::playhead).as_slice());
        exchange.reply(voice.and_then(Handle::why_unheard).map_or("", reason_name));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn audio_extensions() -> i32 {
    exchange(|exchange| {
        for extension in AUDIO_EXTENSIONS {
            exchange.reply(extension);
        }
        Ok(())
    })
}

/// Takes the bus's name.
#[unsafe(no_mangle)]
extern "C" fn bus_level() -> i32 {
    call(|host, exchange| {
        let bus = host.audio().bus(&exchange.text())?;
        exchange.reply_numbers(&[bus.level().into()]);
        Ok(())
    })
}

/// Takes a cue's name. Replies with a count of triggers and their names, then for each parameter its
/// name, default, range, a count of choices and their names.
#[unsafe(no_mangle)]
extern "C" fn describe() -> i32 {
    call(|host, exchange| {
        let Some(plan) = host.audio().cue(&exchange.text())?.plan() else { return Ok(()) };
        exchange.reply(plan.triggers().len());
        for trigger in plan.triggers() {
            exchange.reply(trigger);
        }
        for (name, param) in plan.params() {
            exchange.reply(name);
            for number in [param.default, param.min, param.max] {
                exchange.reply(Decimal(number));
            }
            exchange.reply(param.choices.len());
            for choice in &param.choices {
                exchange.reply(choice);
            }
        }
        Ok(())
    })
}
