//! Writes what was found as a patch: a row of nodes for each layer, between the controls and the output.

mod banks;
mod names;
mod sheet;
mod values;

use patchcue_graph::{Param, Patch, Policy, Scaled, Value, VoiceRules};
use patchcue_nodes::kinds::map::Curve;
use sheet::{Sheet, node};
use values::{amplitude, band, by, close, digits, item, places, range, segments};

use super::sound::{Layer, Sound, Source};
use super::spectra::{RATE, power_decibels, quantile};
use super::view::STEP;

pub const VARIATION: &str = "variation";
/// Each parameter's name, default, lowest and highest value.
pub const PARAMS: [(&str, f32, f32, f32); 4] = [
    ("size", 1.0, 0.5, 2.0),
    ("length", 1.0, 0.4, 2.5),
    ("brightness", 0.0, -1.0, 1.0),
    (VARIATION, 0.5, 0.0, 1.0),
];
/// The columns at which the frames of the controls, of the layers and of the output end.
const COLUMNS: [usize; 3] = [4, 9, 12];
/// A layer that moves by fewer decibels is written as steady.
const LEAST_MOTION: f32 = 0.7;
/// The most of a level that goes in one node. It leaves room for what `size` adds.
const MOST_DECIBELS: f32 = 44.0;

struct Writer<'a> {
    sound: &'a Sound,
    sheet: Sheet,
    size: Value,
    length: Value,
    /// The `variation` of the modes and of the equalisers.
    timbre: Value,
    /// The beat of a held sound.
    beat: Value,
}

pub fn patch(sound: &Sound) -> Patch {
    patch_and_shapes(sound).0
}

/// The patch, and for each layer the id of its envelope.
pub fn patch_and_shapes(sound: &Sound) -> (Patch, Vec<String>) {
    let mut writer = Writer::new(sound);
    let mut heard = writer.modes();
    let mut order =
        Vec::from_iter(sound.layers.iter().enumerate().filter(|(_, layer)| layer.contour.open_share() > 0.0));
    let rank = |layer: &Layer| {
        if layer.source == Source::Voice { -1.0 / layer.middle_hertz() } else { layer.middle_hertz() }
    };
    order.sort_by(|a, b| rank(a.1).total_cmp(&rank(b.1)));
    let mut shapes = vec![String::new(); sound.layers.len()];
    for (index, layer) in order {
        let id = writer.layer(layer);
        shapes[index] = format!("{id}_shape");
        heard.push(Value::Text(id));
    }
    (writer.output(heard), shapes)
}

fn number(value: f32) -> Value {
    Value::Number(value)
}

fn name(text: &str) -> Value {
    Value::Name(text.into())
}

impl<'a> Writer<'a> {
    /// Begins with the controls.
    fn new(sound: &'a Sound) -> Self {
        let mut sheet = Sheet::default();
        let param = |(name, default, min, max): (&str, _, _, _)| {
            (name.into(), Param { default, min, max, smooth: 0.1, ..Param::default() })
        };
        sheet.patch.params = PARAMS.into_iter().map(param).collect();
        // The default `variation` is half way to these ends.
        let chance = sound.spread.is_linked.then(|| node!(sheet, "chance", random));
        let mut varied = |id: &str, ends: [f32; 2]| {
            let ends = ends.map(|end| end * end);
            let drawn = if chance.is_some() {
                by("chance", digits(ends[0], 3), digits(ends[1], 3))
            } else {
                range(ends)
            };
            let ratio =
                Scaled { curve: Some(Curve::Exponential), ..Scaled::new("$variation", number(1.0), drawn) };
            node!(sheet, id, math, op: name("Multiply"), a: Value::Text(format!("${id}")), b: ratio.into())
        };
        let size = varied("size", sound.spread.size);
        let length = varied("length", sound.spread.length);
        sheet.frame("Size and length of this play", COLUMNS[0]);
        let timbre = by("$variation", number(0.0), digits(2.0 * sound.spread.timbre, 2));
        let mut writer = Self { sound, sheet, size, length, timbre, beat: Value::default() };
        writer.movers();
        writer
    }

