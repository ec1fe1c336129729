//! Asking for memory ahead of its use, where the processor has a way to.

const LINE: usize = 64;

/// Starts to fetch a value into the cache, up to `most_bytes` of it.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T, most_bytes: usize) {
    let start = std::ptr::from_ref(value).cast::<i8>();
    let end = start.addr() + size_of_val(value).min(most_bytes);
    let mut line = start.map_addr(|address| address / LINE * LINE);
    while line.addr() < end {
        fetch(line);
        line = line.wrapping_add(LINE);
    }
}

/// Starts to fetch the line that a value begins in and those after it, however long the value is. A count that is
/// always the same costs no mispredicted branch.
#[inline(always)]
pub fn prefetch_lines<T: ?Sized>(value: &T, lines: usize) {
    for line in 0..lines {
        fetch(std::ptr::from_ref(value).cast::<i8>().wrapping_add(line * LINE));
    }
}

/// Where a block's worth of frames lies, for a loop to fetch it a vector at a time while it works on others.
#[derive(Clone, Copy)]
pub(crate) struct Upcoming(*const i8);

impl Upcoming {
    #[inline(always)]
    pub fn new(frames: &[f32]) -> Self {
        Self(frames.as_ptr().cast())
    }

    #[inline(always)]
    pub fn fetch(self, vector: usize) {
        fetch(self.0.wrapping_add(vector * LINE));
    }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn fetch(_: *const i8) {}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn fetch(address: *const i8) {
    fearless_simd::kernel!(
        #[inline(always)]
        fn with_sse(_sse2: Sse2, address: *const i8) {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
        }
    );
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        with_sse(sse2, address);
    }
}
