// The script of all that runs off the main thread: the audio worklet, the worker that prepares a load, and
// the worker that decodes recordings. `../wasm/player.rs` says which thread does what.
//
// Bundlers copy such a script as it is, without what it imports, so it is built as one file. For that, the
// main thread takes any value that it shares with these from here.

import { runDecoder } from "./decoder.js";
import { runPreparer } from "./preparing.js";
import { registerPlayer } from "./processor.js";

export * from "./engine.js";

export const WORKERS = { preparer: "patchcue loader", decoder: "patchcue decoder" };

if ("registerProcessor" in globalThis) registerPlayer();
if ("DedicatedWorkerGlobalScope" in globalThis) {
  if (self.name === WORKERS.preparer) runPreparer();
  if (self.name === WORKERS.decoder) runDecoder();
}
