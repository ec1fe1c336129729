// The main thread's line to two players. The checker answers at once, so a wrong call throws where it
// is made; the worklet plays.

import { call, pairs, Tickets, text, unwrap } from "./calls.js";
import * as check from "./check.js";
import { type Command, encode } from "./command.js";
import { Courier } from "./courier.js";
import type { Ending } from "./types.js";
import type { Bytes, Call, Engine, WorkletRequest, WorkletResponse } from "./worklet.js";

export class Link {
  /** What to tell when each voice ends. */
  readonly #endings = new Map<string, (ending: Ending) => void>();
  readonly #tickets = new Tickets();
  readonly #courier: Courier;

  constructor(
    private readonly checker: Engine,
    private readonly node: AudioWorkletNode,
    private readonly notice: (message: string) => void,
  ) {
    node.port.onmessage = ({ data }: MessageEvent<WorkletResponse>) => this.#receive(data);
    this.#courier = new Courier(
      (request) => this.#tickets.ask((ticket) => this.#post({ ticket, ...request })),
      node.context,
    );
  }

  /** Calls the checker. */
  check(call: Call): Bytes[] {
    return unwrap(this.checker.call(call));
  }

  /** Calls the worklet, and waits for its replies. */
  ask(call: Call): Promise<Bytes[]> {
    return this.#tickets.ask((ticket) => this.#post({ ticket, call }));
  }

  /** Checks a command and sends it, for a time on the context's clock. `cue` is what its voice plays. */
  send(command: Command, when?: number, cue = ""): void {
    const at = check.number("when", when ?? Number.NaN);
    const bytes = encode(command, Number.isNaN(at) ? undefined : at);
    this.check(call("check", [], bytes, cue));
    this.#post({ command: bytes, play: command.kind === "Play" ? command.id : undefined });
  }

  /** Gives the worklet a parcel and then the checker its outline, so that no call can come too early. */
  async install(parcel: Bytes, outline: Bytes): Promise<void> {
    await this.#courier.deliver(parcel);
    unwrap(this.checker.unpackAll(outline));
    this.check(call("catch_up"));
  }

  /** Throws at once if there is no such cue. */
  unload(cue: string): Promise<unknown> {
    this.check(call("unload", [], cue));
    this.check(call("catch_up"));
    return this.ask(call("unload", [], cue));
  }

  ending(voice: string): Promise<Ending> {
    return new Promise((resolve) =>
      this.#tickets.failure ? resolve("unloaded") : this.#endings.set(voice, resolve),
    );
  }

  close(reason: string): void {
    this.#post(null);
    this.node.port.close();
    this.#tickets.fail(reason);
    for (const voice of this.#endings.keys()) this.#end(voice, "unloaded");
  }

  #post(request: WorkletRequest | null): void {
    // A parcel that was only cloned would stay in its event, until the audio thread collected hundreds at once.
    const transfer = request && "parcel" in request ? [request.parcel.buffer] : [];
    if (!this.#tickets.failure) this.node.port.postMessage(request, transfer);
  }

  #end(voice: string, ending: Ending): void {
    this.#endings.get(voice)?.(ending);
    this.#endings.delete(voice);
  }

  #receive(response: WorkletResponse): void {
    if ("ticket" in response) {
      this.#tickets.settle(response);
    } else if ("news" in response) {
      for (const [subject, news] of pairs(response.news)) {
        if (subject === "notice") this.notice(news);
        else this.#end(subject, news as Ending);
      }
    } else if (response.play !== undefined) {
      this.#end(response.play, "refused");
    } else {
      this.notice(text(response.failure.parts[1]));
    }
  }
}
