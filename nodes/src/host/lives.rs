use super::Wire;
use crate::Life;

/// The life of each output channel of a step. Channels past the last share its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lives([Life; 4]);

impl Lives {
    /// Every channel has finished.
    pub const FINISHED: Self = Self([Life::Finished; 4]);

    /// Limits each wire to the life that its kernel returned.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub(crate) fn conclude(wires: &mut [Wire], life: Life) -> Self {
        if let [wire] = wires {
            wire.limit_life(life);
            return Self([wire.life(); 4]);
        }
        Self::conclude_several(wires, life)
    }

    fn conclude_several(wires: &mut [Wire], life: Life) -> Self {
        let mut lives = Self::FINISHED;
        for (channel, wire) in wires.iter_mut().enumerate() {
            wire.limit_life(life);
            lives.0[channel.min(3)] = lives.of(channel).or(wire.life());
        }
        lives
    }

    /// The life of one channel.
    pub fn of(self, channel: usize) -> Life {
        self.0[channel.min(3)]
    }
}
