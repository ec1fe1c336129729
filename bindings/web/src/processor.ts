// The audio worklet's processor. `link.ts` is the main thread's side of it.

import { Decoder, type Opening, type Page } from "./decoder.js";
import {
  type Answer,
  type Bytes,
  type Call,
  DONE,
  Engine,
  IMPORTS,
  type Reply,
  type Setup,
} from "./engine.js";

/**
 * `steps` are of unpacking. Recordings come from the worker at the other end of `port`. An offline context
 * would outrun that, so it is given the `decoder` itself, and the files to `open`.
 */
export type Question =
  | { call: Call }
  | { parcel: Bytes }
  | { steps: number }
  | { port: MessagePort }
  | { decoder: Bytes }
  | { open: Opening };

/** `drain` is a port that leads nowhere. */
export type WorkletRequest =
  { commands: Bytes; hasPlay: boolean } | { drain: MessagePort } | ({ ticket: number } & Question);

export type WorkletResponse = Answer | { news: Bytes[] };

declare const currentFrame: number;
declare const sampleRate: number;
declare const AudioWorkletProcessor: new () => { port: MessagePort };
declare function registerProcessor(name: string, processor: unknown): void;

const FEED: Call = ["feed", [], []];
/** Two of the runtime's blocks. It falls on a call that has no block to render. */
const FRAMES_BETWEEN_NEWS = 512;

export function registerPlayer(): void {
  class Processor extends AudioWorkletProcessor {
    #engine?: Engine;
    /** The parcels that are waiting, oldest first. Each block is followed by one step of the first. */
    readonly #parcels: { ticket: number; bytes: Bytes; steps: Generator<void, Reply> }[] = [];
    #rendered = 0;
    #newsAt = FRAMES_BETWEEN_NEWS;
    /** The context's frame on which the runtime's clock read zero. */
    #origin = 0;
    #drain?: MessagePort;
    #decoderPort?: MessagePort;
    #ownDecoder?: Decoder;
    /** A play may have a page to collect, or one to ask for. */
    #needsFeeding = false;

    constructor({ processorOptions: { player, create } }: { processorOptions: Setup }) {
      super();
      this.#engine = new Engine(new WebAssembly.Instance(player, IMPORTS));
      this.#engine.call(create);
      this.port.onmessage = ({ data }: MessageEvent<WorkletRequest | null>) => {
        if (data && this.#engine) this.#receive(this.#engine, data);
        else this.#close();
      };
    }

    process(_: Float32Array[][], [channels]: Float32Array[][]): boolean {
      const engine = this.#engine;
      if (!engine || !channels?.[0]) return engine !== undefined;
      this.#followClock();
      this.#feed(engine);
      engine.render(channels);
      this.#rendered += channels[0].length;
      if (this.#rendered >= this.#newsAt) {
        this.#newsAt = this.#rendered + FRAMES_BETWEEN_NEWS;
        this.#tell(engine, "news");
        this.#needsFeeding = true;
      } else {
        this.#unpackStep();
      }
      return true;
    }

    #followClock(): void {
      // Chromium now and then gives a stale `currentFrame`, but never an early one.
      this.#origin = Math.max(this.#origin, currentFrame - this.#rendered);
    }

    #receive(engine: Engine, request: WorkletRequest): void {
      if ("commands" in request) {
        this.#followClock();
        this.#tell(engine, "run", request.commands);
        this.#needsFeeding ||= request.hasPlay;
      } else if ("drain" in request) {
        this.#drain = request.drain;
      } else if ("parcel" in request) {
        const { ticket, parcel } = request;
        this.#parcels.push({ ticket, bytes: parcel, steps: engine.unpack(parcel) });
      } else {
        this.#post({ ticket: request.ticket, reply: this.#answer(engine, request) });
      }
    }

    #answer(engine: Engine, question: Exclude<Question, { parcel: Bytes }>): Reply {
      if ("call" in question) return engine.call(question.call);
      if ("open" in question) return this.#ownDecoder?.open(question.open) ?? DONE;
      if ("steps" in question) {
        for (let step = 0; step < question.steps; step++) this.#unpackStep();
      } else if ("decoder" in question) {
        this.#ownDecoder = new Decoder(question.decoder);
      } else {
        this.#decoderPort = question.port;
        question.port.onmessage = ({ data }: MessageEvent<Page>) => this.#takePage(data);
      }
      return DONE;
    }

    /** Asks for the pages that plays need. With a decoder of its own, it goes on until they have them all. */
    #feed(engine: Engine): void {
      this.#needsFeeding ||= this.#ownDecoder !== undefined;
      while (this.#needsFeeding && (this.#decoderPort || this.#ownDecoder)) {
        this.#needsFeeding = false;
        const [requests] = engine.call(FEED).parts;
        if (!requests) return;
        this.#decoderPort?.postMessage(requests);
        this.#ownDecoder?.serve(requests, (page) => this.#takePage(page));
      }
    }

    #takePage({ stream, reply }: Page): void {
      this.#engine?.call(["take_page", [stream, Number(reply.ok)], reply.parts]);
      this.#free(reply.parts);
      this.#needsFeeding = true;
    }

    #unpackStep(): void {
      const parcel = this.#parcels[0];
      const step = parcel?.steps.next();
      if (!parcel || !step?.done) return;
      this.#parcels.shift();
      this.#free([parcel.bytes]);
      this.#post({ ticket: parcel.ticket, reply: step.value });
    }

    /**
     * Chromium keeps what a message brought until it is sent on, or else until the collector frees a
     * thousand such buffers in one pause, which is heard as a gap.
     */
    #free(parts: Bytes[]): void {
      const transfer = parts.map((part) => part.buffer);
      this.#drain?.postMessage(null, { transfer });
    }

    /** Makes a call that replies with news, and passes that on. */
    #tell(engine: Engine, name: string, ...parts: Bytes[]): void {
      const news = engine.call([name, [this.#origin / sampleRate], parts]);
      if (news.ok && news.parts.length > 0) this.#post({ news: news.parts });
    }

    #post(response: WorkletResponse): void {
      this.port.postMessage(response);
    }

    #close(): void {
      this.#engine = undefined;
      this.#ownDecoder = undefined;
      this.#decoderPort?.close();
    }
  }
  registerProcessor("patchcue", Processor);
}
