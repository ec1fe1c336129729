//! What C passes, checked. Each pointer must be null or valid for the length of the call.

use std::ffi::{CStr, c_char};

use crate::result::Failure;

pub fn required<T>(name: &str, argument: Option<T>) -> Result<T, Failure> {
    argument.ok_or_else(|| Failure::invalid(format!("`{name}` is null")))
}

pub unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str, Failure> {
    // SAFETY: the caller's rule is the same.
    required(name, unsafe { optional_text(name, pointer) }?)
}

pub unsafe fn optional_text<'a>(name: &str, pointer: *const c_char) -> Result<Option<&'a str>, Failure> {
    // SAFETY: it is not null, so it is a string that ends in a zero.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str());
    text.transpose().map_err(|_| Failure::invalid(format!("`{name}` is not UTF-8")))
}

/// Refuses what could not be an array of `count` items.
pub fn check_array<T>(name: &str, pointer: *const T, count: usize) -> Result<(), Failure> {
    required(name, (!pointer.is_null()).then_some(()))?;
    match pointer.is_aligned() && std::alloc::Layout::array::<T>(count).is_ok() {
        true => Ok(()),
        false => Err(Failure::invalid(format!("`{name}` is misaligned, or its length is impossible"))),
    }
}

pub unsafe fn array<'a, T>(name: &str, pointer: *const T, count: usize) -> Result<&'a [T], Failure> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(name, pointer, count)?;
    // SAFETY: it is not null, so it holds `count` items.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// Writes a result, unless the caller has no use for it.
pub unsafe fn give<T>(pointer: *mut T, value: T) {
    if !pointer.is_null() {
        // SAFETY: it is not null, so it has room for one.
        unsafe { pointer.write(value) }
    }
}
