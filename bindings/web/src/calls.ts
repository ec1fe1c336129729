// Calls on a wasm module, and the replies to them.

import type { Answer, Bytes, Call, Reply } from "./engine.js";
import { PatchcueError } from "./error.js";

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

/** Replies that come in pairs, by the text of the first. */
export function* named(parts: Bytes[]): Generator<[string, Bytes | undefined]> {
  for (let index = 0; index < parts.length; index += 2) yield [text(parts[index]), parts[index + 1]];
}

export const reason = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The requests that another thread has yet to answer. */
export class Tickets {
  readonly #waiting = new Map<number, { resolve(reply: Reply): void; reject(error: Error): void }>();
  #serial = 0;
  /** Why no answer will come, if none will. */
  failure?: PatchcueError;

  /** Has `send` make a request with a new ticket, and waits for its answer. */
  async ask(send: (ticket: number) => void): Promise<Bytes[]> {
    if (this.failure) throw this.failure;
    const ticket = ++this.#serial;
    send(ticket);
    return unwrap(await new Promise((resolve, reject) => this.#waiting.set(ticket, { resolve, reject })));
  }

  settle({ ticket, reply }: Answer): void {
    this.#waiting.get(ticket)?.resolve(reply);
    this.#waiting.delete(ticket);
  }

  fail(reason: string): void {
    this.failure ??= new PatchcueError("invalid", reason);
    for (const { reject } of this.#waiting.values()) reject(this.failure);
    this.#waiting.clear();
  }
}
