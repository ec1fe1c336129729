/// The largest magnitude of an input that states no range.
pub const MAX_VALUE: f32 = 1e6;

/// One input or setting of a node kind. Declare a kind's fields with [`fields!`](crate::fields).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// Its name in a patch file.
    pub name: &'static str,
    /// What it does, for tooltips and the reference.
    pub doc: &'static str,
    /// Its place among the kind's fields.
    pub index: usize,
    /// What it holds.
    pub form: Form,
    /// The value of a number that is left out.
    pub default: f32,
    /// The lowest number: a lower constant is an error, a lower wired value is clamped.
    pub min: f32,
    /// The highest number.
    pub max: f32,
    /// The part of the range that a slider shows.
    pub slider: (f32, f32),
    /// How a slider travels.
    pub scale: Scale,
    /// What the number measures.
    pub unit: Unit,
    /// The part it plays in the node's sound.
    pub flow: Flow,
    /// One kernel takes both channels; see [`Setup::right`](crate::Setup::right). Stereo on any
    /// other input runs a copy of the node for each channel.
    pub takes_stereo: bool,
    /// It is read when something begins, such as a segment or a grain, and not followed after.
    pub read_once: bool,
    /// Only its peaks count, so a trigger here keeps its height at every sample rate.
    pub reads_peaks: bool,
}

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// A constant, wire, parameter, per-play range or sum.
    Signal,
    /// A list of signals.
    Signals,
    /// Trigger wires or game triggers. Left out, it fires once, as the voice starts.
    Trigger,
    /// A wire from a clip. It is required.
    Clip,
    /// A list of at least one wire from a clip.
    Clips,
    /// A wire from the `loop` of a `Feedback`. It is required.
    Loop,
    /// One of these bare names. The first is the default.
    Choice(&'static [&'static str]),
    /// A constant that cannot be wired.
    Number,
    /// A whole constant that cannot be wired.
    Count,
    /// A file, relative to the patch. It is required.
    Path,
    /// A list of records such as `Line(to: 1, time: 0.1)`.
    Items(&'static [ItemKind]),
    /// A map from the names of a subpatch's parameters and triggers to inputs.
    Params,
}

/// One sort of record in a list of [`Form::Items`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ItemKind {
    /// Its name in a patch file.
    pub name: &'static str,
    /// What it does.
    pub doc: &'static str,
    /// Its signals. A file gives all of them; their defaults are for a new record in the editor.
    pub fields: &'static [Field],
}

/// The part that an input plays in a node's sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// It steers the node.
    Control,
    /// It passes through the node or excites it. Bypassing a node leaves its first such input, and
    /// a release fades what would arrive here for ever, so that the node's tail rings out.
    Audio,
    /// It scales a source. It reads as zero while the voice is virtual, so the source can sleep.
    Level,
}

/// How a slider travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Equal steps add equal amounts.
    Linear,
    /// Equal steps multiply by equal ratios.
    Logarithmic,
}

/// What a number measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Unit {
    None,
    /// A linear factor on amplitude.
    Gain,
    Hertz,
    Seconds,
    Decibels,
    Semitones,
    Cents,
    /// Whole cycles.
    Turns,
    PerSecond,
    Millimetres,
    Metres,
}

impl Unit {
    /// What follows a number in this unit.
    pub const fn symbol(self) -> &'static str {
        match self {
            Self::None | Self::Gain => "",
            Self::Hertz => "Hz",
            Self::Seconds => "s",
            Self::Decibels => "dB",
            Self::Semitones => "st",
            Self::Cents => "ct",
            Self::Turns => "turns",
            Self::PerSecond => "/s",
            Self::Millimetres => "mm",
            Self::Metres => "m",
        }
    }
}

impl Field {
    /// A signal with no unit or range of its own.
    pub const fn signal(name: &'static str, default: f32) -> Self {
        Self {
            name,
            doc: "",
            index: 0,
            form: Form::Signal,
            default,
            min: -MAX_VALUE,
            max: MAX_VALUE,
            slider: (-1.0, 1.0),
            scale: Scale::Linear,
            unit: Unit::None,
            flow: Flow::Control,
            takes_stereo: false,
            read_once: false,
            reads_peaks: false,
        }
    }

    /// A field that holds no single number.
    pub const fn new(name: &'static str, form: Form) -> Self {
        Self::signal(name, 0.0).form(form)
    }

    /// The sound that a node works on.
    pub const fn audio(name: &'static str) -> Self {
        Self::signal(name, 0.0).flow(Flow::Audio)
    }

