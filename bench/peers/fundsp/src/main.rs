//! Plays the voices of one FunDSP graph, panned and mixed to stereo. It is a program of its own so
//! that it can be built for the processor at hand, since FunDSP picks its vectors as it is compiled.
//!
//! The arguments are a sound and a form, and then those that `src/race/program.rs` describes.

mod sounds;

use std::error::Error;
use std::io::Write;

use cpu_time::ThreadTime;
use fundsp::prelude32::*;

struct Voice {
    start: usize,
    gains: [f32; 2],
    sound: Box<dyn AudioUnit>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [name, form, warm, timed, plays @ ..] = &args[..] else { return Err("too few arguments".into()) };
    let (warm, timed): (usize, usize) = (warm.parse()?, timed.parse()?);
    let mut voices = Vec::new();
    for [start, left, right, variation] in plays.as_chunks().0 {
        let mut sound = sounds::build(name, form, variation.parse()?).ok_or("no such sound")?;
        sound.set_sample_rate(sounds::RATE.into());
        sound.ping(false, AttoHash::new(voices.len() as u64));
        sound.allocate();
        voices.push(Voice { start: start.parse()?, gains: [left.parse()?, right.parse()?], sound });
    }

    let mut out = vec![[1.0; 2]; warm + timed];
    let (before, after) = out.split_at_mut(warm);
    render(&mut voices, 0, before);
    let began = ThreadTime::now();
    render(&mut voices, warm, after);
    let seconds = began.elapsed().as_secs_f32();
    let floats = [seconds].into_iter().chain(after.iter().flatten().copied());
    Ok(std::io::stdout().write_all(&floats.flat_map(f32::to_ne_bytes).collect::<Vec<u8>>())?)
}

fn render(voices: &mut [Voice], first: usize, out: &mut [[f32; 2]]) {
    let mut sides = BufferArray::<U2>::new();
    for (index, block) in out.chunks_exact_mut(MAX_BUFFER_SIZE).enumerate() {
        let mut mix = BufferArray::<U2>::new();
        for voice in voices.iter_mut().filter(|voice| voice.start <= first + index * MAX_BUFFER_SIZE) {
            voice.sound.process(MAX_BUFFER_SIZE, &BufferRef::empty(), &mut sides.buffer_mut());
            let last = voice.sound.outputs() - 1;
            for (side, gain) in voice.gains.into_iter().enumerate() {
                for (sum, part) in mix.channel_mut(side).iter_mut().zip(sides.channel(side * last)) {
                    *sum += *part * gain;
                }
            }
        }
        for (frame, out) in block.iter_mut().enumerate() {
            *out = [mix.at_f32(0, frame), mix.at_f32(1, frame)];
        }
    }
}
