// The main thread's line to the worker that prepares loads. The worker is stopped soon after the last
// of them, since that is the only way for wasm to give its memory back.

import { call, Tickets } from "./calls.js";
import {
  type Answer,
  type Bytes,
  type Call,
  type Setup,
  WORKER_NAME,
  type WorkerRequest,
} from "./worklet.js";

const IDLE_MILLISECONDS = 2000;

export class Preparer {
  #worker?: Worker;
  #tickets = new Tickets();
  #idle?: number;
  #isClosed = false;

  constructor(
    private readonly script: URL,
    private readonly setup: Setup,
    private readonly rate: number,
  ) {}

  /** Starts a load: of text if there is a compiler, or else of a built bank. */
  async begin(compiler?: WebAssembly.Module): Promise<void> {
    clearTimeout(this.#idle);
    if (!this.#worker && !this.#isClosed) this.#start();
    await this.#tickets.ask((ticket) => this.#post({ ticket, setup: this.setup, compiler }));
    await this.ask(call("begin_load", [this.rate]));
  }

  /** The call's bytes are moved to the worker, and are empty afterwards. */
  ask(call: Call): Promise<Bytes[]> {
    const transfer = call[2].map((part) => part.buffer);
    return this.#tickets.ask((ticket) => this.#post({ ticket, call }, transfer));
  }

  end(): void {
    this.#idle = setTimeout(() => this.#stop("no load is under way"), IDLE_MILLISECONDS);
  }

  close(reason: string): void {
    this.#isClosed = true;
    this.#stop(reason);
  }

  #start(): void {
    this.#tickets = new Tickets();
    this.#worker = new Worker(ownOrigin(this.script), { type: "module", name: WORKER_NAME });
    this.#worker.onmessage = ({ data }: MessageEvent<Answer>) => this.#tickets.settle(data);
    this.#worker.onerror = ({ message }) =>
      this.#stop(`the worker that loads has failed: ${message ?? `it could not start from ${this.script}`}`);
  }

  #stop(reason: string): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#tickets.fail(reason);
  }

  #post(request: WorkerRequest, transfer: Transferable[] = []): void {
    this.#worker?.postMessage(request, transfer);
  }
}

/** A worker's script cannot be on another origin, such as a CDN's, but it can import one that is. */
function ownOrigin(script: URL): URL | string {
  if (script.origin === origin) return script;
  return URL.createObjectURL(new Blob([`import ${JSON.stringify(script)}`], { type: "text/javascript" }));
}
