use crate::prelude::*;

fields! {
    /// The trigger that is heard.
    TRIGGER = Field::audio("trigger");
}

/// The step that the compiler puts after a trigger that is used as sound, at any rate but the
/// [`REFERENCE_RATE`]. Each firing lasts as long as a frame does there, so it has the same spectrum.
pub static CLICK: Kind = Kind::new::<Click>("Click", Category::Routing, FIELDS).unvarying();

struct Click {
    /// Its length. Of a part of a frame, the level is that part.
    frames: f32,
}

impl Kernel for Click {
    /// What the last block's clicks left over.
    type State = Option<[f32; LANES]>;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { frames: (setup.rate / REFERENCE_RATE).min(LANES as f32) })
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        setup.bounds(TRIGGER).times(Bounds::new(0.0, self.frames))
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, spill: &mut Self::State, io: &mut Io) -> Life {
        let trigger = io.input(TRIGGER);
        if trigger.is_zero() && spill.is_none() {
            io.silence();
            return trigger.life;
        }
        let click = (-lane_numbers(simd) + self.frames).max(0.0).min(1.0);
        let mut frames = [0.0; BLOCK + LANES];
        frames[..LANES].copy_from_slice(&spill.unwrap_or_default());
        for frame in trigger_frames(trigger) {
            let sum = &mut frames[frame..][..LANES];
            (click * trigger.frame(frame) + Vector::from_slice(simd, sum)).store_slice(sum);
        }
        io.output(0).frames_mut().copy_from_slice(&frames[..BLOCK]);
        *spill = frames.last_chunk().copied().filter(|spill| *spill != [0.0; LANES]);
        Tail::life(trigger.life)
    }
}
