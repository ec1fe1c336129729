//! A power or a pitch over time, which moves by constant ratios as an envelope's `Exp` segments do.

use super::pull::Pull;

/// The power that an envelope takes for zero.
pub const CLOSED: f32 = patchcue_nodes::SILENCE * patchcue_nodes::SILENCE;

#[derive(Clone, Copy, Debug)]
pub struct Knot {
    pub step: usize,
    pub value: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Contour {
    /// In order of time.
    pub knots: Vec<Knot>,
}

/// The most decibels by which a power may rise and fall in a step.
#[derive(Clone, Copy)]
pub struct Slopes {
    pub rise: f32,
    pub fall: f32,
}

/// The steps from one knot up to the next, each with its value.
fn between(from: Knot, to: Knot) -> impl Iterator<Item = (usize, f32)> {
    let steps = to.step - from.step;
    let ratio = if steps > 1 { f64::from(to.value / from.value).powf(1.0 / steps as f64) } else { 1.0 };
    (from.step..to.step).zip(
        std::iter::successors(Some(f64::from(from.value)), move |value| Some(value * ratio))
            .map(|value| value as f32),
    )
}

/// What the steps along some knots cost, but for the last.
fn cost(pull: &Pull, knots: &[Knot]) -> f32 {
    let steps = knots.windows(2).flat_map(|pair| between(pair[0], pair[1]));
    steps.map(|(step, value)| pull.cost(step, value)).sum()
}

impl Contour {
    /// One that has a knot on every step.
    pub fn through(values: impl IntoIterator<Item = f32>) -> Self {
        let knot = |(step, value): (usize, f32)| Knot { step, value: value.max(CLOSED) };
        Self { knots: values.into_iter().enumerate().map(knot).collect() }
    }

    pub fn flat(value: f32, steps: usize) -> Self {
        Self { knots: [0, steps - 1].map(|step| Knot { step, value: value.max(2.0 * CLOSED) }).to_vec() }
    }

    /// Its value on each step, from the first knot to the last.
    pub fn values(&self) -> Vec<f32> {
        let steps = self.knots.windows(2).flat_map(|pair| between(pair[0], pair[1]));
        steps.map(|(_, value)| value).chain(self.knots.last().map(|knot| knot.value)).collect()
    }

    /// Scales it so that its highest knot is 1, and returns what that was.
    pub fn normalise(&mut self) -> f32 {
        let top = self.knots.iter().fold(CLOSED, |top, knot| top.max(knot.value));
        for knot in self.knots.iter_mut().filter(|knot| knot.value > CLOSED) {
            knot.value = (knot.value / top).max(CLOSED);
        }
        top
    }

    /// Multiplies each knot by the ratio of what is wanted to what is heard, over the steps that it moves.
    pub fn follow(&mut self, pull: &Pull) {
        let mut sums = vec![[1e-30_f32; 2]; self.knots.len()];
        let mut add = |index: usize, step: usize, weight: f32| {
            sums[index][0] += weight * pull.wanted[step];
            sums[index][1] += weight * pull.heard[step];
        };
        for (index, pair) in self.knots.windows(2).enumerate() {
            for (step, value) in between(pair[0], pair[1]) {
                let part = (step - pair[0].step) as f32 / (pair[1].step - pair[0].step) as f32;
                add(index, step, value * (1.0 - part));
                add(index + 1, step, value * part);
            }
        }
        if let Some(last) = self.knots.last() {
            add(self.knots.len() - 1, last.step, last.value);
        }
        for (knot, [wanted, heard]) in self.knots.iter_mut().zip(sums) {
            if knot.value > CLOSED {
                knot.value = (knot.value * (wanted / heard).clamp(0.1, 10.0)).max(CLOSED);
            }
        }
    }

    /// Raises the knots that make it too steep.
    pub fn limit(&mut self, slopes: Slopes) {
        let count = self.knots.len();
        let mut lift = |index: usize, by: usize, decibels: f32| {
            let [knot, other] = [self.knots[index], self.knots[by]];
            let octaves = decibels * knot.step.abs_diff(other.step) as f32 / 3.0;
            if other.value > knot.value && octaves < 40.0 {
                self.knots[index].value = knot.value.max(other.value * (-octaves).exp2());
            }
        };

        (1..count).for_each(|index| lift(index, index - 1, slopes.fall));
        (1..count).rev().for_each(|index| lift(index - 1, index, slopes.rise));
    }

    /// As [`limit`](Self::limit), but it first makes room for each steep part, so that little is raised.
    pub fn soften(&mut self, slopes: Slopes) {
        let mut dense = Self::through(self.values());
        dense.limit(slopes);
        *self = dense.outline(0.2, self.knots.len());
        self.limit(slopes);
    }

