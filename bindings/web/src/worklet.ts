// One instance of the wasm module, and the processor that runs one on the audio thread. They share a
// file because bundlers copy a worklet's script as it is, without what it imports.

export type Bytes = Uint8Array<ArrayBuffer>;

/** An exported function's name, its numbers, and the bytes that it takes. */
export type Call = [name: string, numbers: (number | bigint)[], parts: Bytes[]];

/** After a failure, the parts are its kind and its message. */
export interface Reply {
  ok: boolean;
  parts: Bytes[];
}

/** A request with a ticket is answered. */
export interface Request {
  call: Call;
  ticket?: number;
  /** A time on the context's clock, or NaN, to go before the call's numbers. */
  when?: number;
}

export type Response = { ticket: number; reply: Reply } | { news: Bytes[] } | { failed: Call; reply: Reply };

export interface Setup {
  module: WebAssembly.Module;
  create: Call;
}

type Export = (...numbers: (number | bigint)[]) => number;

export class Engine {
  readonly #exports: Record<"argument" | "reply_start" | "reply_length" | "render", Export>;
  readonly #memory: WebAssembly.Memory;
  #samples = new Float32Array();

  constructor({ exports }: WebAssembly.Instance) {
    this.#exports = exports as Record<string, Export>;
    this.#memory = exports.memory as WebAssembly.Memory;
  }

  call([name, numbers, parts]: Call): Reply {
    const { argument, reply_start, reply_length } = this.#exports;
    for (const part of parts) this.#bytes(argument(part.length), part.length).set(part);
    const count = (this.#exports[name as "render"] as Export)(...numbers);
    const replies = [];
    for (let index = 0; index < (count < 0 ? 2 : count); index++) {
      replies.push(this.#bytes(reply_start(index), reply_length(index)).slice());
    }
    return { ok: count >= 0, parts: replies };
  }

  render(left: Float32Array, right: Float32Array): void {
    const start = this.#exports.render(left.length) >>> 0;
    // A view is emptied when the memory grows.
    if (this.#samples.length !== 2 * left.length) {
      this.#samples = new Float32Array(this.#memory.buffer, start, 2 * left.length);
    }
    const samples = this.#samples;
    for (let frame = 0; frame < left.length; frame++) {
      left[frame] = samples[2 * frame] as number;
      right[frame] = samples[2 * frame + 1] as number;
    }
  }

  #bytes(start: number, length: number): Bytes {
    return new Uint8Array(this.#memory.buffer, start >>> 0, length);
  }
}

declare const currentFrame: number;
declare const sampleRate: number;
declare const AudioWorkletProcessor: new () => { port: MessagePort };
declare function registerProcessor(name: string, processor: unknown): void;

const NEWS: Call = ["news", [], []];
const FRAMES_BETWEEN_NEWS = 1024;

if ("registerProcessor" in globalThis) {
  class Processor extends AudioWorkletProcessor {
    #engine?: Engine;
    #rendered = 0;
    #newsAt = 0;
    /** The context's frame on which the runtime's clock read zero. */
    #origin = 0;

    constructor({ processorOptions: { module, create } }: { processorOptions: Setup }) {
      super();
      this.#engine = new Engine(new WebAssembly.Instance(module));
      this.#engine.call(create);
      this.port.onmessage = ({ data }: MessageEvent<Request | null>) => {
        if (data) this.#answer(data);
        else this.#engine = undefined;
      };
    }

    process(_: Float32Array[][], outputs: Float32Array[][]): boolean {
      const left = outputs[0]?.[0];
      if (this.#engine && left) {
        this.#followClock();
        this.#engine.render(left, outputs[0]?.[1] ?? left);
        this.#rendered += left.length;
        if (this.#rendered >= this.#newsAt) this.#tellNews(this.#engine);
      }
      return this.#engine !== undefined;
    }

    #followClock(): void {
      // Chromium now and then gives a stale `currentFrame`, but never an early one.
      this.#origin = Math.max(this.#origin, currentFrame - this.#rendered);
    }

    #answer({ call, ticket, when }: Request): void {
      if (!this.#engine) return;
      this.#followClock();
      if (when !== undefined) call[1].unshift(when - this.#origin / sampleRate);
      const reply = this.#engine.call(call);
      if (ticket !== undefined) this.#post({ ticket, reply });
      else if (!reply.ok) this.#post({ failed: call, reply });
    }

    #tellNews(engine: Engine): void {
      this.#newsAt = this.#rendered + FRAMES_BETWEEN_NEWS;
      const { parts } = engine.call(NEWS);
      if (parts.length > 0) this.#post({ news: parts });
    }

    #post(response: Response): void {
      this.port.postMessage(response);
    }
  }
  registerProcessor("patchcue", Processor);
}
