//! For the tests and the benchmark: reports an error if the audio thread allocates or frees.
//!
//! Godot's audio thread is watched from its first mix on, so the bindings' glue around each call counts
//! too. The main thread is watched only while a script has it start or mix a playback.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use godot::prelude::*;

struct Counter;

#[global_allocator]
static COUNTER: Counter = Counter;
static CALLS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static IS_WATCHED: Cell<bool> = const { Cell::new(false) };
    static IS_MAIN: Cell<bool> = const { Cell::new(false) };
}

#[allow(unsafe_code, reason = "an allocator is unsafe to implement; this one only calls the system's")]
unsafe impl GlobalAlloc for Counter {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        CALLS.fetch_add(IS_WATCHED.get().into(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        CALLS.fetch_add(IS_WATCHED.get().into(), Relaxed);
        unsafe { System.dealloc(memory, layout) }
    }
}

/// Does work that may be the audio thread's.
pub fn watch<T>(work: impl FnOnce() -> T) -> T {
    IS_WATCHED.set(true);
    let result = work();
    IS_WATCHED.set(!IS_MAIN.get());
    result
}

/// Call it on the main thread, before anything plays and then with each frame.
pub fn report() {
    IS_MAIN.set(true);
    if let calls @ 1.. = CALLS.swap(0, Relaxed) {
        godot_error!("the audio thread allocated or freed memory {calls} times");
    }
}
