// The main thread's line to the two instances. The twin answers at once, so a wrong call throws where
// it is made; the worklet plays.

import * as check from "./check.js";
import { PatchcueError } from "./error.js";
import type { Ending } from "./types.js";
import type { Bytes, Call, Engine, Reply, Request, Response } from "./worklet.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export const text = (bytes?: Bytes): string => decoder.decode(bytes);

export function call(name: string, numbers: Call[1] = [], ...parts: (string | Bytes)[]): Call {
  return [name, numbers, parts.map((part) => (part instanceof Uint8Array ? part : encoder.encode(part)))];
}

export function unwrap({ ok, parts }: Reply): Bytes[] {
  if (ok) return parts;
  throw new PatchcueError(text(parts[0]) as PatchcueError["kind"], text(parts[1]));
}

export class Link {
  /** What to tell when each voice ends. */
  readonly #endings = new Map<number, (ending: Ending) => void>();
  readonly #answers = new Map<number, Asker>();
  #serial = 0;
  #closure?: PatchcueError;

  constructor(
    private readonly twin: Engine,
    private readonly port: MessagePort,
    private readonly notice: (message: string) => void,
  ) {
    port.onmessage = ({ data }: MessageEvent<Response>) => this.#receive(data);
  }

  nextId(): number {
    this.#serial = (this.#serial + 1) >>> 0;
    return this.#serial;
  }

  /** Calls the twin alone. */
  check(call: Call): Bytes[] {
    return unwrap(this.twin.call(call));
  }

  /** Calls the worklet for a time on the context's clock, and does not wait. */
  send(call: Call, when?: number): void {
    this.#post({ call, when: check.number("when", when ?? Number.NaN) });
  }

  /** Calls the worklet, and waits for its replies. */
  async ask(call: Call): Promise<Bytes[]> {
    if (this.#closure) throw this.#closure;
    const ticket = this.nextId();
    this.#post({ call, ticket });
    return unwrap(await new Promise((resolve, reject) => this.#answers.set(ticket, { resolve, reject })));
  }

  /** Calls the twin and, if that goes well, the worklet. */
  async both(call: Call): Promise<void> {
    this.check(call);
    await this.ask(call);
  }

  changeMix(when: number | undefined, numbers: number[], ...words: string[]): void {
    this.check(call("change_mix", [Number.NaN, ...numbers], ...words));
    this.send(call("change_mix", numbers, ...words), when);
  }

  ending(voice: number): Promise<Ending> {
    return new Promise((resolve) =>
      this.#closure ? resolve("unloaded") : this.#endings.set(voice, resolve),
    );
  }

  close(reason: string): void {
    this.#post(null);
    this.port.close();
    this.#closure ??= new PatchcueError("invalid", reason);
    for (const { reject } of this.#answers.values()) reject(this.#closure);
    for (const voice of this.#endings.keys()) this.#end(voice, "unloaded");
    this.#answers.clear();
  }

  #post(request: Request | null): void {
    if (!this.#closure) this.port.postMessage(request);
  }

  #end(voice: number, ending: Ending): void {
    this.#endings.get(voice)?.(ending);
    this.#endings.delete(voice);
  }

  #receive(response: Response): void {
    if ("ticket" in response) {
      this.#answers.get(response.ticket)?.resolve(response.reply);
      this.#answers.delete(response.ticket);
    } else if ("news" in response) {
      for (const [subject, news] of pairs(response.news)) {
        if (subject === "notice") this.notice(news);
        else this.#end(Number(subject), news as Ending);
      }
    } else if (response.failed[0] === "play") {
      this.#end(Number(response.failed[1][1]), "refused");
    } else {
      this.notice(text(response.reply.parts[1]));
    }
  }
}

interface Asker {
  resolve(reply: Reply): void;
  reject(error: Error): void;
}

export function* pairs(parts: Bytes[]): Generator<[string, string]> {
  for (let index = 0; index < parts.length; index += 2) yield [text(parts[index]), text(parts[index + 1])];
}
