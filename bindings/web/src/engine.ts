// One instance of a wasm module, on whichever thread.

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

/** A file. Only a worker can read a `Blob`. */
export type Source = Blob | Bytes;

export const DONE: Reply = { ok: true, parts: [] };

/** What the player and the compiler import. */
export const IMPORTS = { page: { milliseconds: Date.now } };

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

export const bytesOf = (source: Source): Bytes =>
  source instanceof Uint8Array ? source : new Uint8Array(new FileReaderSync().readAsArrayBuffer(source));

export const numbers = (bytes?: Bytes): number[] => [
  ...new Float64Array(bytes?.buffer ?? new ArrayBuffer(0)),
];

/** A reply with a message in ASCII, since a worklet has no `TextEncoder`. */
export const failed = (message: string): Reply => ({
  ok: false,
  parts: ["files", message].map((words) => Uint8Array.from(words, (letter) => letter.charCodeAt(0))),
});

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
    for (const part of parts) this.bytes(argument(part.length), part.length).set(part);
    const count = (this.#exports[name as "render"] as Export)(...numbers);
    const replies = [];
    for (let index = 0; index < (count < 0 ? 2 : count); index++) {
      replies.push(this.bytes(reply_start(index), reply_length(index)).slice());
    }
    return { ok: count >= 0, parts: replies };
  }

  render(channels: Float32Array[]): void {
    const count = channels.length;
    const frames = channels[0]?.length ?? 0;
    const start = this.#exports.render(frames, count) >>> 0;
    // A view is emptied when the memory grows.
    if (this.#samples.length !== count * frames) {
      this.#samples = new Float32Array(this.#memory.buffer, start, count * frames);
    }
    const samples = this.#samples;
    for (let channel = 0; channel < count; channel++) {
      const out = channels[channel] as Float32Array;
      for (let frame = 0; frame < frames; frame++) out[frame] = samples[count * frame + channel] as number;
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

  /** A view of its memory. */
  bytes(start: number, length: number): Bytes {
    return new Uint8Array(this.#memory.buffer, start >>> 0, length);
  }
}
