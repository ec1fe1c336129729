/// The level at the output at which a sound is over: -80 dB.
pub const SILENCE: f32 = 1e-4;

/// What would become of a signal if the game let go of the voice now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Life {
    /// It is zero in this block and in all that follow. A kernel that returns this is not called
    /// again, and need not write its outputs.
    Finished,
    /// It is zero in this block, and stays so unless a feedback loop brings sound round again.
    Dormant,
    /// It may sound, now or later, and will then finish. A game's trigger counts as ending.
    #[default]
    Ending,
    /// It may sound for ever.
    Endless,
}

impl Life {
    /// The life of what needs both signals to sound, such as their product.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        self.min(other)
    }

    /// The life of what sounds when either signal does, such as their sum.
    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        self.max(other)
    }
}

/// Tells when a node that rings has died away, so that it can sleep and then finish.
///
/// Each block: if [`is_asleep`](Self::is_asleep), write silence and return the input's life.
/// Otherwise render, call [`died_away`](Self::died_away), clear the node's state if it says so, and
/// return [`Tail::life`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Tail {
    is_ringing: bool,
    quiet_seconds: f32,
}

impl Tail {
    /// Whether nothing is ringing and nothing arrives in this block.
    #[inline(always)]
    pub fn is_asleep(&mut self, input_is_zero: bool) -> bool {
        if !input_is_zero {
            *self = Self { is_ringing: true, quiet_seconds: 0.0 };
        }
        !self.is_ringing
    }

    /// Notes the peak of a block of `seconds` that had no input, times [`Io::later_gain`](crate::Io::later_gain).
    /// True once the peaks have stayed within [`SILENCE`] for `longest_gap`: the longest that the node
    /// can be quiet and sound again.
    #[inline(always)]
    pub fn died_away(&mut self, peak: f32, seconds: f32, longest_gap: f32) -> bool {
        self.quiet_seconds = if peak > SILENCE { 0.0 } else { self.quiet_seconds + seconds };
        self.is_ringing = self.quiet_seconds <= longest_gap;
        !self.is_ringing
    }

    /// The life of a block that was rendered from an input with this life.
    #[inline(always)]
    pub fn life(input: Life) -> Life {
        input.or(Life::Ending)
    }
}
