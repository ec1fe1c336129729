//! How loud a node is likely to be, and how much it amplifies each of its ports.

use crate::{Bounds, Field, Flow, Kernel, Setup};

/// [`Kernel::gain`] for each port, and [`Kernel::bounds`] with the usual peak that follows from those.
pub fn gains_and_bounds(kernel: &impl Kernel, setup: &Setup) -> (Box<[f32]>, Bounds) {
    of_any_kind(setup, &|field| kernel.gain(setup, field), kernel.bounds(setup))
}

#[inline(never)]
fn of_any_kind(setup: &Setup, gain_at: &dyn Fn(Field) -> f32, bounds: Bounds) -> (Box<[f32]>, Bounds) {
    let mut gains = vec![0.0; setup.port_bounds.len()];
    let mut passed: f32 = 0.0;
    for &field in setup.fields {
        let gain = gain_at(field);
        for port in setup.ports(field) {
            gains[port.index] = gain;
            passed = passed.max(gain * setup.bounds(port).usual_peak());
        }
    }
    // The bounds of a source leave room for overshoot, and those of a filter say nothing.
    let is_loose = bounds == Bounds::ANY || setup.fields.iter().any(|field| field.flow == Flow::Level);
    (gains.into(), if is_loose && passed > 0.0 { bounds.usually(passed) } else { bounds })
}
