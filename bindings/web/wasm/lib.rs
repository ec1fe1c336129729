//! The module that `src/worklet.ts` calls. A page runs two instances of it: one in the audio worklet,
//! which plays, and a twin on the main thread, which checks each call and makes each clip first.

#![expect(unsafe_code, reason = "JavaScript needs unmangled names; no pointer is followed")]

mod control;
mod exchange;
mod host;
mod loading;
mod store;
