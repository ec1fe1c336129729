// All that runs off the main thread: the audio worklet's processor, and the worker that prepares a
// load. They share a file with `Engine` because bundlers copy such a script as it is, without what
// it imports. `../wasm/player.rs` says which thread does what.

export type Bytes = Uint8Array<ArrayBuffer>;

/** An exported function's name, its numbers, and the bytes that it takes. */
export type Call = [name: string, numbers: (number | bigint)[], parts: Bytes[]];

/** After a failure, the parts are its kind and its message. */
export interface Reply {
  ok: boolean;
  parts: Bytes[];
}

/** What a thread answers to a request with a ticket. */
export interface Answer {
  ticket: number;
  reply: Reply;
}

export interface Setup {
  player: WebAssembly.Module;
  create: Call;
}

/** For the worklet. `play` is the id of the voice that a command starts, and `steps` are of unpacking. */
export type WorkletRequest =
  | { command: Bytes; play?: string }
  | ({ ticket: number } & ({ call: Call } | { parcel: Bytes } | { steps: number }));

export type WorkletResponse = Answer | { news: Bytes[] } | { failure: Reply; play?: string };

/** For the worker. A setup starts each load; with no compiler, it is of a built bank. */
export type WorkerRequest = { ticket: number } & (
  | { call: Call }
  | { setup: Setup; compiler?: WebAssembly.Module }
);

export const WORKER_NAME = "patchcue loader";

const DONE: Reply = { ok: true, parts: [] };

/** Where the piece of a parcel that begins at `start` ends. Its first four bytes give its length. */
export const pieceEnd = (parcel: Bytes, start: number): number =>
  start + 4 + new DataView(parcel.buffer, parcel.byteOffset).getUint32(start, true);

type Export = (...numbers: (number | bigint)[]) => number;

/** One instance of a wasm module. */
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

  /** Takes in a parcel, and pauses between steps. */
  *unpack(parcel: Bytes): Generator<void, Reply> {
    for (let start = 0; start < parcel.length; ) {
      if (start > 0) yield;
      const end = pieceEnd(parcel, start);
      let reply = this.call(["unpack", [], [parcel.subarray(start + 4, end)]]);
      while (reply.ok && reply.parts.length > 0) {
        yield;
        reply = this.call(["unpack", [], []]);
      }
      if (!reply.ok) return reply;
      start = end;
    }
    return DONE;
  }

  /** Takes in a parcel with no pause. */
  unpackAll(parcel: Bytes): Reply {
    const steps = this.unpack(parcel);
    for (;;) {
      const step = steps.next();
      if (step.done) return step.value;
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
    /** The parcels that are waiting, oldest first. Each block is followed by one step of the first. */
    readonly #parcels: { ticket: number; bytes: Bytes; steps: Generator<void, Reply> }[] = [];
    #rendered = 0;
    #newsAt = 0;
    /** The context's frame on which the runtime's clock read zero. */
    #origin = 0;

    constructor({ processorOptions: { player, create } }: { processorOptions: Setup }) {
      super();
      this.#engine = new Engine(new WebAssembly.Instance(player));
      this.#engine.call(create);
      this.port.onmessage = ({ data }: MessageEvent<WorkletRequest | null>) => {
        if (data && this.#engine) this.#answer(this.#engine, data);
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
        else this.#unpackStep();
      }
      return this.#engine !== undefined;
    }

    #followClock(): void {
      // Chromium now and then gives a stale `currentFrame`, but never an early one.
      this.#origin = Math.max(this.#origin, currentFrame - this.#rendered);
    }

    #answer(engine: Engine, request: WorkletRequest): void {
      if ("command" in request) {
        this.#followClock();
        const reply = engine.call(["run", [this.#origin / sampleRate], [request.command]]);
        if (!reply.ok) this.#post({ failure: reply, play: request.play });
      } else if ("parcel" in request) {
        this.#parcels.push({
          ticket: request.ticket,
          bytes: request.parcel,
          steps: engine.unpack(request.parcel),
        });
      } else if ("steps" in request) {
        for (let step = 0; step < request.steps; step++) this.#unpackStep();
        this.#post({ ticket: request.ticket, reply: DONE });
      } else {
        this.#post({ ticket: request.ticket, reply: engine.call(request.call) });
      }
    }

    #unpackStep(): void {
      const parcel = this.#parcels[0];
      const step = parcel?.steps.next();
      if (!parcel || !step?.done) return;
      this.#parcels.shift();
      // Frees it now, where the browser can. The collector would free hundreds in one long pause.
      (parcel.bytes.buffer as { transfer?(length: number): unknown }).transfer?.(0);
      this.#post({ ticket: parcel.ticket, reply: step.value });
    }

    #tellNews(engine: Engine): void {
      this.#newsAt = this.#rendered + FRAMES_BETWEEN_NEWS;
      const { parts } = engine.call(NEWS);
      if (parts.length > 0) this.#post({ news: parts });
    }

    #post(response: WorkletResponse): void {
      this.port.postMessage(response);
    }
  }
  registerProcessor("patchcue", Processor);
}

if ("DedicatedWorkerGlobalScope" in globalThis && self.name === WORKER_NAME) {
  let player: Engine;
  let compiler: Engine | undefined;
  /** Whichever of those prepares this load. */
  let preparer: Engine;

  const answer = (request: WorkerRequest): Reply => {
    if ("setup" in request) {
      player ??= new Engine(new WebAssembly.Instance(request.setup.player));
      if (request.compiler) compiler ??= new Engine(new WebAssembly.Instance(request.compiler));
      preparer = request.compiler && compiler ? compiler : player;
      return player.call(request.setup.create);
    }
    const reply = preparer.call(request.call);
    // The browser then compiles all that the worklet is about to run, here and not there.
    if (request.call[0] === "parcel" && reply.ok && reply.parts[0]) {
      player.unpackAll(reply.parts[0]);
      for (const name of ["rehearse", "news"]) player.call([name, [], []]);
    }
    return reply;
  };
  self.onmessage = ({ data }: MessageEvent<WorkerRequest>) => {
    const reply = answer(data);
    const transfer = reply.parts.map((part) => part.buffer);
    self.postMessage({ ticket: data.ticket, reply } satisfies Answer, { transfer });
  };
}
