use std::fmt;

/// Where a play is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// It has not started yet.
    Waiting,
    /// It is being rendered.
    Playing,
    /// It or its bus is paused, and its time stands still.
    Paused,
    /// It runs on unheard, and comes back when it matters again.
    Virtual,
    /// It is over.
    Ended(Ending),
}

/// How a play ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "link", derive(serde::Serialize, serde::Deserialize))]
pub enum Ending {
    /// It ran its course.
    Finished,
    /// The game stopped it.
    Stopped,
    /// It gave its place to another.
    Stolen(Cause),
    /// It never started.
    Refused(Cause),
    /// Its cue was unloaded, or the renderer is gone.
    Unloaded,
    /// Its output was not finite, so it was silenced.
    NotFinite,
}

/// What there was too little of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "link", derive(serde::Serialize, serde::Deserialize))]
pub enum Cause {
    /// The patch is at its `voices.limit`.
    Limit,
    /// All voices together are at [`Settings::max_voices`](crate::Settings::max_voices).
    Cap,
    /// The patch's `voices.cooldown` has not passed.
    Cooldown,
    /// [`Settings::queue`](crate::Settings::queue) calls are already waiting.
    Queue,
}

/// Why a play is not heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "link", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Unheard {
    /// Its time has not come.
    Waiting,
    /// It or its bus is paused.
    Paused,
    /// Its gain is 0.
    NoGain,
    /// It is beyond its patch's `far`, or outside a cone that lets nothing through.
    TooFar,
    /// Its bus, or one on the way to the output, is muted or has no gain.
    MutedBus,
    /// Others of its cue fill the patch's `voices.limit`.
    Limit,
    /// Others fill [`Settings::max_voices`](crate::Settings::max_voices).
    Cap,
    /// Louder voices take all of [`Settings::budget`](crate::Settings::budget).
    Budget,
    /// Its recording has not come from the disk.
    Starved,
    /// It is over.
    Ended(Ending),
}

impl Unheard {
    /// Those that the renderer finds.
    const OF_VOICES: [Self; 5] = [Self::NoGain, Self::TooFar, Self::Limit, Self::Cap, Self::Budget];

    pub(super) fn code(self) -> u8 {
        Self::OF_VOICES.iter().position(|&reason| reason == self).map_or(0, |at| at as u8 + 1)
    }

    pub(super) fn from_code(code: u8) -> Option<Self> {
        Self::OF_VOICES.get(usize::from(code).checked_sub(1)?).copied()
    }
}

impl fmt::Display for Unheard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Waiting => "its time has not come",
            Self::Paused => "it is paused",
            Self::NoGain => "its gain is 0",
            Self::TooFar => "it is too far away",
            Self::MutedBus => "its bus is muted",
            Self::Limit => return Cause::Limit.fmt(f),
            Self::Cap => return Cause::Cap.fmt(f),
            Self::Budget => "louder voices take all the time that rendering has",
            Self::Starved => "its recording has not come from the disk",
            Self::Ended(ending) => return ending.fmt(f),
        })
    }
}

impl State {
    const ALL: [Self; 13] = [
        Self::Waiting,
        Self::Playing,
        Self::Paused,
        Self::Virtual,
        Self::Ended(Ending::Finished),
        Self::Ended(Ending::Stopped),
        Self::Ended(Ending::Stolen(Cause::Limit)),
        Self::Ended(Ending::Stolen(Cause::Cap)),
        Self::Ended(Ending::Refused(Cause::Limit)),
        Self::Ended(Ending::Refused(Cause::Cap)),
        Self::Ended(Ending::Refused(Cause::Cooldown)),
        Self::Ended(Ending::Unloaded),
        Self::Ended(Ending::NotFinite),
    ];

    pub(super) fn code(self) -> u8 {
        Self::ALL.iter().take_while(|&&state| state != self).count() as u8
    }

    pub(super) fn from_code(code: u8) -> Self {
        Self::ALL[usize::from(code)]
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Limit => "the patch is at its limit of voices",
            Self::Cap => "the game is at its cap on voices",
            Self::Cooldown => "the patch's cooldown has not passed",
            Self::Queue => "the queue of calls for the audio thread is full",
        })
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Finished => f.write_str("finished"),
            Self::Stopped => f.write_str("stopped"),
            Self::Stolen(cause) => write!(f, "stolen: {cause}"),
            Self::Refused(cause) => write!(f, "refused: {cause}"),
            Self::Unloaded => f.write_str("unloaded"),
            Self::NotFinite => f.write_str("silenced: its output was not finite"),
        }
    }
}
