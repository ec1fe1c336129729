//! Messages, the progress bar and Ctrl-C. A closed pipe is no reason to panic, so nothing here uses `println!`.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use patchcue_tools::{Error, Progress};
use signal_hook::consts::{SIGINT, SIGTERM};

const STEPS: f32 = 1000.0;
/// Work that is over sooner shows no bar.
const TICK: Duration = Duration::from_millis(150);

/// Writes a result to standard output.
pub fn print(text: impl Display) -> Result<(), Error> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(Error::writing(Path::new("standard output"))),
    }
}

/// Writes to standard error.
pub fn tell(text: impl Display) {
    _ = writeln!(io::stderr(), "{text}");
}

pub fn fail(reason: impl Display) -> ExitCode {
    tell(format_args!("error: {reason}"));
    ExitCode::FAILURE
}

/// Does `work` so that a signal cancels it, which lets it clean up, and then ends the program.
pub fn interruptible<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        // These fail only for signals that cannot be caught. A second signal ends the program at once.
        _ = signal_hook::flag::register_conditional_default(signal, flag.clone());
        _ = signal_hook::flag::register(signal, flag.clone());
    }
    // Caught, a limit on the size of files is an error like a full disk.
    #[cfg(unix)]
    drop(signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default()));
    let progress = Progress::cancelled_by(flag);
    let result = work(&progress);
    if progress.is_cancelled() {
        // A shell stops a script only if its child dies of the signal.
        _ = signal_hook::low_level::emulate_default_handler(SIGINT);
    }
    result
}

/// As [`interruptible`], with a progress bar if standard error is a terminal.
pub fn with_bar<T>(work: impl FnOnce(&Progress) -> T) -> T {
    interruptible(|progress| {
        thread::scope(|scope| {
            let (_working, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left");
                let bar = ProgressBar::new(STEPS as u64)
                    .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
                while ended.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                    bar.set_position((progress.fraction() * STEPS) as u64);
                }
                bar.finish_and_clear();
            });
            work(progress)
        })
    })
}