    /// A rate that `length` slows.
    fn paced(&self, rate: f32) -> Value {
        let ends = Scaled::new("pace", number(0.0), digits(8.0 * rate, 3));
        Scaled { over: Some([0.0, 8.0]), ..ends }.into()
    }

    /// What moves the layers of a held sound together.
    fn movers(&mut self) {
        let Some(texture) = &self.sound.texture else { return };
        node!(self.sheet, "pace", math, op: name("Divide"), a: number(1.0), b: self.length.clone());
        node!(self.sheet, "swell", wander, rate: self.paced(texture.swell_rate), min: number(0.0));
        if let Some(beat) = texture.beat {
            self.beat =
                node!(self.sheet, "beat", clock, rate: self.paced(beat.rate), jitter: places(beat.jitter, 2));
        }
        self.sheet.frame("What moves the layers together", COLUMNS[0]);
    }

    /// Writes a layer's row, and returns the id of its last node.
    fn layer(&mut self, layer: &Layer) -> String {
        let (id, words) = names::describe(layer, self.sound.texture.is_some());
        let id = self.sheet.free_name(id);
        let mut decibels = layer.curve.decibels - power_decibels(layer.motion.power());
        // The layers of a voice share its source. Any other sleeps while its envelope is closed.
        let shaped = if layer.source == Source::Voice { self.voice() } else { number(1.0) };
        let mut levels = self.motion(&id, layer);
        let shaped = self.shape(&id, layer, shaped);
        let mut source = match layer.source {
            Source::Voice => shaped,
            Source::Noise => node!(self.sheet, format!("{id}_source"), noise, gain: shaped),
            Source::Particles(stream) => {
                decibels -= power_decibels(stream.power());
                let [density, decay, scatter] = [stream.density, stream.decay, stream.scatter].map(number);
                node!(self.sheet, format!("{id}_source"), particles, density: density, decay: decay,
                    scatter: scatter, gain: shaped)
            }
        };
        if decibels > MOST_DECIBELS {
            // A curve of deep cuts needs more than an equaliser can make up.
            let rest = places((decibels - MOST_DECIBELS).min(MOST_DECIBELS), 1);
            source = node!(self.sheet, format!("{id}_makeup"), decibels, input: source, level: rest);
        }
        levels.insert(0, places(decibels.clamp(-110.0, MOST_DECIBELS), 1));
        if layer.source != Source::Voice {
            // A lower curve passes less of the noise. These ends make 0 dB at a size of 1.
            let third = (layer.curve.decibels_at_size(0.5) - layer.curve.decibels_at_size(2.0)) / 3.0;
            let third = (third * 10.0).round() / 10.0;
            levels.push(by("$size", places(-third, 1), places(2.0 * third, 1)));
        }
        let mut bands = layer.curve.bands.clone();
        bands.sort_by(|a, b| a.frequency.total_cmp(&b.frequency));
        let bands = Value::List(bands.iter().map(|one| band(one, places(one.boost, 1))).collect());
        node!(self.sheet, id, equaliser, input: source, bands: bands, size: self.size.clone(),
            variation: self.timbre.clone(), level: Value::sum(levels));
        self.sheet.frame(&format!("{}{}: {words}", id[..1].to_uppercase(), &id[1..]), COLUMNS[1]);
        id
    }

    /// `input` through a layer's envelope, if it has one.
    fn shape(&mut self, id: &str, layer: &Layer, input: Value) -> Value {
        let id = format!("{id}_shape");
        let stretch = self.length.clone();
        if self.sound.texture.is_some() {
            let Some(pulse) = &layer.motion.pulse else { return input };
            let (start, segments) = segments(pulse, amplitude);
            return node!(self.sheet, id, envelope, input: input, start: start,
                segments: Value::List(segments), trigger: self.beat.clone(), stretch: stretch);
        }
        let (start, mut segments) = segments(&layer.contour, amplitude);
        close(&mut segments);
        node!(self.sheet, id, envelope, input: input, start: start, segments: Value::List(segments),
            stretch: stretch)
    }

