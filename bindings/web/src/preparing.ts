// The worker that prepares a load. `preparer.ts` is the main thread's side of it.

import { Decoder } from "./decoder.js";
import {
  type Answer,
  type Bytes,
  bytesOf,
  type Call,
  Engine,
  failed,
  IMPORTS,
  type Reply,
  type Setup,
  type Source,
} from "./engine.js";

/** A setup starts each load; with no compiler, it is of a built bank. A `file` is the call's last argument. */
export type PreparerRequest =
  | { setup: Setup; compiler?: WebAssembly.Module }
  | { call: Call; file?: Source }
  | { path: Bytes; audio: Source; decoder: Blob };

const start = (module: WebAssembly.Module) => new Engine(new WebAssembly.Instance(module, IMPORTS));

export function runPreparer(): void {
  let player: Engine;
  let compiler: Engine | undefined;
  /** Whichever of those prepares this load. */
  let preparer: Engine;
  let decoder: Decoder | undefined;

  const answer = (request: PreparerRequest): Reply => {
    if ("setup" in request) {
      player ??= start(request.setup.player);
      if (request.compiler) compiler ??= start(request.compiler);
      preparer = request.compiler && compiler ? compiler : player;
      return player.call(request.setup.create);
    }
    if ("audio" in request) {
      decoder ??= new Decoder(request.decoder);
      const clip = decoder.call(["decode_clip", [], [bytesOf(request.audio)]]);
      return clip.ok ? preparer.call(["add_audio", [], [request.path, ...clip.parts]]) : clip;
    }
    const [name, numbers, parts] = request.call;
    const reply = preparer.call([name, numbers, request.file ? [...parts, bytesOf(request.file)] : parts]);
    // The browser then compiles all that the worklet is about to run, here and not there.
    if (name === "parcel" && reply.ok && reply.parts[0]) {
      player.unpackAll(reply.parts[0]);
      for (const name of ["rehearse", "news"]) player.call([name, [], []]);
    }
    return reply;
  };
  const tryToAnswer = (request: PreparerRequest): Reply => {
    try {
      return answer(request);
    } catch (error) {
      // A blob that cannot be read is the fault of one file. Anything else stops the worker.
      if (error instanceof DOMException) return failed(`the browser cannot read it: ${error.name}`);
      throw error;
    }
  };
  self.onmessage = ({ data }: MessageEvent<PreparerRequest & { ticket: number }>) => {
    const reply = tryToAnswer(data);
    const transfer = reply.parts.map((part) => part.buffer);
    self.postMessage({ ticket: data.ticket, reply } satisfies Answer, { transfer });
  };
}
