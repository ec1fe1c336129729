//! `patchcue.wasm`, which has no parser. A page runs it on three threads:
//!
//! - The audio worklet plays (`host`), and takes in new cues a little at a time (`unpack`).
//! - The main thread has a checker: a host with the same names and no sound, so that a wrong call can
//!   throw where it is made.
//! - While something loads, a worker does all that is slow (`prepare`), and hands the result to the
//!   other two as a `parcel`. For text, the worker runs `compiler.rs` in place of `built`.

#![expect(unsafe_code, reason = "JavaScript needs unmangled names; no pointer is followed")]

mod built;
mod exchange;
mod host;
mod parcel;
mod prepare;
mod report;
mod store;
mod unpack;

use built::Built as Source;
