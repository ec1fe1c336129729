use std::any::Any;
use std::sync::Arc;

use fearless_simd::dispatch;

use super::{Call, Lives};
use crate::{Bounds, Kernel, Problem, Setup};

/// Builds a kind's kernel for one node.
pub type Build = fn(&Setup) -> Result<Blueprint, Problem>;

/// A built kernel, from which each voice gets a [`Unit`].
pub struct Blueprint {
    prototype: Box<dyn Fn() -> Box<dyn Unit> + Send + Sync>,
    /// The size of one unit.
    pub unit_bytes: usize,
    /// See [`Kernel::memory`].
    pub memory: usize,
    /// See [`Kernel::is_stereo`].
    pub is_stereo: bool,
    /// See [`Kernel::picks`].
    pub picks: bool,
    /// See [`Kernel::bounds`].
    pub bounds: Bounds,
}

impl Blueprint {
    /// Allocates the state of one voice.
    pub fn unit(&self) -> Box<dyn Unit> {
        (self.prototype)()
    }
}

pub(crate) fn build<K: Kernel>(setup: &Setup) -> Result<Blueprint, Problem> {
    let kernel = Arc::new(K::new(setup)?);
    Ok(Blueprint {
        unit_bytes: size_of::<Instance<K>>(),
        memory: kernel.memory(),
        is_stereo: kernel.is_stereo(),
        picks: kernel.picks(),
        bounds: kernel.bounds(setup),
        prototype: Box::new(move || {
            Box::new(Instance { kernel: kernel.clone(), state: K::State::default() })
        }),
    })
}

/// A kernel with the state of one voice, whatever its kind.
pub trait Unit: Any + Send {
    /// Renders one block.
    fn render(&mut self, call: &mut Call) -> Lives;
    /// Prepares for a new play.
    fn reset(&mut self);
    /// See [`Kernel::awaits_release`].
    fn awaits_release(&self) -> bool;
    /// Copies the state of `old`, if that is of the same kind.
    fn adopt(&mut self, old: &dyn Unit) -> bool;
}

struct Instance<K: Kernel> {
    kernel: Arc<K>,
    state: K::State,
}

/// A method of the kernel's own type is compiled with its module, so kinds build side by side and
/// an edit rebuilds only one.
trait Dispatch: Kernel {
    #[inline(never)]
    fn dispatch(&self, state: &mut Self::State, call: &mut Call) -> Lives {
        dispatch!(call.level, simd => {
            let mut io = call.io();
            let life = self.render(simd, state, &mut io);
            io.conclude(life)
        })
    }
}

impl<K: Kernel> Dispatch for K {}

impl<K: Kernel> Unit for Instance<K> {
    fn render(&mut self, call: &mut Call) -> Lives {
        self.kernel.dispatch(&mut self.state, call)
    }

    fn reset(&mut self) {
        self.state = K::State::default();
    }

    fn awaits_release(&self) -> bool {
        self.kernel.awaits_release(&self.state)
    }

    fn adopt(&mut self, old: &dyn Unit) -> bool {
        let Some(old) = (old as &dyn Any).downcast_ref::<Self>() else { return false };
        self.state = old.state;
        self.kernel.adopt(&mut self.state);
        true
    }
}
