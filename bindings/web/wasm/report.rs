//! What the page can find out.

use patchcue::graph::Decimal;
use patchcue::{Ending, Handle};

use crate::host::call;

/// Frees what the renderer has given back. Replies with pairs: the id of a voice that has ended and
/// how it did, or `notice` and its text.
#[unsafe(no_mangle)]
extern "C" fn news() -> i32 {
    call(|host, exchange| {
        for (id, ending) in host.dispatcher.take_ended() {
            exchange.reply(id);
            exchange.reply(match ending {
                Ending::Finished => "finished",
                Ending::Stopped => "stopped",
                Ending::Stolen(_) => "stolen",
                Ending::Refused(_) => "refused",
                Ending::Unloaded => "unloaded",
                Ending::NotFinite => "not-finite",
            });
        }
        for notice in host.audio().notices() {
            exchange.reply("notice");
            exchange.reply(notice);
        }
        host.unpacker.tidy();
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn stats() -> i32 {
    call(|host, exchange| {
        let stats = host.audio().stats();
        for count in [stats.voices, stats.voices_virtual, stats.voices_peak] {
            exchange.reply(count);
        }
        for count in [stats.voices_started, stats.voices_stolen, stats.voices_refused, stats.faults] {
            exchange.reply(count);
        }
        exchange.reply(Decimal(stats.limiter_gain));
        Ok(())
    })
}

/// Takes the voice's id.
#[unsafe(no_mangle)]
extern "C" fn voice_level() -> i32 {
    call(|host, exchange| {
        let level = host.dispatcher.voice(&exchange.text()).map_or(0.0, Handle::level);
        exchange.reply(Decimal(level));
        Ok(())
    })
}

/// Takes the bus's name.
#[unsafe(no_mangle)]
extern "C" fn bus_level() -> i32 {
    call(|host, exchange| {
        let bus = host.audio().bus(&exchange.text())?;
        exchange.reply(Decimal(bus.level()));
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
