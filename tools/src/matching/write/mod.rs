//! Writes what was found as a patch: a row of nodes for each layer, between the controls and the output.

mod sheet;
mod values;

use patchcue_graph::{Param, Patch, Policy, Scaled, Value, VoiceRules};
use patchcue_nodes::kinds::map::Curve;
use sheet::{Sheet, node};
use values::{amplitude, band, by, digits, item, mode, places, range, segments};

use super::contour::CLOSED;
use super::sine::Sine;
use super::sound::{Layer, Sound, Source};
use super::spectra::{RATE, mean, power_decibels, quantile};
use super::view::{POINTS, STEP, audibility, hertz_at};

pub const VARIATION: &str = "variation";
/// Each parameter's name, default, lowest and highest value.
pub const PARAMS: [(&str, f32, f32, f32); 4] = [
    ("size", 1.0, 0.5, 2.0),
    ("length", 1.0, 0.25, 4.0),
    ("brightness", 0.0, -1.0, 1.0),
    (VARIATION, 0.5, 0.0, 1.0),
];
/// The columns at which the frames of the controls, of the layers and of the output end.
const COLUMNS: [usize; 3] = [3, 8, 11];
/// A layer that moves by fewer decibels is written as steady.
const LEAST_MOTION: f32 = 0.7;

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
    let mut writer = Writer::new(sound);
    let mut heard = writer.modes();
    let mut layers = Vec::from_iter(sound.layers.iter().filter(|layer| layer.contour.open_share() > 0.0));
    layers.sort_by(|a, b| middle_hertz(a).total_cmp(&middle_hertz(b)));
    heard.extend(layers.into_iter().map(|layer| writer.layer(layer)));
    writer.output(heard)
}

fn number(value: f32) -> Value {
    Value::Number(value)
}

fn name(text: &str) -> Value {
    Value::Name(text.into())
}

