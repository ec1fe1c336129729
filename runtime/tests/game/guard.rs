//! An allocator that counts each thread's calls, and the bytes that each test holds.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicIsize, AtomicUsize};

struct Guard;

#[global_allocator]
static GUARD: Guard = Guard;

/// More than the threads of a run.
const ACCOUNTS: usize = 1 << 14;
static HELD: [AtomicIsize; ACCOUNTS] = [const { AtomicIsize::new(0) }; ACCOUNTS];
static OPENED: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static CALLS: Cell<u64> = const { Cell::new(0) };
    static FREED: Cell<usize> = const { Cell::new(0) };
    static ACCOUNT: Cell<Option<usize>> = const { Cell::new(None) };
}

/// What this thread's allocations are charged to, whichever thread frees them.
pub fn account() -> usize {
    let account = ACCOUNT.get().unwrap_or_else(|| OPENED.fetch_add(1, Relaxed) % ACCOUNTS);
    share_account(account);
    account
}

pub fn share_account(account: usize) {
    ACCOUNT.set(Some(account));
}

/// The layout with an account after it, and where that is.
fn with_account(layout: Layout) -> (Layout, usize) {
    layout.extend(Layout::new::<usize>()).unwrap_or_else(|_| std::process::abort())
}

#[expect(
    unsafe_code,
    reason = "an allocator is unsafe to implement; this one calls the system's, for room for an account as well"
)]
unsafe impl GlobalAlloc for Guard {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (whole, offset) = with_account(layout);
        let memory = unsafe { System.alloc(whole) };
        if !memory.is_null() {
            CALLS.set(CALLS.get() + 1);
            HELD[account()].fetch_add(layout.size().cast_signed(), Relaxed);
            unsafe { memory.add(offset).cast::<usize>().write(account()) };
        }
        memory
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        let (whole, offset) = with_account(layout);
        let account = unsafe { memory.add(offset).cast::<usize>().read() };
        CALLS.set(CALLS.get() + 1);
        FREED.set(FREED.get() + layout.size());
        HELD[account].fetch_sub(layout.size().cast_signed(), Relaxed);
        unsafe { System.dealloc(memory, whole) }
    }
}

#[track_caller]
pub fn without_allocating(work: impl FnOnce()) {
    let before = CALLS.get();
    work();
    assert_eq!(CALLS.get() - before, 0, "calls to the allocator");
}

/// What this thread's account has allocated, and no thread has freed.
pub fn bytes_held() -> isize {
    HELD[account()].load(Relaxed)
}

/// All that this thread has freed.
pub fn bytes_freed() -> usize {
    FREED.get()
}

#[test]
#[should_panic = "calls to the allocator"]
fn the_guard_sees_a_free() {
    let thing = std::hint::black_box(Box::new(1));
    without_allocating(|| drop(thing));
}
