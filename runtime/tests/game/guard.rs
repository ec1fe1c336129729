//! An allocator that counts, for each thread, its calls and the bytes that it holds.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

struct Guard;

#[global_allocator]
static GUARD: Guard = Guard;

thread_local! {
    static CALLS: Cell<u64> = const { Cell::new(0) };
    static BYTES: Cell<isize> = const { Cell::new(0) };
}

fn note(bytes: isize) {
    CALLS.set(CALLS.get() + 1);
    BYTES.set(BYTES.get() + bytes);
}

#[expect(
    unsafe_code,
    reason = "an allocator is unsafe to implement; this one only counts, and calls the system's"
)]
unsafe impl GlobalAlloc for Guard {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(layout.size().cast_signed());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        note(-layout.size().cast_signed());
        unsafe { System.dealloc(memory, layout) }
    }
}

#[track_caller]
pub fn without_allocating(work: impl FnOnce()) {
    let before = CALLS.get();
    work();
    assert_eq!(CALLS.get() - before, 0, "calls to the allocator");
}

/// What this thread has allocated, less what it has freed.
pub fn bytes_held() -> isize {
    BYTES.get()
}

#[test]
#[should_panic = "calls to the allocator"]
fn the_guard_sees_a_free() {
    let thing = std::hint::black_box(Box::new(1));
    without_allocating(|| drop(thing));
}
