//! What a game does to a playing voice, turned into signals.

use patchcue_nodes::host::Wire;
use patchcue_nodes::{BLOCK, Block, Life, VectorSet};

use crate::Glide;
use crate::plan::{Header, param_bit};

/// Something that happens to a voice within a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// The frame of the voice's block that it lands on.
    pub frame: usize,
    /// What happens.
    pub action: Action,
}

/// What a game can do to a voice. An index that the plan does not have does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Moves a parameter. The value is clamped, and NaN is ignored.
    Set {
        /// Its index among the plan's parameters.
        param: usize,
        /// Where it goes.
        value: f32,
        /// How long it takes, in place of the parameter's `smooth`. A choice always jumps.
        seconds: Option<f32>,
    },
    /// Fires a trigger, unless the voice is released.
    Trigger {
        /// Its index among the plan's triggers.
        trigger: usize,
        /// Above 0, and held to 1.
        velocity: f32,
    },
    /// Lets go of the voice.
    Release,
}

impl super::Voice {
    /// Sets a parameter between blocks, to be reached in `seconds` of the blocks that follow.
    pub fn set(&mut self, param: usize, value: f32, seconds: f32) {
        self.controls.set(&self.plan.header, param, value, Some(seconds));
    }
}

pub(super) struct Controls {
    params: Vec<Glide>,
    is_released: bool,
    /// The parameters that have been set or have moved since this was last taken.
    changed: u64,
}

impl Controls {
    pub fn new(header: &Header) -> Self {
        Self { params: vec![Glide::default(); header.params.len()], is_released: false, changed: 0 }
    }

    pub fn reset(&mut self, header: &Header) {
        for (glide, param) in self.params.iter_mut().zip(header.params.values()) {
            *glide = Glide::new(param.default);
        }
        self.is_released = false;
    }

    pub fn adopt(&mut self, header: &Header, old: &Self, old_header: &Header) {
        self.is_released = old.is_released;
        for (glide, (name, param)) in self.params.iter_mut().zip(&header.params) {
            let Some((index, _, old_param)) = old_header.params.get_full(name) else { continue };
            let old_glide = old.params[index];
            if old_glide.target() == old_param.default && !old_glide.is_moving() {
                continue;
            }
            if let Some(choice) = old_param.choices.get(old_glide.target() as usize) {
                *glide = Glide::new(param.choice(choice).unwrap_or(param.default));
            } else if [old_glide.value(), old_glide.target()]
                .iter()
                .all(|&value| param.accept(value) == Some(value))
            {
                *glide = old_glide;
            } else {
                *glide = Glide::new(param.accept(old_glide.target()).unwrap_or(param.default));
            }
        }
    }

    pub fn params(&self) -> &[Glide] {
        &self.params
    }

    pub fn is_released(&self) -> bool {
        self.is_released
    }

    pub fn take_changed(&mut self) -> u64 {
        std::mem::take(&mut self.changed)
    }

    pub fn set(&mut self, header: &Header, index: usize, value: f32, seconds: Option<f32>) {
        let Some((_, param)) = header.params.get_index(index) else { return };
        let Some(value) = param.accept(value) else { return };
        // A game that sets the same value on every frame must not keep restarting the glide.
        if seconds.is_some() || value != self.params[index].target() {
            let glide = &mut self.params[index];
            match seconds {
                _ if !param.choices.is_empty() => glide.set(value, 0.0),
                Some(seconds) => glide.glide(value, seconds),
                None => glide.set(value, param.smooth),
            }
            self.changed |= param_bit(index);
        }
    }

    /// Writes the wires of the parameters and triggers. Returns the frame of the release.
    #[inline]
    pub fn render(
        &mut self,
        header: &Header,
        wires: &mut [Wire],
        dt: f64,
        events: &[Event],
    ) -> Option<usize> {
        for (index, wire) in wires[..self.params.len()].iter_mut().enumerate() {
            self.render_param(header, index, wire, dt, events);
        }
        let triggers = &mut wires[self.params.len()..header.input_wire()];
        for wire in triggers.iter_mut() {
            wire.set_steady(0.0);
            wire.limit_life(if self.is_released { Life::Finished } else { Life::Ending });
        }
        let mut released_from = self.is_released.then_some(0);
        for event in events {
            let frame = event.frame.min(BLOCK - 1);
            match event.action {
                Action::Release => released_from = released_from.or(Some(frame)),
                Action::Trigger { trigger, velocity } if released_from.is_none() && velocity > 0.0 => {
                    let Some(wire) = triggers.get_mut(trigger) else { continue };
                    if wire.block().is_none() {
                        *wire.moving() = Block::SILENT;
                    }
                    let fired = &mut wire.moving().frames_mut()[frame];
                    *fired = fired.max(velocity.min(1.0));
                    wire.limit_life(Life::Ending);
                }
                _ => {}
            }
        }
        self.is_released = released_from.is_some();
        released_from
    }

    #[inline]
    fn render_param(&mut self, header: &Header, index: usize, wire: &mut Wire, dt: f64, events: &[Event]) {
        let mut written = 0;
        let mut turns = VectorSet::NONE;
        for event in events {
            if let Action::Set { param, value, seconds } = event.action
                && param == index
            {
                let frame = event.frame.clamp(written, BLOCK - 1);
                if frame > written {
                    self.params[index].fill(&mut wire.moving().frames_mut()[written..frame], dt);
                    turns.add_frame(frame);
                    written = frame;
                }
                self.set(header, index, value, seconds);
            }
        }
        let glide = &mut self.params[index];
        if written > 0 || glide.is_moving() {
            self.changed |= param_bit(index);
            let is_one_line = written == 0 && glide.seconds_left() > dt * BLOCK as f64;
            glide.fill(&mut wire.moving().frames_mut()[written..], dt);
            if is_one_line {
                wire.set_curves(VectorSet::NONE);
            } else {
                wire.find_corners(turns);
            }
        } else {
            wire.set_steady(glide.target());
        }
    }
}
