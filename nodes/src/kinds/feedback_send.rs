//! The end of a feedback loop where the sound goes in. The voice takes its output back to the `Feedback`.

use crate::prelude::*;

fields! {
    /// The sound that goes round.
    INPUT = Field::audio("input");
    /// Where it comes back: the `loop` of a `Feedback`, as in `"echo.loop"`.
    TO = Field::new("to", Form::Loop);
}

/// The `FeedbackSend` kind.
pub static KIND: Kind = Kind::new::<FeedbackSend>("FeedbackSend", Category::Routing, FIELDS).unvarying().doc(
    "Sends a sound back to a `Feedback`. It also passes the sound on, but works with nothing wired to its output.",
);

/// The index of the field that names its `Feedback`.
pub const TO_INDEX: usize = TO.index;

/// How often a virtual voice looks for sound while none is being sent.
const WATCH_SECONDS: f32 = 0.08;

struct FeedbackSend;

impl Kernel for FeedbackSend {
    /// Whether it is sending sound.
    type State = bool;

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        setup.bounds(INPUT)
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Long
    }

    fn calm_seconds(&self, is_sending: &bool) -> f32 {
        if *is_sending { 0.0 } else { WATCH_SECONDS }
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, is_sending: &mut bool, io: &mut Io) -> Life {
        *is_sending = !io.input(INPUT).is_zero();
        io.forward(simd, [INPUT.into()])
    }
}
