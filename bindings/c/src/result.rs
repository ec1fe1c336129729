//! How errors and panics become codes and messages.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use patchcue::Error;

/// What a call came to.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatchcueResult {
    /// It was done.
    Ok = 0,
    /// Files are missing or wrong. A load has still loaded the good ones.
    Files = 1,
    /// No cue, parameter, choice, trigger, bus, snapshot or bank has that name.
    Unknown = 2,
    /// There is no room for the call just now: a voice limit, a cooldown or a full queue.
    Refused = 3,
    /// An argument is null, or outside what the call takes.
    Invalid = 4,
    /// The handle's audio has been destroyed, or never was.
    Stale = 5,
    /// A bug in Patchcue was caught.
    Panic = 6,
}

pub struct Failure(pub PatchcueResult, pub String);

impl Failure {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self(PatchcueResult::Invalid, message.into())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::Files(_) => PatchcueResult::Files,
            Error::Unknown { .. } => PatchcueResult::Unknown,
            Error::Refused(_) => PatchcueResult::Refused,
            _ => PatchcueResult::Invalid,
        };
        Self(code, error.to_string())
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function.
pub fn guard(body: impl FnOnce() -> Result<(), Failure>) -> PatchcueResult {
    let Failure(code, message) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return PatchcueResult::Ok,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Failure(PatchcueResult::Panic, format!("a bug in Patchcue: {text}"))
        }
    };
    // It is gone if the host calls from a destructor, as its thread ends.
    _ = MESSAGE.try_with(|kept| kept.replace(c_string(&message)));
    code
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// The message of the last call on this thread that failed. It is never null, and lasts until the
/// next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_error() -> *const c_char {
    MESSAGE.try_with(|kept| kept.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code_and_a_message() {
        let message = || MESSAGE.with_borrow(|kept| kept.to_str().unwrap().to_owned());
        assert_eq!(guard(|| panic!("plain")), PatchcueResult::Panic);
        assert_eq!(message(), "a bug in Patchcue: plain");
        assert_eq!(guard(|| panic!("{}\0", message().len())), PatchcueResult::Panic);
        assert_eq!(message(), "a bug in Patchcue: 24\u{fffd}");
    }
}
