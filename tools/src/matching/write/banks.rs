//! The rows of the modes.

use patchcue_graph::Value;
use patchcue_nodes::SILENCE;
use patchcue_nodes::kinds::modes::{MAX_MODES, NEPERS_IN_ATTACK};

use super::sheet::node;
use super::values::{digits, item, mode, places};
use super::{COLUMNS, Writer, number};
use crate::matching::sine::Sine;
use crate::matching::spectra::RATE;

const STRIKE_SAMPLES: f64 = 512.0;

impl Writer<'_> {
    /// The modes, as those that die at once and those that ring.
    pub(super) fn modes(&mut self) -> Vec<Value> {
        let mut modes = self.sound.modes.clone();
        modes.sort_by(|a, b| a.ringing().total_cmp(&b.ringing()));
        let split = modes.partition_point(|sine| !sine.rings());
        let (knock, ring) =
            modes.split_at_mut(split.min(MAX_MODES).max(self.sound.modes.len().saturating_sub(MAX_MODES)));
        let groups =
            [("knock", "Knock: modes that die at once", knock), ("ring", "Ring: modes that last", ring)];
        let mut wires = Vec::new();
        for (id, title, modes) in groups.into_iter().filter(|(_, _, modes)| !modes.is_empty()) {
            wires.push(self.bank(id, modes));
            self.sheet.frame(title, COLUMNS[1]);
        }
        wires
    }

    /// A node for some modes, and an envelope if they would ring on long after the recording has ended.
    fn bank(&mut self, id: &str, modes: &mut [Sine]) -> Value {
        // By strike, and then by pitch. Neighbours in the list then sound together, which is cheaper to render.
        modes.sort_by_key(|sine| ((sine.start / STRIKE_SAMPLES) as usize, sine.hertz() as usize));
        let list = Value::List(modes.iter().map(mode).collect());
        let attack = places(NEPERS_IN_ATTACK * modes[0].swell as f32 / RATE, 4);
        let wire = node!(self.sheet, id, modes, modes: list, size: self.size.clone(),
            stretch: self.length.clone(), attack: attack, variation: self.timbre.clone());
        let fade = 0.03 + 0.05 * self.sound.seconds;
        let falls_silent =
            |sine: &Sine| sine.start + sine.life * (sine.amplitude / f64::from(0.3 * SILENCE)).ln();
        if modes.iter().all(|sine| falls_silent(sine) as f32 / RATE < self.sound.seconds + 2.0 * fade) {
            return wire;
        }
        let segments = vec![
            item("Hold", [("time", digits(self.sound.seconds, 3))]),
            item("Exp", [("to", number(0.0)), ("time", digits(fade, 2))]),
        ];
        node!(self.sheet, format!("{id}_end"), envelope, input: wire, start: number(1.0),
            segments: Value::List(segments), stretch: self.length.clone())
    }
}