    /// The source of the voice, which is written when it is first needed.
    fn voice(&mut self) -> Value {
        if self.sheet.patch.nodes.contains_key("voice") {
            return Value::Text("voice".into());
        }
        let contour = &self.sound.voice.pitch;
        let tune = if self.sound.texture.is_some() {
            let pitches = Vec::from_iter(contour.knots.iter().map(|knot| knot.value));
            let turns = pitches
                .windows(3)
                .filter(|three| (three[1] - three[0]) * (three[2] - three[1]) < 0.0)
                .count();
            let rate = (1.5 * (turns + 1) as f32 * RATE / (contour.values().len() * STEP) as f32).min(30.0);
            node!(self.sheet, "tune", wander, rate: self.paced(rate),
                min: digits(quantile(&pitches, 0.1), 3), max: digits(quantile(&pitches, 0.9), 3))
        } else {
            let (start, segments) = segments(contour, |hertz| digits(hertz, 4));
            node!(self.sheet, "tune", envelope, start: start, segments: Value::List(segments),
                stretch: self.length.clone())
        };
        let pitch = node!(self.sheet, "pitch", math, op: name("Divide"), a: tune, b: self.size.clone());
        let voice = &self.sound.voice;
        let gain = if voice.gate.knots.is_empty() {
            number(1.0)
        } else {
            let (start, segments) = segments(&voice.gate, amplitude);
            node!(self.sheet, "phrases", envelope, start: start, segments: Value::List(segments),
                stretch: self.length.clone())
        };
        let [harmonics, jitter, roughness, breath] =
            [voice.harmonics, voice.jitter, voice.roughness, voice.breath].map(number);
        let wire = node!(self.sheet, "voice", vocal, frequency: pitch, harmonics: harmonics,
            jitter: jitter, roughness: roughness, breath: breath, gain: gain);
        self.sheet.frame("Voice: its tune, its phrases and how rough it is", COLUMNS[0]);
        wire
    }

    /// What moves the level of a layer that is held.
    fn motion(&mut self, id: &str, layer: &Layer) -> Vec<Value> {
        if self.sound.texture.is_none() {
            return Vec::new();
        }
        let motion = &layer.motion;
        let ends = |decibels: f32| [-decibels, decibels].map(|end| places(end, 1));
        let [low, high] = ends(motion.swell_decibels.max(0.1));
        let mut levels = vec![by("swell", low, high)];
        if motion.drift_decibels > LEAST_MOTION {
            let [low, high] = ends(motion.drift_decibels);
            levels.push(node!(self.sheet, format!("{id}_drift"), wander,
                rate: self.paced(motion.drift_rate), min: low, max: high));
        }
        levels
    }

    fn output(mut self, heard: Vec<Value>) -> Patch {
        let mut output = Value::sum(heard);
        let leaning = |most: f32| by("$brightness", places(-most, 1), places(most, 1));
        let shelves = self
            .sound
            .tone
            .iter()
            .flat_map(|tone| &tone.shelves)
            .map(|shelf| band(shelf, leaning(shelf.boost)));
        let cuts = self
            .sound
            .tone
            .iter()
            .flat_map(|tone| [tone.low_cut, tone.high_cut])
            .map(|cut| band(&cut, number(0.0)));
        let makeup = leaning(self.sound.tone.map_or(0.0, |tone| tone.makeup_decibels));
        let level = Value::List(vec![
            makeup,
            by("$variation", number(0.0), range(self.sound.spread.decibels.map(|end| 2.0 * end))),
        ]);
        output = node!(self.sheet, "tone", equaliser, input: output,
            bands: Value::List(cuts.chain(shelves).collect()), size: self.size.clone(),
            level: level);
        if self.sound.texture.is_some() {
            let fade = |to: f32, time: f32| {
                Value::List(vec![item("Line", [("to", number(to)), ("time", number(time))])])
            };
            output = node!(self.sheet, "fade", envelope, input: output, segments: fade(1.0, 0.05),
                release: fade(0.0, 0.3));
            self.sheet.patch.voices =
                VoiceRules { limit: 8, policy: Policy::Virtual, ..VoiceRules::default() };
        }
        if self.sound.is_limited {
            output = node!(self.sheet, "ceiling", compressor, input: output, threshold: number(-0.1),
                ratio: number(1000.0), attack: number(0.0), release: number(0.01));
        }
        self.sheet.frame("Brightness and level", COLUMNS[2]);
        Patch { output, ..self.sheet.patch }
    }
}
