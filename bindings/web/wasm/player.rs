//! `patchcue.wasm`, which has no parser. A page runs it on three threads:
//!
//! - The audio worklet plays (`host`), and takes in new cues a little at a time (`unpack`).
//! - The main thread has a checker: a host with the same names and no sound, so that a wrong call can
//!   throw where it is made.
//! - While something loads, a worker does all that is slow (`prepare`), and hands the result to the
//!   other two as a `parcel`. For text, the worker runs `compiler.rs` in place of `built`.
//!
//! Audio files are read by `decoder.rs`. That worker runs it for `File` nodes. A second worker runs it for
//! recordings, and sends their pages straight to the worklet (`remote`).

#![expect(unsafe_code, reason = "JavaScript needs unmangled names; no pointer is followed")]

mod built;
mod exchange;
mod host;
mod news;
mod parcel;
mod piece;
mod prepare;
mod remote;
mod report;
mod store;
mod unpack;

use built::Built as Source;
