//! The envelope of all that is built: a stamp that names the release, the data, and a checksum.
//!
//! The checksum finds damage. It does not find a lie, so whoever unpacks data still checks it.

use serde::{Deserialize, Serialize};

use crate::limits::MAX_MODULE_BYTES;
use crate::{Diagnostic, Place};

const MAGIC: &[u8] = b"Patchcue ";
/// Any release may change what the data means, so each reads only its own.
const RELEASE: &[u8] = concat!(env!("CARGO_PKG_VERSION"), " ").as_bytes();

/// The bytes of `value`. `what` names its sort, such as `module`.
pub fn pack(what: &str, value: &impl Serialize) -> Vec<u8> {
    let stamp = [MAGIC, RELEASE, what.as_bytes(), b"\n"].concat();
    let mut bytes = postcard::to_extend(value, stamp).expect("plain data has a known length");
    bytes.extend(checksum(&bytes));
    bytes
}

/// What [`pack`] was given. An error is the cause alone.
pub fn unpack<'a, T: Deserialize<'a>>(what: &str, bytes: &'a [u8]) -> Result<T, String> {
    let other = || format!("it is not a built {what}");
    let damaged = || "it is damaged or cut short".to_owned();
    let stamped = bytes.strip_prefix(MAGIC).ok_or_else(other)?;
    let named = stamped.strip_prefix(RELEASE).ok_or("it was built by another release")?;
    let sealed =
        named.strip_prefix(what.as_bytes()).and_then(|rest| rest.strip_prefix(b"\n")).ok_or_else(other)?;
    let (data, sum) = sealed.split_last_chunk().ok_or_else(damaged)?;
    if checksum(&bytes[..bytes.len() - sum.len()]) != *sum {
        return Err(damaged());
    }
    match postcard::take_from_bytes(data) {
        Ok((value, [])) => Ok(value),
        _ => Err(damaged()),
    }
}

/// As [`unpack`], for data that is allocated as it is read, and so needs a limit.
pub fn unpack_small<'a, T: Deserialize<'a>>(what: &str, bytes: &'a [u8]) -> Result<T, String> {
    match bytes.len() {
        ..=MAX_MODULE_BYTES => unpack(what, bytes),
        _ => Err(format!("the {what} is larger than the limit of {} MiB", MAX_MODULE_BYTES >> 20)),
    }
}

/// The last bytes of what is packed: the 64-bit FNV-1a hash of all before them.
pub fn checksum(bytes: &[u8]) -> [u8; 8] {
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix).to_le_bytes()
}

/// The fault of a built file that cannot be used.
pub fn unusable(file: &str, cause: impl Into<String>) -> Diagnostic {
    Diagnostic::new(file, Place::File, cause).help("build it again")
}
