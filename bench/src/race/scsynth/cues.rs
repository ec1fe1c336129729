//! The library's cues as synths, layer for layer. Whatever can run at control rate does, and what the
//! patches work out from parameters that stay put is worked out once.

use std::f32::consts::SQRT_2;

use super::parts::Segment::{Decay, Exp, Line};
use super::parts::{PINK, Synth, TAUS_IN_60_DB, plate_modes};
use super::synthdef::{Rate, Wire, wires};

/// A corner at 10 Hz.
const DC_POLE: f32 = 0.9987;

pub fn machine_gun(g: &Synth) -> Wire {
    let rounds = g.kr("Impulse", wires![g.between(8.0, 14.0), 0.0]);
    let velocity = g.kr("TRand", wires![0.75, 1.0, rounds]);

    let sweep = [Line { to: 10_000.0, seconds: 0.0 }, Exp { to: 1600.0, seconds: 0.06 }];
    let blast = g.ar("LPF", &[g.ar("PinkNoise", &[]), g.envelope(rounds, velocity, &sweep)]);
    let drive = g.mul(velocity, 2.512);
    let blast = g.mul(blast, g.hit(rounds, g.mul(drive, 3.0 * PINK), 0.0004, 0.018));
    let sweep = [Line { to: 210.0, seconds: 0.0 }, Decay { to: 65.0, tau: 0.014 }];
    let thump = g.ar("SinOsc", wires![g.envelope(rounds, velocity, &sweep), 0.0]);
    let shot = g.soft(g.mul_add(thump, g.hit(rounds, g.mul(drive, 0.35), 0.001, 0.022), blast));

    // The first factor brings `Klank` to the level of `Modal`.
    let force = g.mul(g.kr("TDelay", wires![rounds, 0.035]), g.mul(velocity, 1.4 * 0.8));
    let mut bolt = wires![g.ar("T2A", wires![force, 0.0]), g.between(960.0, 1120.0), 0.0, 1.0].to_vec();
    bolt.extend(plate_modes(0.078, 71.0).as_flattened().iter().copied().map(Wire::from));
    let near = g.mul_add(shot, 0.59, g.ar("Klank", &bolt));

    let tail = g.ar("BPF", wires![g.ar("PinkNoise", &[]), 600.0, 1.0 / 0.6]);
    let source = g.mul_add(tail, g.hit(rounds, g.mul(velocity, 0.48 * PINK), 0.02, 0.16), near);

    let air = g.ar("BLowPass", wires![g.ar("LeakDC", wires![source, DC_POLE]), 12_000.0, 2.0]);
    let walls = g.echo(g.ar("BPF", wires![air, 650.0, 1.0 / 0.6]), g.between(0.11, 0.17), 0.3, 1200.0);
    g.mono(g.mul_add(walls, 0.215 / 0.887, air), g.level(0.887 * 0.631))
}

pub fn engine(g: &Synth) -> Wire {
    let rpm = g.between(1500.0, 4000.0);
    let revs = g.mul_add(rpm, 1.0 / 7400.0, -600.0 / 7400.0);
    let cycle = g.mul(g.mul_add(g.kr("LFNoise1", wires![14.0]), 0.000085, 0.008335), rpm);
    let firing = g.mul(cycle, 4.0);

    // A decay that each firing starts again is the patch's exponential of a saw, with no `exp`.
    let seconds = g.div((TAUS_IN_60_DB / (50f32.ln() * 4.0 * 0.008335)).into(), rpm);
    let pulse = g.ar("Decay", &[g.ar("Impulse", wires![firing, 0.5]), seconds]);
    let lope = g.mul_add(g.kr("LFTri", wires![cycle, 0.0]), 0.3, 0.75);
    let strength = g.mul_add(g.kr("LFNoise1", &[firing]), 0.1, lope);
    let bangs = g.mul(pulse, g.mul_add(g.ar("SinOsc", wires![g.mul(cycle, 3.0), 0.63]), 0.22, strength));

    let tube = g.soft(g.mul_add(g.ar("HPF", wires![bangs, 35.0]), 3.02, 5.0 / 12.0));
    let pressure = g.ar("LeakDC", wires![tube, DC_POLE]);
    let pipe = g.add(pressure, g.echo(pressure, 0.0068, -0.5, 1800.0));
    let exhaust = g.ar("BLowPass", wires![pipe, g.mul_add(revs, 766.0 * 1.2, 766.0 * 0.8), 1.0 / 0.9]);
    let exhaust = g.mul(exhaust, g.scaled(revs, 0.5 * 0.8, 0.5 * 0.48));

    let gas = g.mul(g.ar("WhiteNoise", &[]), bangs);
    let rasp = g.ar("BPF", wires![gas, g.scaled(revs, 1100.0, 2600.0), 1.0 / 1.5]);
    let whine = g.ar("SinOsc", wires![g.mul(cycle, 38.0), 0.0]);
    let sum = g.mul_add(whine, g.scaled(revs, 0.0067, 0.034), g.mul_add(rasp, 0.355, exhaust));
    g.mono(sum, g.kr("Line", wires![0.0, g.level(0.531), 0.15, 0.0]))
}

