use fearless_simd::Simd;

use super::{Bounds, Field, Io, Life, Recall, Selector, Setup};

/// The DSP of a node kind. One value is built at load and shared by all voices of the patch.
///
/// Only [`new`](Self::new) may allocate, lock or panic. Mark `render`, and every function and
/// closure under it that handles vectors, `#[inline(always)]`: code that is not inlined loses the
/// processor's vector instructions and runs ten times slower.
pub trait Kernel: Sized + Send + Sync + 'static {
    /// What one voice keeps between blocks; each play starts from the default. After a live edit
    /// it may come from a node with other settings, so key cached values on all that they depend on
    /// and check indices.
    type State: Copy + Default + Send + 'static;

    /// Whether [`Io::memory`] must be zero when a play starts. A [`DelayLine`](crate::dsp::DelayLine)
    /// has no need of that, and a long one would take milliseconds to clear.
    const NEEDS_ZEROED_MEMORY: bool = true;

    /// The most blocks that it takes from [`Io::spares`].
    const SPARE_BLOCKS: usize = 0;

    /// Reads the node's settings.
    fn new(setup: &Setup) -> Result<Self, Problem>;

    /// Renders one block to every output, and says whether more sound can follow.
    fn render<S: Simd>(&self, simd: S, state: &mut Self::State, io: &mut Io) -> Life;

    /// How many floats of [`Io::memory`] each voice needs.
    fn memory(&self) -> usize {
        0
    }

    /// How many floats it holds itself, if they are enough to count against the limit on memory.
    fn table_floats(&self) -> usize {
        0
    }

    /// Whether the first output is stereo. It then takes channels 0 and 1, and the other outputs
    /// follow.
    fn is_stereo(&self) -> bool {
        false
    }

    /// Whether it has a choice to make with [`Io::first_pick`].
    fn picks(&self) -> bool {
        false
    }

    /// Its choice among inputs, if it passes only one. While that cannot change, the others need not run.
    fn selector(&self) -> Option<Selector> {
        None
    }

    /// The values that the outputs can take.
    fn bounds(&self, _setup: &Setup) -> Bounds {
        Bounds::ANY
    }

    /// The most that the node amplifies a faint signal at this field. What comes before the node rings
    /// on until it is too faint to hear even so; see [`Io::later_gain`].
    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        setup.assumed_gain(field)
    }

    /// How long its past input stays in it.
    fn recall(&self, _setup: &Setup) -> Recall {
        Recall::None
    }

    /// How far a virtual voice may leap from here without missing anything sudden, such as a tick.
    /// It is asked of nodes with a long memory, and of those that lead to one.
    fn calm_seconds(&self, _state: &Self::State) -> f32 {
        f32::INFINITY
    }

    /// Whether the node has a release of its own that has not yet run to its end. A released voice
    /// waits for this before it fades what is left.
    fn awaits_release(&self, _state: &Self::State) -> bool {
        false
    }

    /// Called on state that a live edit has carried over.
    fn adopt(&self, _state: &mut Self::State) {}

    /// Called on the old side of a live edit, whose memory has been `taken` by the new side. It fills
    /// `spare`, which holds anything, with what it needs for the moment in which it fades out.
    fn hand_over(&self, _state: &mut Self::State, taken: &mut [f32], spare: &mut [f32]) {
        spare.copy_from_slice(taken);
    }
}

/// Why a node's settings cannot work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The name of the field at fault.
    pub field: &'static str,
    /// What is wrong with it.
    pub message: String,
}

impl Problem {
    /// A problem with one field.
    pub fn new(field: Field, message: impl Into<String>) -> Self {
        Self { field: field.name, message: message.into() }
    }
}
