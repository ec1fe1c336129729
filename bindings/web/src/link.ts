// The main thread's line to two players. The checker answers at once, so a wrong call throws where it
// is made; the worklet plays.

import { call, Tickets, text, unwrap } from "./calls.js";
import * as check from "./check.js";
import { type Command, encode } from "./command.js";
import { Courier } from "./courier.js";
import type { Question, WorkletRequest, WorkletResponse } from "./processor.js";
import type { Ending, Events, Unheard, When } from "./types.js";
import type { Voice } from "./voice.js";
import { type Bytes, type Call, type Engine, numbers } from "./worklet.js";

type OnEnd = (ending: Ending, reason: Unheard) => void;

/** The replies that make one piece of news, which `../wasm/news.rs` describes. */
const NEWS_PARTS = 4;

/**
 * The calls that a game makes for many voices in every frame. They wait for its code to return, and go as
 * one message, since each message leaves garbage that the audio thread must pause to collect.
 */
const STEERING = new Set<Command["kind"]>([
  "Set",
  "Gain",
  "Pan",
  "Pitch",
  "Move",
  "Velocity",
  "Face",
  "Occlude",
  "Send",
  "Global",
  "Listener",
  "ListenerVelocity",
  "Blend",
]);
/** Some hundreds of those, which the audio thread takes in well within a block. */
const BATCH_BYTES = 4096;

export class Link {
  /** The bytes of the commands that have yet to be sent. */
  readonly #batch: number[] = [];
  /** The plays that have not ended, by id. */
  readonly #plays = new Map<string, { voice: Voice; onEnd: OnEnd }>();
  readonly #tickets = new Tickets();
  readonly #courier: Courier;

  constructor(
    private readonly checker: Engine,
    private readonly node: AudioWorkletNode,
  ) {
    node.port.onmessage = ({ data }: MessageEvent<WorkletResponse>) => this.#receive(data);
    // A worklet cannot make a port for itself.
    const { port1: drain, port2 } = new MessageChannel();
    port2.close();
    this.#post({ drain }, [drain]);
    this.#courier = new Courier(
      // A parcel that was only cloned would stay in its event, until the audio thread collected hundreds at once.
      (question) => this.question(question, "parcel" in question ? [question.parcel.buffer] : []),
      node.context,
    );
  }

  /** Calls the checker. */
  check(call: Call): Bytes[] {
    return unwrap(this.checker.call(call));
  }

  /** Calls the worklet, and waits for its replies. */
  ask(call: Call): Promise<Bytes[]> {
    return this.question({ call });
  }

  question(question: Question, transfer: Transferable[] = []): Promise<Bytes[]> {
    return this.#tickets.ask((ticket) => this.#post({ ticket, ...question }, transfer));
  }

  /** Makes a call on the checker, which throws if it is wrong, and then on the worklet. */
  change(change: Call): Promise<unknown> {
    this.check(change);
    this.check(call("catch_up"));
    return this.ask(change);
  }

  /** Checks a command and sends it. `cue` is what its voice plays. */
  send(command: Command, when?: When, cue = ""): void {
    const time = check.when(when);
    const bytes = encode(command, time);
    this.check(call("check", [], bytes, cue));
    if (this.#batch.length === 0) queueMicrotask(() => this.#sendBatch());
    for (const byte of bytes) this.#batch.push(byte);
    const canWait = STEERING.has(command.kind) && (time.at ?? time.on) === undefined;
    if (!canWait || this.#batch.length > BATCH_BYTES) this.#sendBatch(command.kind === "Play");
  }

  /** Gives the worklet a parcel and then the checker its outline, so that no call can come too early. */
  async install(parcel: Bytes, outline: Bytes): Promise<void> {
    await this.#courier.deliver(parcel);
    unwrap(this.checker.unpackAll(outline));
    this.check(call("catch_up"));
  }

  /** Names `voice` in the events of this id, until that ends. */
  follow(id: string, voice: Voice, onEnd: OnEnd): void {
    if (this.#tickets.failure) onEnd("unloaded", "ended");
    else this.#plays.set(id, { voice, onEnd });
  }

  close(reason: string): void {
    this.#post(null);
    this.node.port.close();
    this.#tickets.fail(reason);
    for (const { onEnd } of this.#plays.values()) onEnd("unloaded", "ended");
    this.#plays.clear();
  }

  #sendBatch(hasPlay = false): void {
    if (this.#batch.length > 0) this.#post({ commands: new Uint8Array(this.#batch.splice(0)), hasPlay });
  }

  #post(request: WorkletRequest | null, transfer: Transferable[] = []): void {
    // Nothing overtakes the calls that were made before it.
    this.#sendBatch();
    if (!this.#tickets.failure) this.node.port.postMessage(request, transfer);
  }

  #receive(response: WorkletResponse): void {
    if ("ticket" in response) {
      this.#tickets.settle(response);
      return;
    }
    for (let start = 0; start < response.news.length; start += NEWS_PARTS) {
      const [kind, id, words, figures] = response.news.slice(start, start + NEWS_PARTS);
      this.#hear(text(kind), text(id), text(words), numbers(figures));
    }
  }

  #hear(kind: string, id: string, words: string, [time = 0, first = 0, second = 0]: number[]): void {
    const play = this.#plays.get(id);
    if (kind === "notice") this.#emit(kind, words);
    else if (kind === "beat") this.#emit(kind, { bar: first, beat: second, time });
    else if (!play) return;
    else if (kind === "marker") this.#emit(kind, { voice: play.voice, name: words, time });
    else if (kind === "trigger") this.#emit(kind, { voice: play.voice, name: words, velocity: first, time });
    else {
      this.#plays.delete(id);
      play.onEnd(kind as Ending, words as Unheard);
    }
  }

  #emit<Type extends keyof Events>(type: Type, detail: Events[Type]): void {
    this.node.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
