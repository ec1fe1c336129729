use super::{Bounds, Choice, Clips, Field, Flow, MAX_VALUE, Port, Unit};

/// The most that a play's pitch and Doppler shift together speed a voice up, or slow it down.
pub const MAX_PITCH_RATIO: f32 = 4.0;

/// The sample rate whose levels every other rate matches. There white noise is uniform between -1 and 1,
/// and a trigger that is heard lasts one frame.
pub const REFERENCE_RATE: f32 = 48_000.0;

/// What the compiler knows of one node, for [`Kernel::new`](crate::Kernel::new).
#[derive(Clone, Debug)]
pub struct Setup {
    /// Frames a second at normal pitch.
    pub rate: f32,
    /// The fields of its kind.
    pub fields: &'static [Field],
    /// What each field holds beyond its own port, by field index.
    pub settings: Vec<Setting>,
    /// The bounds of each port's source, by port index.
    pub port_bounds: Vec<Bounds>,
    /// The ports of the triggers that were left out.
    pub starts: Vec<usize>,
}

/// What a field holds beyond its own port.
#[derive(Clone, Debug)]
pub enum Setting {
    /// Nothing: a mono signal or a trigger.
    None,
    /// The right channel of a stereo signal.
    Right(Port),
    /// The left and right channel of each signal in a list; of a mono signal, the same port twice.
    Signals(Vec<[Port; 2]>),
    /// A number, a count, or the index of a choice.
    Number(f32),
    /// A list of records.
    Items(Vec<Item>),
    /// One clip or a list of them.
    Clips(Clips),
}

/// One record in a list of [`Form::Items`](crate::Form::Items).
#[derive(Clone, Debug)]
pub struct Item {
    /// The index of its [`ItemKind`](crate::ItemKind).
    pub kind: usize,
    /// A port for each field of that kind.
    pub ports: Vec<Port>,
}

// Every kind calls these, and only at load, so the larger ones are not copied into each.
impl Setup {
    /// Whether a trigger was left out, and so fires only as the voice starts.
    pub fn fires_once(&self, trigger: Field) -> bool {
        self.starts.contains(&trigger.index)
    }

    /// The most frames that `seconds` can last, which is at the lowest pitch.
    pub fn most_frames(&self, seconds: f32) -> usize {
        (seconds * self.rate * MAX_PITCH_RATIO).ceil() as usize
    }

    /// The values that an input can take.
    #[inline(never)]
    pub fn bounds(&self, port: impl Into<Port>) -> Bounds {
        let port = port.into();
        self.port_bounds[port.index].clamp(port.min.max(-MAX_VALUE), port.max.min(MAX_VALUE))
    }

    /// The highest gain to expect of a field that is a gain or a level in decibels. Of others, 1.
    #[inline(never)]
    pub fn most_gain(&self, field: Field) -> f32 {
        let bounds = self.bounds(field);
        match field.unit {
            Unit::Gain => bounds.usual_peak(),
            Unit::Decibels => libm::powf(10.0, bounds.max.min(bounds.usual_peak()) / 20.0),
            _ => 1.0,
        }
    }

    /// The default of [`Kernel::gain`](crate::Kernel::gain): an audio input or a level may be raised by
    /// each other field that is a gain or in decibels, and a control is not heard.
    #[inline(never)]
    pub fn assumed_gain(&self, field: Field) -> f32 {
        if field.flow == Flow::Control {
            return 0.0;
        }
        let others = self.fields.iter().filter(|other| other.index != field.index);
        others.map(|&other| self.most_gain(other).max(1.0)).product()
    }

    /// Every port of a field: its own, its right channel's and those of its list.
    pub(crate) fn ports(&self, field: Field) -> impl Iterator<Item = Port> {
        let listed = self.signals(field).as_flattened().iter();
        let of_items = self.items(field).iter().flat_map(|item| &item.ports);
        [field.into()].into_iter().chain(self.right(field)).chain(listed.chain(of_items).copied())
    }

    /// The right channel of a field that [takes stereo](Field::stereo), if it is fed stereo. The
    /// field's own port is the left channel.
    pub fn right(&self, field: Field) -> Option<Port> {
        match self.settings[field.index] {
            Setting::Right(port) => Some(port),
            _ => None,
        }
    }

    /// The left and right channel of a field that takes stereo; of a mono signal, the same port twice.
    pub fn sides(&self, field: Field) -> [Port; 2] {
        [field.into(), self.right(field).unwrap_or(field.into())]
    }

    /// The value of a number or a count.
    pub fn number(&self, field: Field) -> f32 {
        match self.settings[field.index] {
            Setting::Number(number) => number,
            _ => field.default,
        }
    }

    /// The value of a choice.
    pub fn choice<C: Choice>(&self, field: Field) -> C {
        C::ALL[self.number(field) as usize]
    }

    /// The ports of a list of signals. Unless the field takes stereo, only the left ones matter.
    pub fn signals(&self, field: Field) -> &[[Port; 2]] {
        match &self.settings[field.index] {
            Setting::Signals(ports) => ports,
            _ => &[],
        }
    }

    /// The values that any signal in a list can take.
    #[inline(never)]
    pub fn list_bounds(&self, field: Field) -> Bounds {
        let each = self.signals(field).as_flattened().iter().map(|&port| self.bounds(port));
        each.reduce(Bounds::union).unwrap_or(Bounds::ZERO)
    }

    /// The records of a list.
    pub fn items(&self, field: Field) -> &[Item] {
        match &self.settings[field.index] {
            Setting::Items(items) => items,
            _ => &[],
        }
    }

    /// The clips of a field that takes one or a list.
    #[inline(never)]
    pub fn clips(&self, field: Field) -> Clips {
        match &self.settings[field.index] {
            Setting::Clips(clips) => clips.clone(),
            _ => Clips::default(),
        }
    }
}
