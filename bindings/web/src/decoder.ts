// Runs `patchcue-decoder.wasm` on the files that it is given: in a worker, or in an offline context's worklet.

import {
  type Answer,
  type Bytes,
  bytesOf,
  type Call,
  DONE,
  Engine,
  failed,
  numbers,
  type Reply,
  type Source,
} from "./engine.js";

/** Has a file's header read. The file is kept under this number until the player closes it. */
export interface Opening {
  file: number;
  name: Bytes;
  source: Source;
}

/** What a play had asked for. */
export interface Page {
  stream: number;
  reply: Reply;
}

/** For the worker. The other end of `port` is the worklet's. */
export type DecoderRequest = { decoder: Blob; port: MessagePort } | { open: Opening };

/** In the order of `Request` in `../wasm/remote.rs`. */
const REQUESTS = ["read_page", "close_stream", "close_file"] as const;
const REQUEST_NUMBERS = 5;

const sizeOf = (source?: Source) => (source instanceof Uint8Array ? source.length : (source?.size ?? 0));

export class Decoder {
  readonly #files = new Map<number, Source>();
  #module?: WebAssembly.Module;
  #engine?: Engine;

  constructor(private readonly wasm: Source) {}

  call(call: Call): Reply {
    try {
      this.#module ??= new WebAssembly.Module(bytesOf(this.wasm));
      const page = { read_file: this.#readFile.bind(this) };
      this.#engine ??= new Engine(new WebAssembly.Instance(this.#module, { page }));
      return this.#engine.call(call);
    } catch (error) {
      // The next call starts a fresh one, which opens its files again.
      this.#engine = undefined;
      return failed(
        error instanceof WebAssembly.RuntimeError ? "it is damaged" : `the decoder has failed: ${error}`,
      );
    }
  }

  open({ file, name, source }: Opening): Reply {
    this.#files.set(file, source);
    const reply = this.call(["open_file", [file, sizeOf(source)], [name]]);
    if (!reply.ok) this.#files.delete(file);
    return reply;
  }

  /** Carries out the player's requests, and sends each page as soon as it has been decoded. */
  serve(requests: Bytes, send: (page: Page) => void): void {
    for (const all = numbers(requests); all.length > 0; ) {
      const [kind = 0, file = 0, stream = 0, ...frames] = all.splice(0, REQUEST_NUMBERS);
      const request = REQUESTS[kind];
      if (request === "read_page") {
        send({
          stream,
          reply: this.call([request, [file, sizeOf(this.#files.get(file)), stream, ...frames], []]),
        });
      } else if (request === "close_stream") {
        this.call([request, [stream], []]);
      } else if (request === "close_file") {
        this.call([request, [file], []]);
        this.#files.delete(file);
      }
    }
  }

  #readFile(file: number, start: number, out: number, length: number): boolean {
    try {
      const bytes = bytesOf((this.#files.get(file) as Source).slice(start, start + length));
      this.#engine?.bytes(out, length).set(bytes);
      return bytes.length === length;
    } catch {
      // As for a file on disk that has changed since it was picked.
      return false;
    }
  }
}

const buffersOf = ({ parts }: Reply) => parts.map((part) => part.buffer);

export function runDecoder(): void {
  let decoder: Decoder;
  const answer = (request: DecoderRequest): Reply => {
    if ("open" in request) return decoder.open(request.open);
    const { port } = request;
    decoder = new Decoder(request.decoder);
    port.onmessage = ({ data }: MessageEvent<Bytes>) =>
      decoder.serve(data, (page) => port.postMessage(page, buffersOf(page.reply)));
    return DONE;
  };
  self.onmessage = ({ data }: MessageEvent<DecoderRequest & { ticket: number }>) =>
    self.postMessage({ ticket: data.ticket, reply: answer(data) } satisfies Answer);
}