/// Where most of a layer is heard.
fn middle_hertz(layer: &Layer) -> f32 {
    let weights = Vec::from_iter((0..POINTS).map(|point| layer.spectrum[point] * audibility(point)));
    hertz_at(
        weights.iter().enumerate().map(|(point, weight)| point as f32 * weight).sum::<f32>()
            / weights.iter().sum::<f32>(),
    )
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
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
        let mut varied = |id: &str, ends: [f32; 2]| {
            let ratio = Scaled {
                curve: Some(Curve::Exponential),
                ..Scaled::new("$variation", number(1.0), range(ends.map(|end| end * end)))
            };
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

    /// The modes, as low and high ones that die at once and as those that ring.
    fn modes(&mut self) -> Vec<Value> {
        let group = |sine: &Sine| {
            if sine.life * sine.turns > 12.0 && sine.life > 400.0 {
                2
            } else {
                usize::from(sine.hertz() > 500.0)
            }
        };
        let mut wires = Vec::new();
        for (index, id) in ["thump", "knock", "ring"].into_iter().enumerate() {
            let mut modes = Vec::from_iter(self.sound.modes.iter().filter(|sine| group(sine) == index));
            modes.sort_by(|a, b| a.turns.total_cmp(&b.turns));
            if !modes.is_empty() {
                let modes = Value::List(modes.into_iter().map(mode).collect());
                wires.push(node!(self.sheet, id, modes, modes: modes, size: self.size.clone(), stretch: self.length.clone(), variation: self.timbre.clone()));
                self.sheet.frame(&capitalised(id), COLUMNS[1]);
            }
        }
        wires
    }

    fn layer_name(&self, layer: &Layer) -> String {
        let is_brief = self.sound.texture.is_none()
            && mean(&layer.contour.values()) * (layer.contour.values().len() * STEP) as f32 <= 0.02 * RATE;
        let names = match layer.source {
            Source::Voice => ["voice"; 4],
            Source::Particles(_) => ["rubble", "rattle", "crunch", "crackle"],
            Source::Noise if is_brief => ["thud", "bump", "clack", "snap"],
            Source::Noise => ["rumble", "body", "rush", "hiss"],
        };
        self.sheet
            .free_name(names[[250.0, 1000.0, 3500.0].partition_point(|&edge| edge < middle_hertz(layer))])
    }

    fn layer(&mut self, layer: &Layer) -> Value {
        let id = self.layer_name(layer);
        let pitch = (layer.source == Source::Voice).then(|| self.pitch(&id));
        let mut levels = Vec::new();
        let mut decibels = layer.curve.decibels;
        let gain = if self.sound.texture.is_some() {
            decibels -= power_decibels(layer.motion.power());
            self.motion(&id, layer, &mut levels)
        } else {
            let (start, mut segments) = segments(&layer.contour, amplitude);
            if layer.contour.knots.last().is_some_and(|last| last.value > 1.2 * CLOSED) {
                segments.push(item("Line", [("to", number(0.0)), ("time", number(0.01))]));
            }
            node!(self.sheet, format!("{id}_shape"), envelope, start: start, segments: Value::List(segments), stretch: self.length.clone())
        };
        let source = match (layer.source, pitch) {
            (_, Some(pitch)) => {
                let voice = &self.sound.voice;
                node!(self.sheet, format!("{id}_source"), vocal, frequency: pitch, harmonics: number(voice.harmonics), jitter: number(voice.jitter), roughness: number(voice.roughness), breath: number(voice.breath), gain: gain)
            }
            (Source::Particles(stream), _) => {
                decibels -= power_decibels(stream.power());
                node!(self.sheet, format!("{id}_source"), particles, density: number(stream.density), decay: number(stream.decay), scatter: number(stream.scatter), gain: gain)
            }
            _ => node!(self.sheet, format!("{id}_source"), noise, gain: gain),
        };
        levels.insert(0, places(decibels.clamp(-110.0, 44.0), 1));
        if layer.source != Source::Voice {
            // A curve that is an octave lower passes half as much of the noise.
            levels.push(by("$size", number(-2.0), number(4.0)));
        }
        let mut bands = layer.curve.bands.clone();
        bands.sort_by(|a, b| a.frequency.total_cmp(&b.frequency));
        let bands = Value::List(bands.iter().map(|one| band(one, places(one.boost, 1))).collect());
        let wire = node!(self.sheet, id, equaliser, input: source, bands: bands, size: self.size.clone(), variation: self.timbre.clone(), level: Value::sum(levels));
        self.sheet.frame(&capitalised(&id), COLUMNS[1]);
        wire
    }

    /// The voice's pitch, which its layers share.
    fn pitch(&mut self, id: &str) -> Value {
        if self.sheet.patch.nodes.contains_key("pitch") {
            return Value::Text("pitch".into());
        }
        let contour = &self.sound.voice.pitch;
        let tune = if self.sound.texture.is_some() {
            let pitches = Vec::from_iter(contour.knots.iter().map(|knot| knot.value));
            let turns = pitches
                .windows(3)
                .filter(|three| (three[1] - three[0]) * (three[2] - three[1]) < 0.0)
                .count();
            let rate = (1.5 * (turns + 1) as f32 * RATE / (contour.values().len() * STEP) as f32).min(30.0);
            node!(self.sheet, format!("{id}_tune"), wander, rate: self.paced(rate), min: digits(quantile(&pitches, 0.1), 3), max: digits(quantile(&pitches, 0.9), 3))
        } else {
            let (start, segments) = segments(contour, |hertz| digits(hertz, 4));
            node!(self.sheet, format!("{id}_tune"), envelope, start: start, segments: Value::List(segments), stretch: self.length.clone())
        };
        node!(self.sheet, "pitch", math, op: name("Divide"), a: tune, b: self.size.clone())
    }

    /// Adds what moves a held layer to its `levels`, and returns its source's gain.
    fn motion(&mut self, id: &str, layer: &Layer, levels: &mut Vec<Value>) -> Value {
        let motion = &layer.motion;
        let ends = |decibels: f32| [-decibels, decibels].map(|end| places(end, 1));
        let [low, high] = ends(motion.swell_decibels.max(0.1));
        levels.push(by("swell", low, high));
        if motion.drift_decibels > LEAST_MOTION {
            let [low, high] = ends(motion.drift_decibels);
            levels.push(node!(self.sheet, format!("{id}_drift"), wander, rate: self.paced(motion.drift_rate), min: low, max: high));
        }
        let Some(pulse) = &motion.pulse else { return number(1.0) };
        let (start, segments) = segments(pulse, amplitude);
        node!(self.sheet, format!("{id}_shape"), envelope, start: start, segments: Value::List(segments), trigger: self.beat.clone(), stretch: self.length.clone())
    }

    fn output(mut self, heard: Vec<Value>) -> Patch {
        let mut output = Value::sum(heard);
        let leaning = |most: f32| by("$brightness", places(-most, 1), places(most, 1));
        let shelves = self
            .sound
            .tilt
            .iter()
            .flat_map(|tilt| &tilt.shelves)
            .map(|shelf| band(shelf, leaning(shelf.boost)));
        let makeup = leaning(self.sound.tilt.map_or(0.0, |tilt| tilt.makeup_decibels));
        let level = Value::List(vec![
            makeup,
            by("$variation", number(0.0), range(self.sound.spread.decibels.map(|end| 2.0 * end))),
        ]);
        output = node!(self.sheet, "tone", equaliser, input: output, bands: Value::List(shelves.collect()), size: self.size.clone(), level: level);
        if self.sound.texture.is_some() {
            let fade = |to: f32, time: f32| {
                Value::List(vec![item("Line", [("to", number(to)), ("time", number(time))])])
            };
            output = node!(self.sheet, "fade", envelope, input: output, segments: fade(1.0, 0.05), release: fade(0.0, 0.3));
            self.sheet.patch.voices =
                VoiceRules { limit: 8, policy: Policy::Virtual, ..VoiceRules::default() };
        }
        if self.sound.is_limited {
            output = node!(self.sheet, "ceiling", compressor, input: output, threshold: number(-0.1), ratio: number(1000.0), attack: number(0.0), release: number(0.01));
        }
        self.sheet.frame("Brightness and level", COLUMNS[2]);
        Patch { output, ..self.sheet.patch }
    }
}
