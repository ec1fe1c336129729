use crate::prelude::*;

/// The sound whose level a node follows. In a leap it stays at the peak of the last block rendered.
#[derive(Clone, Copy, Debug, Default)]
pub struct Key {
    feed: Feed,
    peak: f32,
}

impl Key {
    /// What to follow in place of a block of left and right.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn read<'a, S: Simd>(
        &mut self,
        simd: S,
        io: &Io,
        sides: [Signal<'a>; 2],
        release: f32,
    ) -> [Signal<'a>; 2] {
        if io.pace() == crate::host::Pace::Heard {
            return sides;
        }
        if self
            .feed
            .follow(simd, io, &sides, Storage::Room { seconds: 0.5 * release, predelay: 0.0 })
            .is_some()
        {
            return sides
                .map(|side| side.replaced(if side.life == Life::Finished { 0.0 } else { self.peak }));
        }
        self.peak = sides[0].peak(simd).max(sides[1].peak(simd));
        sides
    }

    /// See [`Kernel::calm_seconds`].
    pub fn calm_seconds(&self) -> f32 {
        self.feed.calm_seconds()
    }
}
