//! An oscillator that plays the [`Waves`] of a clip.

use crate::prelude::*;

fields! {
    /// One cycle after another: a wavetable file, or a `Capture` of a tone that changes. A `Morph` picks once for
    /// each play.
    SOURCE = Field::new("source", Form::Clip);
    /// How many cycles the clip holds, each of at most 0.25 s. Most wavetable files have one for every 2,048 frames.
    /// A capture has its length times its pitch.
    WAVES = Field::signal("waves", 1.0).range(1.0, MOST_WAVES as f32).log_slider(1.0, MOST_WAVES as f32).form(Form::Count);
    /// Cycles a second. Below zero the wave runs backwards.
    FREQUENCY = Field::hertz("frequency", 220.0).range(-24_000.0, 24_000.0).log_slider(20.0, 5000.0);
    /// From 0 for the first wave to 1 for the last. Between two, it blends them.
    POSITION = Field::fraction("position", 0.0);
    /// The level.
    GAIN = Field::level();
}

/// The `Wavetable` kind.
pub static KIND: Kind = Kind::new::<Wavetable>("Wavetable", Category::Source, FIELDS).doc(
    "An oscillator that moves through the waves of a clip, without audible aliasing. It plays up to 511 harmonics \
     of each. To list them by hand, use `Harmonics`.",
);

const MOST_WAVES: usize = 256;
const LONGEST_CYCLE_SECONDS: f32 = 0.25;
/// The highest harmonic, in turns a frame.
const TOP: f32 = 0.5;

struct Wavetable {
    tables: PerClip<Waves>,
    recall: Recall,
}

#[derive(Clone, Copy, Default)]
struct State {
    entry: Option<usize>,
    phase: Phase,
    /// The copy that the last block ended on.
    copy: Option<usize>,
}

impl Kernel for Wavetable {
    type State = State;
    const SPARE_BLOCKS: usize = 3;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let count = setup.number(WAVES) as usize;
        let mut total = 0;
        let tables = PerClip::new(setup.clips(SOURCE), |clip| {
            total += count;
            let problem = if total > MOST_WAVES {
                "its clips are over the limit of 256 waves in all"
            } else if clip.frames() as f32 > LONGEST_CYCLE_SECONDS * clip.rate() * count as f32 {
                "each wave would last over 0.25 s: set `waves` to the number of cycles in the clip"
            } else {
                return Ok(Waves::new(clip, count));
            };
            Err(Problem::new(WAVES, problem))
        })?;
        Ok(Self { tables, recall: Recall::of_wave(setup.bounds(FREQUENCY)) })
    }

    fn table_floats(&self) -> usize {
        self.tables.iter().map(Waves::floats).sum()
    }

    fn recall(&self, _: &Setup) -> Recall {
        self.recall
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let Some(waves) = self.tables.pick(&mut state.entry, io) else { return Life::Finished };
        let gain = io.input(GAIN);
        let [phases, positions, old] = io.spares();
        let speed = state.phase.follow(simd, io.input(FREQUENCY), io.dt() as f32, phases);
        let copy = Waves::copy_for(speed, TOP);
        let old_copy = std::mem::replace(&mut state.copy, copy);
        if gain.is_zero() {
            io.silence();
            return gain.life;
        }
        // The copies differ only in the top of the treble, so a fade of a block hides the change. After a leap
        // in pitch, the old one would alias.
        let is_fading = !io.is_first_block()
            && old_copy != copy
            && Waves::copy_for(speed, 1.2 * TOP)
                .is_some_and(|brightest| old_copy.is_none_or(|old| old >= brightest));
        *positions = io.input(POSITION).to_block(simd);
        let out = io.output(0);
        for (copy, block) in
            [(copy, &mut *out), (old_copy, &mut *old)].into_iter().take(1 + usize::from(is_fading))
        {
            match copy {
                Some(copy) => waves.read(simd, copy, phases, positions, block),
                None => *block = Block::SILENT,
            }
        }
        if is_fading {
            for i in 0..VECTORS {
                let new = out.vector(simd, i);
                out.set(i, (old.vector(simd, i) - new).mul_add(across_block(simd, [1.0, 0.0], i), new));
            }
        }
        gain.scale(simd, out);
        gain.life
    }
}
