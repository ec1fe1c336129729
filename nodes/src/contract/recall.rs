/// How long a node's past input stays in it, which decides what a virtual voice does with the node.
///
/// A virtual voice leaps over many blocks at once, with its sources silent. If a node has a long
/// memory, the voice also renders a block of that node's input between leaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Recall {
    /// It has none, or it keeps time. It renders each leap as one block of long frames.
    #[default]
    None,
    /// A few milliseconds. On the way to a node with a long memory it waits during a leap, so that
    /// the blocks which are rendered join up.
    Brief,
    /// Long enough to be heard when the voice comes back. The node says in
    /// [`Kernel::calm_seconds`](crate::Kernel::calm_seconds) when it must next see its input.
    Long,
    /// As `Long`, and it does without its audio inputs during a leap even if it steers other nodes.
    Level,
}

impl Recall {
    /// Whether a virtual voice must render its input between leaps.
    pub fn is_long(self) -> bool {
        matches!(self, Self::Long | Self::Level)
    }

    /// That of an oscillator. Nobody can tell the phase of a tone, but a slow wave must keep time.
    pub fn of_wave(hertz: super::Bounds) -> Self {
        if hertz.usual_peak() > 20.0 { Self::Brief } else { Self::None }
    }

    /// That of a node whose power falls by 1/e in at most `seconds`.
    pub fn of_ring(seconds: f32) -> Self {
        if seconds > 0.008 { Self::Long } else { Self::Brief }
    }
}
