//! A value over time, as a few envelope segments.

use patchcue::graph::Value;

use super::RATE;
use super::graph::{Graph, Input, node};

/// A fit stops here, however far off it still is.
const MAX_CORNERS: usize = 16;

#[derive(Clone)]
pub struct Contour {
    /// The seconds and value of each corner.
    corners: Vec<(f64, f64)>,
    /// The name of the segment that joins them.
    joint: &'static str,
}

impl Contour {
    /// Straight lines through these seconds and values.
    pub fn through(corners: impl Into<Vec<(f64, f64)>>) -> Self {
        Self { corners: corners.into(), joint: "Line" }
    }

    /// Straight lines that stay within `tolerance` of one value a frame.
    pub fn linear(frames: &[f64], tolerance: impl Fn(f64) -> f64) -> Self {
        Self::through(
            corners(frames, tolerance).iter().map(|&at| (at as f64 / RATE, frames[at])).collect::<Vec<_>>(),
        )
    }

    /// Moves by constant ratios that stay within a part of one positive value a frame.
    pub fn exponential(frames: impl IntoIterator<Item = f64>, part: f64) -> Self {
        let logarithms: Vec<_> = frames.into_iter().map(f64::ln).collect();
        let corners = Self::linear(&logarithms, |_| part).corners;
        Self { corners: corners.iter().map(|&(time, log)| (time, log.exp())).collect(), joint: "Exp" }
    }

    /// The largest magnitude.
    pub fn peak(&self) -> f64 {
        self.corners.iter().fold(0.0, |peak, corner| corner.1.abs().max(peak))
    }

    /// A constant if it never moves; otherwise an envelope, which `restart` triggers if there is one.
    pub fn source(&self, graph: &mut Graph, id: &str, restart: Option<&Value>) -> Value {
        let (start, mut segments) = self.segments();
        match restart {
            _ if segments.is_empty() => start,
            None => node!(graph, id, envelope, start: start, segments: Value::List(segments)),
            Some(restart) => {
                // A retriggered envelope would glide to its `start`.
                segments.insert(0, segment("Step", [("to", start)]));
                node!(graph, id, envelope, segments: Value::List(segments), trigger: restart.clone())
            }
        }
    }

    /// An envelope that multiplies `input`.
    pub fn scale(&self, graph: &mut Graph, id: &str, input: Value) -> Value {
        let (start, segments) = self.segments();
        node!(graph, id, envelope, input: input, start: start, segments: Value::List(segments))
    }

    fn segments(&self) -> (Value, Vec<Value>) {
        let first = self.corners.iter().rposition(|corner| corner.0 <= 0.0).unwrap_or(0);
        let corners = &self.corners[first..];
        let mut segments = Vec::new();
        let mut held = 0.0;
        for pair in corners.windows(2) {
            let seconds = pair[1].0 - pair[0].0;
            let to = pair[1].1.value();
            if to == pair[0].1.value() {
                held += seconds;
                continue;
            }
            if held > 0.0 {
                segments.push(segment("Hold", [("time", std::mem::take(&mut held).value())]));
            }
            segments.push(match seconds * RATE < 1.5 {
                true => segment("Step", [("to", to)]),
                false => segment(self.joint, [("to", to), ("time", seconds.value())]),
            });
        }
        (corners.first().map_or(0.0, |corner| corner.1).value(), segments)
    }
}

fn segment<const N: usize>(kind: &str, fields: [(&str, Value); N]) -> Value {
    Value::Item {
        kind: kind.into(),
        fields: fields.into_iter().map(|(name, value)| (name.into(), value)).collect(),
    }
}

/// The frames to join with lines: the one that is furthest off becomes a corner, until all are near.
fn corners(frames: &[f64], tolerance: impl Fn(f64) -> f64) -> Vec<usize> {
    let Some(last) = frames.len().checked_sub(1) else { return Vec::new() };
    let miss = |from: usize, to: usize, at: usize| {
        (frames[from] + (frames[to] - frames[from]) * (at - from) as f64 / (to - from) as f64 - frames[at])
            .abs()
    };
    let mut corners = vec![0, last];
    while corners.len() < MAX_CORNERS {
        let splits = corners.windows(2).enumerate().filter_map(|(index, ends)| {
            let misses = (ends[0] + 1..ends[1]).map(|at| (miss(ends[0], ends[1], at), at));
            let is_off = misses.clone().any(|(miss, at)| miss > tolerance(frames[at]));
            misses.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| is_off).map(|(miss, at)| (miss, at, index))
        });
        let Some((_, at, index)) = splits.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        corners.insert(index + 1, at);
    }
    corners
}
