//! What a voice does with its memory when it starts, sleeps, wakes and is edited.

use std::collections::HashMap;
use std::sync::Arc;

use patchcue_graph::{Compiler, Scratch, Voice};
use patchcue_nodes::Level;
use patchcue_nodes::prelude::*;
use patchcue_tests::*;

/// Writes no more than a block, and outputs how many floats of its memory are not zero.
struct Tally<const IS_LINE: bool>;

impl<const IS_LINE: bool> Kernel for Tally<IS_LINE> {
    type State = Head;
    const NEEDS_ZEROED_MEMORY: bool = !IS_LINE;

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn memory(&self) -> usize {
        DelayLine::memory(100 * BLOCK)
    }

    fn render<S: Simd>(&self, _: S, head: &mut Head, io: &mut Io) -> Life {
        let memory = io.memory();
        let mut line = DelayLine::advance(memory, head);
        let echo = line.block(50 * BLOCK)[BLOCK - 1];
        line.write_block(&Block::filled(1.0));
        io.set_steady(0, memory.iter().filter(|&&x| x != 0.0).count() as f32);
        io.set_steady(1, echo);
        Life::Endless
    }

    fn is_stereo(&self) -> bool {
        true
    }
}

/// The first output of a voice's second play.
fn restarted(kind: &'static Kind) -> [f32; 2] {
    let mut registry = Registry::default();
    registry.add(kind);
    let files = HashMap::from([("a.ron".to_string(), patch(r#""out": Tally()"#))]);
    let plan = Arc::new(Compiler::new(&registry, &files, 48_000).load("a.ron").unwrap());
    let mut scratch = Scratch::new(&plan, Level::new());
    let mut voice = Voice::new(plan);
    voice.start(0);
    for _ in 0..200 {
        voice.render(&mut scratch, 1.0, &[]);
    }
    voice.start(0);
    voice.render(&mut scratch, 1.0, &[]).map(|wire| wire.steady().unwrap())
}

#[test]
fn a_kind_starts_with_zeroed_memory() {
    static KIND: Kind = Kind::new::<Tally<false>>("Tally", Category::Effect, &[]);
    assert_eq!(restarted(&KIND), [BLOCK as f32, 0.0]);
}

#[test]
fn a_delay_line_starts_silent_without_being_cleared() {
    static KIND: Kind = Kind::new::<Tally<true>>("Tally", Category::Effect, &[]);
    let [dirty, echo] = restarted(&KIND);
    assert!(dirty > 100.0 * BLOCK as f32 && echo == 0.0);
}

#[test]
fn no_line_plays_what_an_earlier_play_left_in_it() {
    for effect in [
        r#"Delay(input: "in", time: 0.3)"#,
        r#"Delay(input: "in", time: 0.0001, feedback: 0.9)"#,
        r#"Delay(input: "in", time: "sweep")"#,
        r#"Reverb(input: "in", size: "sweep", predelay: 0.1)"#,
        r#"Reverb(input: "in")"#,
        r#"Reflections(input: "in", size: [0.3, "sweep"], width: 1)"#,
        r#"PitchShifter(input: "in", pitch: (by: "sweep", min: -24, max: 12))"#,
        r#"Convolution(input: "in", response: "clip"), "clip": Capture(input: "in", length: 0.2)"#,
        r#"Chorus(input: "in")"#,
        r#"Flanger(input: "in", time: 0.01)"#,
    ] {
        let rig = Rig::nodes(&format!(
            r#""in": Noise(), "sweep": Envelope(segments: [Line(to: 0.4, time: 0.1)]), "out": {effect}"#
        ));
        for rig in [rig.clone().pitch_ratio(0.25), rig] {
            let (mut voice, mut scratch) = rig.voice();
            rig.resume(&mut voice, &mut scratch, 3.0);
            voice.start(0);
            assert!(rig.resume(&mut voice, &mut scratch, 3.0) == rig.take(3.0), "{effect}");
        }
    }
}

#[test]
fn both_sides_of_a_live_edit_play_on_from_a_long_delay() {
    let rig = Rig::nodes(r#""in": Noise(), "out": Delay(input: "in", time: 2, mix: 1)"#);
    let whole = rig.render(12.0);
    // Before an echo is near, just before the first, after it, and once the ring has wrapped.
    for blocks in [100, 370, 600, 1600] {
        let (mut old, mut old_scratch) = rig.voice();
        rig.resume(&mut old, &mut old_scratch, (blocks * BLOCK) as f64 / 48e3);
        let (mut new, mut scratch) = rig.voice();
        rig.resume(&mut new, &mut scratch, 1.0);
        without_allocating(|| new.adopt(&mut old));
        let expected = &whole[blocks * BLOCK..];
        assert!(rig.resume(&mut old, &mut old_scratch, 0.5).left == expected[..24_000], "old after {blocks}");
        assert!(rig.resume(&mut new, &mut scratch, 3.0).left == expected[..144_000], "new after {blocks}");
    }
}
