// The main thread's line to the worker that prepares loads. The worker is stopped soon after the last
// of them, since that is the only way for wasm to give its memory back.

import { call } from "./calls.js";
import { PatchcueError } from "./error.js";
import type { PreparerRequest } from "./preparing.js";
import { Thread } from "./thread.js";
import { type Bytes, type Call, type Setup, type Source, WORKERS } from "./worklet.js";

const IDLE_MILLISECONDS = 2000;

export class Preparer {
  #thread?: Thread<PreparerRequest>;
  #idle?: number;
  #whyClosed?: string;

  constructor(
    private readonly script: URL,
    private readonly setup: Setup,
    private readonly rate: number,
  ) {}

  /** Starts a load: of text if there is a compiler, or else of a built bank. */
  async begin(compiler?: WebAssembly.Module): Promise<void> {
    clearTimeout(this.#idle);
    if (this.#whyClosed) throw new PatchcueError("invalid", this.#whyClosed);
    if (!this.#thread?.isRunning) this.#thread = new Thread(this.script, WORKERS.preparer);
    await this.#send({ setup: this.setup, compiler });
    await this.ask(call("begin_load", [this.rate]));
  }

  ask(call: Call): Promise<Bytes[]> {
    return this.#send({ call });
  }

  /** Makes a call that takes a path and a file. */
  give(name: string, path: string, file: Source): Promise<Bytes[]> {
    return this.#send({ call: call(name, [], path), file }, file);
  }

  giveAudio(path: string, audio: Source, decoder: Blob): Promise<unknown> {
    return this.#send({ path: new TextEncoder().encode(path), audio, decoder }, audio);
  }

  end(): void {
    this.#idle = setTimeout(() => this.#thread?.stop("no load is under way"), IDLE_MILLISECONDS);
  }

  close(reason: string): void {
    this.#whyClosed = reason;
    this.#thread?.stop(reason);
  }

  /** If `moved` is bytes, they are empty afterwards. */
  #send(request: PreparerRequest, moved?: Source): Promise<Bytes[]> {
    const thread = this.#thread as Thread<PreparerRequest>;
    return thread.ask(request, moved instanceof Uint8Array ? [moved.buffer] : []);
  }
}
