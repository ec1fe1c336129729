/// Starts to fetch a value into the cache, up to `most_bytes` of it, where the processor has a way to ask for that.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T, most_bytes: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        fetch_lines(sse2, std::ptr::from_ref(value).cast(), size_of_val(value).min(most_bytes));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (value, most_bytes);
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn fetch_lines(_sse2: Sse2, start: *const i8, bytes: usize) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        const LINE: usize = 64;
        for line in 0..(start.addr() % LINE + bytes).div_ceil(LINE) {
            _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(line * LINE));
        }
    }
);
