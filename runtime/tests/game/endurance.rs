//! A busy scene that goes on and on.

use std::f64::consts::TAU;

use patchcue::nodes::dsp::Random;
use patchcue::{Change, Handle};

use crate::guard;
use crate::rig::*;

const TICKS_A_SECOND: u64 = 50;
const TICK: usize = 960;

/// The crowd is on the left. On the right is one tone, which is held throughout.
fn endure(seconds: u64) -> Outcome {
    let Game { audio, mut renderer, .. } = Game::new(&[
        ("tone", &tone("").replace("1000", "997")),
        ("heal", HEAL),
        ("dice", include_str!("../../../patches/board/dice.ron")),
        ("thrust", include_str!("../../../patches/arcade/thrust.ron")),
        ("torch", &tone("voices: (limit: 2, policy: Virtual)")),
    ]);
    audio.sound("tone").pan(1.0).play()?;
    let (mut held, mut out) = ([const { None::<Handle> }; 12], [0.0f32; 2 * TICK]);
    let mut bytes = Vec::with_capacity(11);
    let ticks = seconds * TICKS_A_SECOND;
    for tick in 0..ticks {
        let random = Random::new(tick);
        let cue = ["heal", "dice", "thrust", "torch"][tick as usize / 5 % 4];
        let slot = &mut held[(random.unit(0) * 12.0) as usize];
        if tick % 5 == 0 {
            let sound = audio.sound(cue).pan(-1.0).gain(0.02).pitch(12.0 * random.bipolar(1));
            let played = sound.at(audio.now() + f64::from(random.unit(2)) * 0.1).play()?;
            if let Some(earlier) = slot.replace(played) {
                earlier.schedule(
                    audio.now() + 0.2,
                    if tick % 2 == 0 { Change::Release } else { Change::Stop },
                )?;
            }
        } else if let Some(voice) = slot {
            voice.set_gain(0.02 * random.unit(1));
        }
        guard::without_allocating(|| renderer.fill(&mut out, 2));
        if (tick + 1) % (ticks / 10) == 0 {
            bytes.push(guard::bytes_held());
            let first = tick * TICK as u64;
            let ideal = |frame: usize| {
                (TAU * (997 * (first + frame as u64) % 48_000) as f64 / RATE).sin() * 0.5f64.sqrt()
            };
            assert_follows(&out.iter().skip(1).step_by(2).copied().collect::<Vec<_>>(), ideal);
        }
    }
    assert_near(audio.now(), seconds as f64, 0.011);
    held.iter().flatten().for_each(Handle::release);
    (0..3 * TICKS_A_SECOND).for_each(|_| renderer.fill(&mut out, 2));
    let stats = audio.stats();
    println!("{stats:?}, bytes held {bytes:?}");
    assert!(stats.voices == 1 && stats.faults == 0 && stats.voices_started > 9 * seconds, "{stats:?}");
    assert!(bytes[9] - bytes[1] < 16_384, "{bytes:?}");
    Ok(())
}

#[test]
fn five_busy_minutes_leave_memory_flat_and_pitch_and_clock_exact() -> Outcome {
    endure(300)
}

/// A little over a day, so that frames outgrow 32 bits.
#[test]
#[ignore = "it takes minutes"]
fn a_busy_day_leaves_memory_flat_and_pitch_and_clock_exact() -> Outcome {
    endure(26 * 3600)
}
