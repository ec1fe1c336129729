use super::fade::NextFade;
use super::pause::Overrun;
use super::source::Source;
use super::strip::{Knob, Strip};
use super::unheard::SKIP_BLOCKS;
use crate::link::{Ending, State, Unheard};
use crate::render::FRAMES;
use crate::render::ramp::Line;
use crate::render::space::{Bearing, Emitter, Occlusion, Vec3, nearness};

/// What there is too little of, for a sound to be heard.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Crowding {
    Limit,
    Cap,
    Budget,
}

/// The part of an [`ActiveVoice`](super::ActiveVoice) that a reload carries over.
#[derive(Clone, Copy)]
pub struct PlayState {
    /// The first frame of its next block.
    pub position: u64,
    /// It is steered in the block that holds this frame, and in all that follow until it is moved.
    pub wake_at: u64,
    /// Its place among all calls.
    pub order: u64,
    /// Its mean speed in the next block, and that at the block's end.
    pub ratio: f32,
    pub last_ratio: f32,
    pub level: f32,
    pub bus: usize,
    /// Set once it is on its way out, and no longer counts against any limit.
    pub ending: Option<Ending>,
    /// Its fade has begun.
    pub is_stopping: bool,
    pub is_paused: bool,
    pub is_bus_paused: bool,
    /// The frame on which a pause has faded it out. A virtual voice runs on until then too, to stay in step.
    pub held_from: u64,
    /// Louder voices have its place.
    pub is_crowded_out: bool,
    pub crowded_by: Crowding,
    /// Its gain and distance let it be heard, now or at the end of their glides.
    pub is_in_earshot: bool,
    /// It has been in earshot, and so has met its patch's limit.
    pub has_had_place: bool,
    /// It was played at no gain and has just been faded in, so it now takes a place as a new play would.
    pub claims_place: bool,
    /// The game has set its `distance` parameter, so its position does not.
    pub has_own_distance: bool,
    pub has_begun: bool,
    pub is_released: bool,
    pub state: State,
    /// How many blocks it has let pass while virtual, and has yet to catch up on.
    pub blocks_behind: u16,
    pub source: Source,
    /// Its patch has a `Notify` node.
    pub notifies: bool,
    /// It does more than go straight to the front of one bus.
    pub uses_outlets: bool,
    /// The game has chosen its bus.
    pub has_own_bus: bool,
    pub strip: Strip,
    pub emitter: Option<Emitter>,

    pub stop_at: u64,
    pub pan: f32,
    pub semitones: Line,
    pub velocity: Option<Vec3>,
    pub facing: Vec3,
    pub occlusion: Occlusion,
    /// The frame on which a change of that is over.
    pub occludes_until: u64,
    pub overrun: Overrun,
    /// How many frames it has just stepped over. The changes that were due in those are still to be made.
    pub skipped: u16,
    /// Its peak before gain and distance, as the budget last judged it. 0 before that.
    pub own_peak: f32,
    /// The length of the fade that its gain last began, or 0 if that was set.
    pub fade_frames: u32,
    pub next_fade: Option<NextFade>,
}

impl PlayState {
    pub fn new(frame: u64, order: u64, bus: usize) -> Self {
        Self {
            position: frame,
            wake_at: 0,
            ratio: 1.0,
            last_ratio: 1.0,
            level: 0.0,
            bus,
            ending: None,
            is_stopping: false,
            is_paused: false,
            is_bus_paused: false,
            held_from: 0,
            is_crowded_out: false,
            crowded_by: Crowding::Limit,
            is_in_earshot: true,
            has_had_place: true,
            claims_place: false,
            has_own_distance: false,
            has_begun: false,
            is_released: false,
            state: State::Waiting,
            blocks_behind: 0,
            source: Source::Patch,
            notifies: false,
            uses_outlets: false,
            has_own_bus: false,
            strip: Strip::new(),
            emitter: None,
            order,
            stop_at: u64::MAX,
            pan: 0.0,
            semitones: Line::flat(0.0),
            velocity: None,
            facing: [0.0; 3],
            occlusion: Occlusion::CLEAR,
            occludes_until: 0,
            overrun: Overrun::None,
            skipped: 0,
            own_peak: 0.0,
            fade_frames: 0,
            next_fade: None,
        }
    }

    /// Whether it counts against its patch's limit, and against the cap.
    #[inline(always)]
    pub fn is_heard(&self) -> bool {
        self.ending.is_none() & self.is_in_earshot & !self.is_crowded_out
    }

    /// Whether it runs on with no place among those that are heard.
    pub fn is_unheard(&self) -> bool {
        self.ending.is_none() && !self.is_heard()
    }

    /// One that there is no time for looks at its link only now and then, as that has left the cache.
    #[inline(always)]
    pub fn looks_for_news(&self) -> bool {
        const BLOCKS_BETWEEN_LOOKS: u64 = 4;
        let has_no_time = self.blocks_behind > SKIP_BLOCKS && self.crowding() == Some(Crowding::Budget);
        !has_no_time || (self.position / FRAMES + self.order).is_multiple_of(BLOCKS_BETWEEN_LOOKS)
    }

    pub fn is_held(&self) -> bool {
        self.is_paused || self.is_bus_paused
    }

    pub fn bearing(&self) -> Bearing {
        self.emitter.as_ref().map_or(Bearing::HERE, |emitter| emitter.bearing)
    }

    /// What distance, its cone and a wall leave of it.
    pub fn path_gain(&self) -> f32 {
        self.emitter.as_ref().map_or(1.0, |emitter| emitter.bearing.gain) * self.occlusion.gain
    }

    /// What those and its gain leave of it.
    pub fn reach(&self) -> f32 {
        self.gain() * self.path_gain()
    }

    pub fn nearness(&self) -> f32 {
        nearness(self.gain(), self.path_gain())
    }

    /// Where the game's gain is heading.
    pub fn gain(&self) -> f32 {
        self.next_fade.map_or(self.strip.target(Knob::Gain), |fade| fade.gain)
    }

    /// Its level, or before it has one, the most that it is likely to be.
    pub fn loudness(&self) -> f32 {
        if self.has_begun { self.level } else { self.reach() }
    }

    /// Why it is virtual, or is about to be.
    pub fn reason(&self) -> Option<Unheard> {
        match self {
            _ if self.path_gain() == 0.0 => Some(Unheard::TooFar),
            _ if self.gain() == 0.0 => Some(Unheard::NoGain),
            _ => self.crowding().map(|crowding| match crowding {
                Crowding::Limit => Unheard::Limit,
                Crowding::Cap => Unheard::Cap,
                Crowding::Budget => Unheard::Budget,
            }),
        }
    }

    pub fn crowding(&self) -> Option<Crowding> {
        self.is_crowded_out.then_some(self.crowded_by)
    }

    /// Takes its place away for a reason, or with none gives it one.
    pub fn crowd_out(&mut self, reason: Option<Crowding>) {
        if self.crowding() != reason {
            self.is_crowded_out = reason.is_some();
            self.crowded_by = reason.unwrap_or(self.crowded_by);
            self.wake_at = 0;
        }
    }
}