    /// A linear gain.
    pub const fn gain(name: &'static str, default: f32) -> Self {
        Self::signal(name, default).slider(0.0, 2.0).unit(Unit::Gain)
    }

    /// The `gain` of a source.
    pub const fn level() -> Self {
        Self::gain("gain", 1.0).flow(Flow::Level)
    }

    /// A frequency from 1 Hz to 24 kHz.
    pub const fn hertz(name: &'static str, default: f32) -> Self {
        Self::signal(name, default).range(1.0, 24_000.0).log_slider(20.0, 20_000.0).unit(Unit::Hertz)
    }

    /// A time of up to an hour.
    pub const fn seconds(name: &'static str, default: f32) -> Self {
        Self::signal(name, default).range(0.0, 3600.0).log_slider(0.001, 10.0).unit(Unit::Seconds)
    }

    /// The `stretch` of a node that has many times, which multiplies them all.
    pub const fn stretch() -> Self {
        Self::signal("stretch", 1.0).range(0.01, 100.0).log_slider(0.25, 4.0)
    }

    /// A change in level.
    pub const fn decibels(name: &'static str, default: f32) -> Self {
        Self::signal(name, default).range(-48.0, 48.0).slider(-24.0, 24.0).unit(Unit::Decibels)
    }

    /// A change in pitch.
    pub const fn semitones(name: &'static str, default: f32) -> Self {
        Self::decibels(name, default).unit(Unit::Semitones)
    }

    /// A part of a whole, from 0 to 1.
    pub const fn fraction(name: &'static str, default: f32) -> Self {
        Self::signal(name, default).range(0.0, 1.0)
    }

    /// A trigger, with a velocity above 0 and up to 1.
    pub const fn trigger(name: &'static str) -> Self {
        Self::fraction(name, 0.0).form(Form::Trigger)
    }

    /// A setting declared with [`choices!`](crate::choices).
    pub const fn choice<C: Choice>(name: &'static str) -> Self {
        Self::new(name, Form::Choice(C::NAMES))
    }

    /// Sets what it holds.
    pub const fn form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    /// Sets the range, all of which the slider shows.
    pub const fn range(self, min: f32, max: f32) -> Self {
        Self { min, max, slider: (min, max), ..self }
    }

    /// Sets a linear slider.
    pub const fn slider(self, low: f32, high: f32) -> Self {
        Self { slider: (low, high), scale: Scale::Linear, ..self }
    }

    /// Sets a logarithmic slider.
    pub const fn log_slider(self, low: f32, high: f32) -> Self {
        Self { slider: (low, high), scale: Scale::Logarithmic, ..self }
    }

    /// Sets the unit.
    pub const fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    /// Sets the part that it plays.
    pub const fn flow(self, flow: Flow) -> Self {
        Self { flow, ..self }
    }

    /// Makes one kernel take both channels.
    pub const fn stereo(self) -> Self {
        Self { takes_stereo: true, ..self }
    }

    /// Marks it as read when something begins.
    pub const fn once(self) -> Self {
        Self { read_once: true, ..self }
    }

    /// Marks it as read for its peaks.
    pub const fn peaks(self) -> Self {
        Self { reads_peaks: true, ..self }
    }

    /// Sets the description. A build without those has no sliders either.
    pub const fn doc(self, doc: &'static str) -> Self {
        if super::HAS_DOCS { Self { doc, ..self } } else { Self { slider: (0.0, 0.0), ..self } }
    }

    #[doc(hidden)]
    pub const fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }
}

/// An enum that a setting picks from. Declare one with [`choices!`](crate::choices).
pub trait Choice: Copy + 'static {
    /// The variants.
    const ALL: &'static [Self];
    /// Their names, in the same order.
    const NAMES: &'static [&'static str];
}

/// Declares a constant for each field of a kind, and `FIELDS`, the list of them. A field's doc
/// comment is its description.
#[macro_export]
macro_rules! fields {
    ($($(#[doc = $doc:literal])+ $name:ident = $field:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum FieldIndex { $($name),* }
        $(const $name: $crate::Field =
            $field.doc(concat!($($doc),+).trim_ascii()).at(FieldIndex::$name as usize);)*
        const FIELDS: &[$crate::Field] = &[$($name),*];
    };
}

/// Declares an enum for [`Field::choice`]. The first variant is the default.
#[macro_export]
macro_rules! choices {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($variant:ident),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs)]
        $vis enum $name { $($variant),+ }

        impl $crate::Choice for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            const NAMES: &'static [&'static str] = &[$(stringify!($variant)),+];
        }
    };
}
