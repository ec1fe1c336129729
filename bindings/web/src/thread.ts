// The main thread's line to a worker.

import { Tickets } from "./calls.js";
import type { Answer, Bytes } from "./engine.js";

export class Thread<Request> {
  readonly #worker: Worker;
  readonly #tickets = new Tickets();

  /** `name` says which of its jobs the script does. */
  constructor(script: URL, name: string) {
    this.#worker = new Worker(ownOrigin(script), { type: "module", name });
    this.#worker.onmessage = ({ data }: MessageEvent<Answer>) => this.#tickets.settle(data);
    this.#worker.onerror = ({ message }) =>
      this.stop(`the worker "${name}" has failed: ${message ?? `it could not start from ${script}`}`);
  }

  get isRunning(): boolean {
    return !this.#tickets.failure;
  }

  ask(request: Request, transfer: Transferable[] = []): Promise<Bytes[]> {
    return this.#tickets.ask((ticket) => this.#worker.postMessage({ ticket, ...request }, transfer));
  }

  /** All that it has been or will be asked fails with this reason. */
  stop(reason: string): void {
    this.#worker.terminate();
    this.#tickets.fail(reason);
  }
}

/** A worker's script cannot be on another origin, such as a CDN's, but it can import one that is. */
function ownOrigin(script: URL): URL | string {
  if (script.origin === origin) return script;
  return URL.createObjectURL(new Blob([`import ${JSON.stringify(script)}`], { type: "text/javascript" }));
}
