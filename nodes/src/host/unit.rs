use std::any::Any;
use std::sync::Arc;

use fearless_simd::dispatch;

use super::gains::gains_and_bounds;
use super::memory::Memory;
use super::{Call, Lives};
use crate::{Bounds, Kernel, Problem, Recall, Selector, Setup};

/// Builds a kind's kernel for one node.
pub type Build = fn(&Setup) -> Result<Blueprint, Problem>;

/// A built kernel, from which each voice gets a [`Unit`].
pub struct Blueprint {
    prototype: Box<dyn Fn() -> Box<dyn Unit> + Send + Sync>,
    /// What all units share.
    pub kernel: Arc<dyn Send + Sync>,
    /// The size of one unit.
    pub unit_bytes: usize,
    /// See [`Kernel::memory`].
    pub memory: usize,
    /// See [`Kernel::table_floats`].
    pub table_floats: usize,
    /// See [`Kernel::SPARE_BLOCKS`].
    pub spare_blocks: usize,
    /// See [`Kernel::is_stereo`].
    pub is_stereo: bool,
    /// See [`Kernel::picks`].
    pub picks: bool,
    /// Whether a released voice waits for it; see [`Kernel::awaits_release`].
    pub has_release: bool,
    /// See [`Kernel::selector`].
    pub selector: Option<Selector>,
    /// See [`Kernel::bounds`].
    pub bounds: Bounds,
    /// See [`Kernel::recall`].
    pub recall: Recall,
    /// See [`Kernel::gain`]; by port.
    pub gains: Box<[f32]>,
}

impl Blueprint {
    /// Allocates the state of one voice.
    pub fn unit(&self) -> Box<dyn Unit> {
        (self.prototype)()
    }
}

pub(crate) fn build<K: Kernel>(setup: &Setup) -> Result<Blueprint, Problem> {
    let kernel = Arc::new(K::new(setup)?);
    let (gains, bounds) = gains_and_bounds(&*kernel, setup);
    Ok(Blueprint {
        kernel: kernel.clone(),
        unit_bytes: size_of::<Instance<K>>(),
        memory: kernel.memory(),
        table_floats: kernel.table_floats(),
        spare_blocks: K::SPARE_BLOCKS,
        is_stereo: kernel.is_stereo(),
        picks: kernel.picks(),
        has_release: kernel.awaits_release(&K::State::default()),
        selector: kernel.selector(),
        bounds,
        gains,
        recall: kernel.recall(setup),
        prototype: Box::new(move || {
            let memory = (kernel.memory() > 0).then(|| Box::new(Memory::new(kernel.memory())));
            Box::new(Instance { kernel: kernel.clone(), state: fresh::<K>(), memory })
        }),
    })
}

/// A kernel with the state of one voice, whatever its kind.
pub trait Unit: Any + Send {
    /// Renders one block.
    fn render(&mut self, call: &mut Call) -> Lives;
    /// See [`Kernel::awaits_release`].
    fn awaits_release(&self) -> bool;
    /// See [`Kernel::calm_seconds`].
    fn calm_seconds(&self) -> f32;
    /// Takes the state and the memory of `old`, if that is of the same kind and size. It leaves `old`
    /// enough to fade out with.
    fn adopt(&mut self, old: &mut dyn Unit) -> bool;
}

struct Instance<K: Kernel> {
    kernel: Arc<K>,
    state: K::State,
    /// Boxed, because most kinds have none.
    memory: Option<Box<Memory>>,
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
#[cfg_attr(target_family = "wasm", inline(never))]
fn floats(memory: &mut Option<Box<Memory>>) -> &mut [f32] {
    memory.as_mut().map_or(&mut [], |memory| &mut memory[..])
}

/// The state with which a play starts.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn fresh<K: Kernel>() -> K::State {
    K::State::default()
}

/// A method of the kernel's own type is compiled with its module, so kinds build side by side and
/// an edit rebuilds only one.
trait Dispatch: Kernel {
    #[cfg_attr(not(target_family = "wasm"), inline(never))]
    fn dispatch(&self, state: &mut Self::State, memory: &mut [f32], call: &mut Call) -> Lives {
        dispatch!(call.level, simd => {
            let mut io = call.io(memory);
            let life = self.render(simd, state, &mut io);
            io.conclude(life)
        })
    }
}

impl<K: Kernel> Dispatch for K {}

impl<K: Kernel> Instance<K> {
    /// Not done as the play starts, so that a step which never runs costs nothing.
    #[cold]
    fn reset(&mut self) {
        self.state = fresh::<K>();
        if K::NEEDS_ZEROED_MEMORY {
            floats(&mut self.memory).fill(0.0);
        }
    }
}

impl<K: Kernel> Unit for Instance<K> {
    fn render(&mut self, call: &mut Call) -> Lives {
        if call.is_first_block {
            self.reset();
        }
        self.kernel.dispatch(&mut self.state, floats(&mut self.memory), call)
    }

    fn awaits_release(&self) -> bool {
        self.kernel.awaits_release(&self.state)
    }

    fn calm_seconds(&self) -> f32 {
        self.kernel.calm_seconds(&self.state)
    }

    fn adopt(&mut self, old: &mut dyn Unit) -> bool {
        let Some(old) = (old as &mut dyn Any).downcast_mut::<Self>() else { return false };
        if self.kernel.memory() != old.kernel.memory() {
            return false;
        }
        self.state = old.state;
        self.kernel.adopt(&mut self.state);
        std::mem::swap(&mut self.memory, &mut old.memory);
        old.kernel.hand_over(&mut old.state, floats(&mut self.memory), floats(&mut old.memory));
        true
    }
}
