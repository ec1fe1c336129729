//! The thread that keeps time while there is no device. The supervisor cannot: a frozen sound server
//! holds up any call to it.

use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use patchcue_nodes::BLOCK;

use super::Output;
use super::supervisor::TICK;
use crate::Renderer;
use crate::control::Shared;

/// After the machine has slept, the clock does not make up more than this.
const MAX_CATCH_UP: Duration = Duration::from_secs(3);

/// Unpark it when the output changes, and when the game has gone.
pub fn start(shared: Weak<Shared>, renderer: Arc<Mutex<Renderer>>) -> Option<thread::Thread> {
    let run = move || {
        let mut rendered_until = Instant::now();
        while let Some(shared) = shared.upgrade() {
            if shared.device.get().is_some_and(|remote| matches!(**remote.output.load(), Output::Silent(_))) {
                keep_time(&renderer, shared.settings.rate, &mut rendered_until);
                shared.sender.pump();
                drop(shared);
                thread::park_timeout(TICK);
            } else {
                drop(shared);
                thread::park();
                rendered_until = Instant::now();
            }
        }
    };
    Some(thread::Builder::new().name("patchcue clock".into()).spawn(run).ok()?.thread().clone())
}

/// Renders for nobody, at the pace of a device.
fn keep_time(renderer: &Mutex<Renderer>, rate: u32, rendered_until: &mut Instant) {
    let Ok(mut renderer) = renderer.try_lock() else { return };
    let now = Instant::now();
    let mut unheard = [0.0f32; BLOCK];
    let block = Duration::from_secs_f64(BLOCK as f64 / f64::from(rate));
    *rendered_until =
        now.checked_sub(MAX_CATCH_UP).map_or(*rendered_until, |earliest| earliest.max(*rendered_until));
    while *rendered_until + block <= now {
        renderer.fill(&mut unheard, 1);
        *rendered_until += block;
    }
}
