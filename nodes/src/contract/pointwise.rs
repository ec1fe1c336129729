//! Renders a function of the inputs, on no more frames than their forms ask for.

use crate::prelude::*;

impl Io<'_> {
    /// Writes a sound times its gain to channel 0, and says whether it did. A product that is steady, or
    /// whose factors are both slow, is left to [`pointwise`](Self::pointwise).
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub(crate) fn multiply<S: Simd>(&mut self, simd: S, sound: Signal, gain: Signal) -> bool {
        let is_fixed_gain = sound.block.is_some() && gain.is_settled;
        let is_plain_sound = sound.curves == VectorSet::ALL && sound.rest.is_none();
        if !is_fixed_gain && !is_plain_sound {
            return false;
        }
        let out = self.output(0);
        for i in 0..VECTORS {
            out.set(i, sound.vector(simd, i) * gain.vector(simd, i));
        }
        self.set_curves(0, sound.curves);
        if let Some(rest) = sound.rest().map(|rest| rest * gain.value).filter(|&rest| rest != 0.0) {
            self.set_rest(0, rest);
        }
        true
    }

    /// Renders a pure kind: writes `function` of the inputs to channel 0, and works out its life. Where
    /// the result is a straight line across a vector of frames, it is worked out only at the ends.
    #[inline(always)]
    pub fn pointwise<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        inputs: [Signal; N],
        function: impl Fn([Vector<S>; N]) -> Vector<S>,
    ) -> Life {
        if inputs.iter().all(|input| input.steady().is_some()) {
            let level = evaluate(&function, columns(simd, &inputs, 0))[0];
            if inputs.iter().all(|input| input.is_settled) {
                self.set_settled(0, level);
            } else {
                self.set_steady(0, level);
            }
        } else {
            self.write_function(simd, &inputs, &function);
        }
        if !inputs.iter().any(|input| input.rest().is_some()) {
            return Life::Endless;
        }

        let mut values = [Vector::splat(simd, 0.0); N];
        for (value, input) in values.iter_mut().zip(&inputs) {
            *value = match input.rest() {
                Some(rest) => Vector::splat(simd, rest),
                None => input.column(simd, LANES - 1),
            };
        }
        let rests = evaluate(&function, values);
        if rests.simd_eq(0.0).all_true() {
            return Signal::life_at_rest(&inputs);
        }
        if inputs.iter().all(|input| input.is_settled || input.rest().is_some()) {
            self.set_rest(0, rests[0]);
        }
        Life::Endless
    }

    /// Writes `function` of inputs of which some move.
    #[inline(always)]
    fn write_function<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        inputs: &[Signal; N],
        function: &impl Fn([Vector<S>; N]) -> Vector<S>,
    ) {
        let mut curves = inputs.iter().fold(VectorSet::NONE, |all, input| all.union(input.curves));
        let out = self.output(0);
        if curves != VectorSet::ALL {
            let first = evaluate(function, columns(simd, inputs, 0));
            let last = evaluate(function, columns(simd, inputs, LANES - 1));
            let lines = Lines { first, last };
            curves = curves.union(lines.curves());
            if let (VectorSet::NONE, Some(level)) = (curves, lines.level()) {
                return self.set_steady(0, level);
            }
            if curves != VectorSet::ALL {
                lines.write(out);
            }
        }
        if curves != VectorSet::NONE {
            write_vectors(simd, inputs, function, curves, out);
        }
        self.set_curves(0, curves);
    }
}

/// Frame `lane` of each vector of each input.
#[inline(always)]
fn columns<S: Simd, const N: usize>(simd: S, inputs: &[Signal; N], lane: usize) -> [Vector<S>; N] {
    let mut columns = [Vector::splat(simd, 0.0); N];
    for (column, input) in columns.iter_mut().zip(inputs) {
        *column = input.column(simd, lane);
    }
    columns
}

/// Lets the web player keep one copy of a large function.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
#[cfg_attr(target_family = "wasm", inline(never))]
fn evaluate<V, const N: usize>(function: &impl Fn([V; N]) -> V, values: [V; N]) -> V {
    (*function)(values)
}

#[inline(always)]
fn write_vectors<S: Simd, const N: usize>(
    simd: S,
    inputs: &[Signal; N],
    function: &impl Fn([Vector<S>; N]) -> Vector<S>,
    vectors: VectorSet,
    out: &mut Block,
) {
    let mut values = [Vector::splat(simd, 0.0); N];
    for (value, input) in values.iter_mut().zip(inputs) {
        *value = Vector::splat(simd, input.value);
    }
    if inputs.iter().skip(1).all(|input| input.steady().is_some()) {
        // In a loop of its own, what depends on the later inputs alone is worked out once.
        for i in vectors {
            for (value, input) in values.iter_mut().zip(inputs).take(1) {
                *value = input.vector(simd, i);
            }
            out.set(i, evaluate(function, values));
        }
    } else {
        for i in vectors {
            for (value, input) in values.iter_mut().zip(inputs) {
                *value = input.vector(simd, i);
            }
            out.set(i, evaluate(function, values));
        }
    }
}
