use std::fmt;
use std::str::FromStr;

use crate::Error;

/// Crockford's 32, which leave out the letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// 100 bits. Whoever overhears a handshake can guess at the key for as long as they like, so it has to be long.
const SYMBOLS: usize = 20;
const GROUP: usize = 5;

/// What an editor must know to connect from another machine. It displays as `4T7KQ-M2XD9-HW0BC-R6ZE1`.
/// Case, spaces and dashes do not matter when one is parsed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key([u8; SYMBOLS]);

impl Key {
    /// A new one, from the system's source of randomness.
    pub fn random() -> Result<Self, Error> {
        let mut bytes = [0; SYMBOLS];
        getrandom::fill(&mut bytes).map_err(|cause| Error::Invalid(format!("cannot make a key: {cause}")))?;
        Ok(Self(bytes.map(|byte| ALPHABET[usize::from(byte) % ALPHABET.len()])))
    }

    /// The handshake's shared secret. With no key it is zeros, which all know.
    pub(super) fn secret(key: Option<Self>) -> [u8; 32] {
        let mut secret = [0; 32];
        secret[..SYMBOLS].copy_from_slice(&key.map_or([0; SYMBOLS], |key| key.0));
        secret
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let symbol = |typed: char| match typed.to_ascii_uppercase() {
            'O' => Ok(b'0'),
            'I' | 'L' => Ok(b'1'),
            upper => u8::try_from(upper)
                .ok()
                .filter(|symbol| ALPHABET.contains(symbol))
                .ok_or_else(|| Error::Invalid(format!("a key has no `{typed}`"))),
        };
        let typed = text.chars().filter(|&typed| typed != '-' && !typed.is_whitespace());
        let symbols: Vec<u8> = typed.map(symbol).collect::<Result<_, _>>()?;
        let wrong_length = |symbols: Vec<u8>| {
            Error::Invalid(format!("a key has {SYMBOLS} letters and digits, and this has {}", symbols.len()))
        };
        symbols.try_into().map(Self).map_err(wrong_length)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.chunks(GROUP).map(String::from_utf8_lossy)).join("-"))
    }
}

/// It does not show the key, since logs are passed around.
impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Key").finish_non_exhaustive()
    }
}
