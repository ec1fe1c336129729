//! Structs of options, which start with their own size and grow at the end.
//!
//! A program has room for such a struct as its own header had it. So each layout has its own symbol for
//! the defaults, and the header names the current one. Fields that a program has never heard of keep
//! their defaults.

use std::mem::{MaybeUninit, transmute_copy};

use crate::audio::PatchcueSettings;
use crate::play::PatchcuePlay;
use crate::result::Failure;

/// A `repr(C)` struct whose first field is its size, as a `u32`.
pub trait Options: Copy {
    /// The function that a program starts from.
    const MAKER: &str;
    /// Where the fields of the first layout end.
    const FIRST_SIZE: usize;

    fn defaults() -> Self;
}

/// Null stands for the defaults. A struct that is zeroed would be wrong in silence, so it is refused.
pub unsafe fn read_options<T: Options>(pointer: *const T) -> Result<T, Failure> {
    let mut options = T::defaults();
    // SAFETY: whichever layout it points to starts with the size.
    let size = match unsafe { pointer.cast::<u32>().as_ref() } {
        None => return Ok(options),
        Some(&size) => size as usize,
    };
    if ![T::FIRST_SIZE, size_of::<T>()].contains(&size) {
        return Err(Failure::invalid(format!("start from `{}()`, with the library's own header", T::MAKER)));
    }
    // SAFETY: both have that many bytes, in which their fields are the same.
    unsafe { (&raw mut options).cast::<u8>().copy_from_nonoverlapping(pointer.cast(), size) };
    Ok(options)
}

/// The leading fields of a struct of options.
#[repr(C)]
struct Leading<const SIZE: usize>([MaybeUninit<u8>; SIZE]);

impl<const SIZE: usize> Leading<SIZE> {
    fn of_defaults<T: Options>() -> Self {
        // SAFETY: any bytes will do, and `transmute_copy` checks that there are enough.
        let mut leading: Self = unsafe { transmute_copy(&T::defaults()) };
        leading.0[..size_of::<u32>()].write_copy_of_slice(&(SIZE as u32).to_ne_bytes());
        leading
    }
}

/// cbindgen:ignore
#[unsafe(no_mangle)]
extern "C" fn patchcue_default_settings() -> Leading<{ PatchcueSettings::FIRST_SIZE }> {
    Leading::of_defaults::<PatchcueSettings>()
}

/// cbindgen:ignore
#[unsafe(no_mangle)]
extern "C" fn patchcue_default_play() -> Leading<{ PatchcuePlay::FIRST_SIZE }> {
    Leading::of_defaults::<PatchcuePlay>()
}
