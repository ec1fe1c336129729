//! The live link, which takes the `link` feature.

use std::ffi::{c_char, c_void};

#[cfg(feature = "link")]
pub use patchcue::live::Link;

use crate::arguments::optional_text;
use crate::handles::PatchcueAudio;
use crate::listing::PatchcueTextCallback;
use crate::result::{Failure, PatchcueResult, c_string};

#[cfg(feature = "link")]
fn open(audio: &patchcue::Audio, address: Option<&str>, key: Option<&str>) -> Result<Link, Failure> {
    let usual = format!("127.0.0.1:{}", patchcue::live::DEFAULT_PORT);
    Ok(Link::open_on(audio, address.unwrap_or(&usual), key.map(str::parse).transpose()?)?)
}

#[cfg(not(feature = "link"))]
pub use std::convert::Infallible as Link;

#[cfg(not(feature = "link"))]
fn open(_: &patchcue::Audio, _: Option<&str>, _: Option<&str>) -> Result<Link, Failure> {
    Err(Failure::invalid("this build lacks the `link` feature"))
}

/// Lets the editor connect, in place of any link that is open. With a null `address` it listens for this
/// machine alone; `"0.0.0.0:7283"` is every network. On any address but loopback the editor needs a
/// key: `key`, or with null a new one. `callback` may be null, or gets one line for the game to show, with
/// the address and any key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patchcue_open_link(
    audio: PatchcueAudio,
    address: *const c_char,
    key: *const c_char,
    callback: PatchcueTextCallback,
    user: *mut c_void,
) -> PatchcueResult {
    let opened = audio.read(|instance| {
        // SAFETY: each pointer is null or valid.
        let (address, key) = unsafe { (optional_text("address", address)?, optional_text("key", key)?) };
        let mut link = instance.link();
        *link = None;
        open(&instance.audio, address, key).map(|opened| link.insert(opened).to_string())
    });
    if let (Ok(line), Some(callback)) = (&opened, callback) {
        // SAFETY: the host gave this function for this purpose.
        unsafe { callback(user, c_string(line).as_ptr()) };
    }
    opened.err().unwrap_or(PatchcueResult::Ok)
}

/// Closes the link, if one is open, and takes back the editor's edits. Destroying the audio does so too.
#[unsafe(no_mangle)]
pub extern "C" fn patchcue_close_link(audio: PatchcueAudio) -> PatchcueResult {
    audio.call(|instance| {
        *instance.link() = None;
        Ok(())
    })
}