    /// What it would cost to do without each knot. The ends must stay.
    pub fn worths(&self, pull: &Pull) -> Vec<f32> {
        let inner = self.knots.windows(3).map(|three| cost(pull, &[three[0], three[2]]) - cost(pull, three));
        [f32::INFINITY].into_iter().chain(inner).chain([f32::INFINITY]).collect()
    }

    /// Removes knots that are worth no more than `limit`, but never two neighbours.
    pub fn prune(&mut self, worths: &[f32], limit: f32) {
        let mut order = Vec::from_iter((0..self.knots.len()).filter(|&index| worths[index] <= limit));
        order.sort_by(|&a, &b| worths[a].total_cmp(&worths[b]));
        let mut is_removed = vec![false; self.knots.len()];
        for index in order {
            is_removed[index] = !is_removed[index - 1] && !is_removed[index + 1];
        }
        let mut is_removed = is_removed.into_iter();
        self.knots.retain(|_| is_removed.next() != Some(true));
    }

    /// Adds a knot between each two where that saves more than `least`.
    pub fn grow(&mut self, pull: &Pull, least: f32) {
        let mut grown = Vec::from_iter(self.knots.first().copied());
        for pair in self.knots.windows(2) {
            let span = pair[1].step - pair[0].step;
            let offsets = [span.div_ceil(8), span / 3, span * 2 / 3, span - span.div_ceil(8)];
            let places = between(pair[0], pair[1])
                .filter(|(step, _)| *step > pair[0].step && offsets.contains(&(step - pair[0].step)));
            let knots = places.flat_map(|(step, value)| {
                [0.003, 0.1, 0.4, 2.5, 10.0, 300.0]
                    .map(|ratio| Knot { step, value: (value * ratio).max(CLOSED) })
            });
            let best = knots
                .map(|knot| (cost(pull, &[pair[0], knot, pair[1]]), knot))
                .min_by(|a, b| a.0.total_cmp(&b.0));
            grown.extend(best.filter(|best| best.0 < cost(pull, pair) - least).map(|best| best.1));
            grown.push(pair[1]);
        }
        self.knots = grown;
    }

    /// Moves each knot a little earlier or later, where that fits better.
    pub fn nudge(&mut self, pull: &Pull) {
        for index in 1..self.knots.len().saturating_sub(1) {
            let [before, knot, after] = [self.knots[index - 1], self.knots[index], self.knots[index + 1]];
            let earlier = knot.step - (knot.step - before.step).div_ceil(5);
            let later = knot.step + (after.step - knot.step).div_ceil(5);
            let places = [knot.step, earlier, later]
                .into_iter()
                .filter(|&step| before.step < step && step < after.step);
            let costed = places.map(|step| (cost(pull, &[before, Knot { step, ..knot }, after]), step));
            self.knots[index].step =
                costed.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(knot.step, |best| best.1);
        }
    }

    /// Closes each knot where that costs less than `limit`, so that a layer which is not heard can sleep.
    pub fn close(&mut self, pull: &Pull, limit: f32) {
        for index in 0..self.knots.len() {
            let around = index.saturating_sub(1)..self.knots.len().min(index + 2);
            let open = cost(pull, &self.knots[around.clone()]);
            let value = std::mem::replace(&mut self.knots[index].value, CLOSED);
            if value > 0.01 || cost(pull, &self.knots[around]) - open > limit {
                self.knots[index].value = value;
            }
        }
    }

    /// The part of its steps on which it is not closed.
    pub fn open_share(&self) -> f32 {
        let open = self.knots.windows(2).filter(|pair| pair[0].value.max(pair[1].value) > CLOSED);
        open.map(|pair| pair[1].step - pair[0].step).sum::<usize>() as f32
            / self.knots.last().map_or(1, |last| last.step.max(1)) as f32
    }

    /// At most `most` of its knots, which pass within `tolerance` nepers of the others if they can (Douglas and Peucker).
    pub fn outline(&self, tolerance: f32, most: usize) -> Self {
        if self.knots.len() < 3 {
            return self.clone();
        }
        let mut kept = vec![0, self.knots.len() - 1];
        while kept.len() < most {
            let errors = kept.windows(2).flat_map(|pair| {
                let [from, to] = [self.knots[pair[0]], self.knots[pair[1]]];
                let slope = (to.value / from.value).ln() / (to.step - from.step) as f32;
                let error = move |knot: Knot| {
                    ((knot.value / from.value).ln() - slope * (knot.step - from.step) as f32).abs()
                };
                (pair[0] + 1..pair[1]).map(move |index| (error(self.knots[index]), index))
            });
            match errors.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((error, index)) if error > tolerance => {
                    kept.insert(kept.partition_point(|&other| other < index), index)
                }
                _ => break,
            }
        }
        Self { knots: kept.into_iter().map(|index| self.knots[index]).collect() }
    }
}
