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

export class Link {
  /** The plays that have not ended, by id. */
  readonly #plays = new Map<string, { voice: Voice; onEnd: OnEnd }>();
  readonly #tickets = new Tickets();
  readonly #courier: Courier;

  constructor(
    private readonly checker: Engine,
    private readonly node: AudioWorkletNode,
  ) {
    node.port.onmessage = ({ data }: MessageEvent<WorkletResponse>) => this.#receive(data);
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
    const bytes = encode(command, check.when(when));
    this.check(call("check", [], bytes, cue));
    this.#post({ command: bytes, isPlay: command.kind === "Play" });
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

  #post(request: WorkletRequest | null, transfer: Transferable[] = []): void {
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
