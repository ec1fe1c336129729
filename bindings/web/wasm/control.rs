//! Playing and steering. A time of NaN means now.

use patchcue::{Change, Error, Listener, MixChange, ParamValue};

use crate::host::call;

fn time(at: f64) -> Option<f64> {
    (!at.is_nan()).then_some(at)
}

/// The page marks a choice with a leading `"`; any other text is a number.
fn value(text: &str) -> ParamValue<'_> {
    text.strip_prefix('"').map_or_else(|| text.parse().unwrap_or(f32::NAN).into(), ParamValue::Choice)
}

/// Takes the cue, a bus and a seed that may each be empty, then each parameter and its value. A position
/// or a velocity of NaN is none.
#[unsafe(no_mangle)]
extern "C" fn play(
    at: f64,
    voice: u32,
    gain: f32,
    pan: f32,
    pitch: f32,
    x: f32,
    y: f32,
    z: f32,
    vx: f32,
    vy: f32,
    vz: f32,
) -> i32 {
    call(|host, exchange| {
        let mut sound = host
            .audio
            .sound(exchange.text())
            .gain(gain)
            .pan(pan)
            .pitch(pitch)
            .position([x, y, z])
            .velocity([vx, vy, vz]);
        if let Some(time) = time(at) {
            sound = sound.at(time);
        }
        if let Some(bus) = Some(exchange.text()).filter(|bus| !bus.is_empty()) {
            sound = sound.bus(&bus);
        }
        if let Ok(seed) = exchange.text().parse() {
            sound = sound.seed(seed);
        }
        while exchange.has_arguments() {
            sound = sound.set(&exchange.text(), value(&exchange.text()));
        }
        host.voices.insert(voice, sound.play()?);
        Ok(())
    })
}

/// Takes the kind of change, then any name and value.
#[unsafe(no_mangle)]
extern "C" fn change_voice(at: f64, voice: u32, a: f32, b: f32, c: f32) -> i32 {
    call(|host, exchange| {
        let Some(handle) = host.voices.get(&voice) else { return Ok(()) };
        let ([kind, name, given], preset) = (std::array::from_fn(|_| exchange.text()), &mut None);
        let change = match kind.as_str() {
            "set" => Change::Set(&name, value(&given)),
            "glide" => Change::Glide(&name, value(&given), a),
            "preset" => Change::Preset(preset.insert(host.audio.cue(&name)?), a),
            "trigger" => Change::Trigger(&name, a),
            "gain" => Change::Gain(a),
            "fade" => Change::Fade(a, b),
            "pan" => Change::Pan(a),
            "pitch" => Change::Pitch(a),
            "move" => Change::Move([a, b, c]),
            "jump" => Change::Jump([a, b, c]),
            "velocity" => Change::Velocity([a, b, c]),
            "pause" => Change::Pause,
            "resume" => Change::Resume,
            "release" => Change::Release,
            "stop" => Change::Stop,
            _ => return Err(Error::Invalid(kind)),
        };
        handle.schedule(time(at), change)
    })
}

/// As [`change_voice`]. For a bus's parameter, the bus's name comes last.
#[unsafe(no_mangle)]
extern "C" fn change_mix(at: f64, a: f32, b: f32, c: f32, d: f32, e: f32, f: f32) -> i32 {
    call(|host, exchange| {
        let [kind, name, given, bus] = std::array::from_fn(|_| exchange.text());
        let listener = Listener { position: [a, b, c], right: [d, e, f] };
        let change = match kind.as_str() {
            "global" => MixChange::Global(&name, value(&given)),
            "listener" => MixChange::Listener(listener),
            "jump" => MixChange::ListenerJump(listener),
            "velocity" => MixChange::ListenerVelocity([a, b, c]),
            "set" => MixChange::BusParam(&bus, &name, value(&given)),
            "tails" => MixChange::EndTails(&name),
            "gain" => MixChange::BusGain(&name, a),
            "muted" => MixChange::BusMuted(&name, a != 0.0),
            "paused" => MixChange::BusPaused(&name, a != 0.0),
            "snapshot" => MixChange::Snapshot((a != 0.0).then_some(&name)),
            "stop" => MixChange::StopAll,
            _ => return Err(Error::Invalid(kind)),
        };
        host.audio.schedule(time(at), change)
    })
}
