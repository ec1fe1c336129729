//! Long work that a host can spread out.
//!
//! A browser's audio thread has to plan its own patches, and has only moments between its blocks. So
//! planning is a future that waits for nothing, but is pending after each step: about as much work
//! as building one kernel. Such a host polls it a few times between blocks. All others [`finish`] it.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// How many nodes a quick pass goes over in the time of one step.
const NODES_PER_PASS_STEP: usize = 64;

pub(crate) type Task<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// Does all the steps at once.
pub(crate) fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return result;
        }
    }
}

/// Ends a step.
pub(crate) fn step() -> impl Future<Output = ()> {
    steps(1)
}

/// Ends a step on every `period`th turn of a loop.
pub(crate) fn step_every(period: usize, turn: usize) -> impl Future<Output = ()> {
    steps((turn % period == period - 1).into())
}

/// Counts a quick pass over so many nodes, which cannot pause, as the steps that it was worth.
pub(crate) fn count_pass(nodes: usize) -> impl Future<Output = ()> {
    steps(nodes / NODES_PER_PASS_STEP)
}

fn steps(mut count: usize) -> impl Future<Output = ()> {
    poll_fn(move |context| {
        if count == 0 {
            return Poll::Ready(());
        }
        count -= 1;
        context.waker().wake_by_ref();
        Poll::Pending
    })
}

/// Drops a list's items, a few in each step.
pub(crate) async fn free<T>(mut items: Vec<T>) {
    while items.pop().is_some() {
        step_every(4, items.len()).await;
    }
}
