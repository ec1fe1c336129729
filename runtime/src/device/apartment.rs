//! Keeps cpal's device enumerator alive on Windows.
//!
//! cpal makes one for the whole process, in the COM apartment of the first thread that needs it. When
//! that thread ends, COM may unload the enumerator's code, and the next use of it crashes.

use std::sync::{Once, mpsc};
use std::thread;

use cpal::traits::HostTrait;

/// Has the enumerator made on a thread that never ends. Call it before any other use of cpal.
pub fn hold() {
    static HELD: Once = Once::new();
    HELD.call_once(|| {
        let (made, is_made) = mpsc::channel();
        let stay = move || {
            drop(cpal::default_host().devices());
            _ = made.send(());
            loop {
                thread::park();
            }
        };
        if thread::Builder::new().name("patchcue apartment".into()).spawn(stay).is_ok() {
            _ = is_made.recv();
        }
    });
}

#[cfg(all(test, windows))]
mod tests {
    use std::time::Duration;

    use crate::Audio;

    #[test]
    fn an_audio_starts_after_the_thread_of_an_earlier_one_has_ended() {
        let start_and_drop = || {
            let output = Audio::start().output();
            std::thread::sleep(Duration::from_millis(500));
            output
        };
        let first = start_and_drop();
        for _ in 0..3 {
            assert_eq!(start_and_drop(), first);
        }
    }
}