pub fn rain(g: &Synth) -> Wire {
    let intensity = g.between(0.4, 0.6);
    let showers = g.mul_add(g.kr("LFNoise1", wires![0.4]), 0.3, 1.0);
    let drops = g.mul(showers, g.scaled(intensity, 40.0, 600.0));
    // Two players, since bubbles seldom overlap further.
    let [first, second] = [(); 2].map(|()| bubble(g, g.mul(drops, 0.1)));
    let tin = tin(g, g.mul(drops, 0.4));
    let falling = g.kr("Line", wires![0.0, 3.548, 1.0, 0.0]);
    let side = |patter: Wire, first: Wire, second: Wire| {
        let wash = g.ar("BHiPass", wires![g.ar("PinkNoise", &[]), g.scaled(intensity, 1800.0, 450.0), 2.0]);
        let wash = g.ar("BLowPass", wires![wash, 9000.0, 2.0]);
        let near = g.ar("Sum4", &[patter, first, second, tin]);
        g.soft(g.mul(g.mul_add(wash, g.scaled(intensity, 0.058 * PINK, 0.23 * PINK), near), falling))
    };
    let left = side(patter(g, drops, 3400.0, 0.0008), first, second);
    let right = side(patter(g, drops, 2700.0, 0.001), first.right(), second.right());
    g.stereo([left, right], g.level(0.501))
}

/// The bursts are much shorter than a block, so their envelope runs at audio rate.
fn patter(g: &Synth, rate: Wire, pitch: f32, tau: f32) -> Wire {
    let events = g.ar("Dust", &[rate]);
    // The square of an even draw is spread much as the patch's force is, and this gives it the same power.
    let force = g.mul(g.mul(events, events), 0.8 * 0.46);
    let burst = g.mul(g.ar("WhiteNoise", &[]), g.ar("Decay", wires![force, TAUS_IN_60_DB * tau]));
    let hertz = g.mul_add(g.kr("WhiteNoise", &[]), 0.55 * pitch, 1.05 * pitch);
    g.ar("BPF", wires![burst, hertz, 0.5])
}

/// A stereo pair. Each bubble dies and rises as one of the middle size does.
fn bubble(g: &Synth, rate: Wire) -> Wire {
    const LOSS: f32 = 284.0;
    let birth = g.kr("Dust", &[rate]);
    let rise = g.mul_add(g.kr("Sweep", wires![birth, 1.0]), 0.1 * LOSS, 1.0);
    let hertz = g.mul(g.kr("TExpRand", wires![1491.0, 4217.0, birth]), rise);
    let level = g.ar("Decay", wires![g.ar("T2A", wires![g.mul(birth, birth), 0.0]), TAUS_IN_60_DB / LOSS]);
    let wave = g.mul(g.ar("SinOsc", wires![hertz, 0.0]), level);
    g.unit("Pan2", Rate::Audio, wires![wave, g.kr("TRand", wires![-0.9, 0.9, birth]), 0.035 * SQRT_2], 2)
}

/// `Klank` cannot be retuned, so each mode is a unit. Three quarters brings them to the level of `Modal`.
fn tin(g: &Synth, rate: Wire) -> Wire {
    let hits = g.kr("Dust", &[rate]);
    let hertz = g.kr("TRand", wires![350.0, 867.0, hits]);
    let strikes = g.ar("T2A", wires![hits, 0.0]);
    plate_modes(0.094, 52.0).into_iter().fold(0.0.into(), |sum, [ratio, amplitude, seconds]| {
        g.mul_add(g.ar("Ringz", wires![strikes, g.mul(hertz, ratio), seconds]), 0.75 * 0.016 * amplitude, sum)
    })
}
