import { call } from "./calls.js";
import * as check from "./check.js";
import type { Link } from "./link.js";
import type { Tempo, When } from "./types.js";
import { numbers } from "./worklet.js";

/** The game's controls of one bus. They come on top of the mixer's. */
export class Bus {
  readonly name: string;
  readonly #link: Link;

  /** @internal */
  constructor(link: Link, name: string) {
    link.check(call("bus_level", [], check.string("bus", name)));
    this.#link = link;
    this.name = name;
  }

  /** Changes its linear gain over 20 ms. */
  setGain(gain: number, when?: When): void {
    this.#link.send({ kind: "BusGain", bus: this.name, gain: check.number("gain", gain) }, when);
  }

  /** Silences it, or brings it back, over 20 ms. Its voices go on. */
  setMuted(isMuted: boolean, when?: When): void {
    this.#link.send({ kind: check.flag("isMuted", isMuted) ? "MuteBus" : "UnmuteBus", bus: this.name }, when);
  }

  /** Pauses or resumes the voices on it and on the buses below it. */
  setPaused(isPaused: boolean, when?: When): void {
    const kind = check.flag("isPaused", isPaused) ? "PauseBus" : "ResumeBus";
    this.#link.send({ kind, bus: this.name }, when);
  }

  /** Sets a parameter of its effect to a number or a choice. */
  set(param: string, value: number | string, when?: When): void {
    this.#link.send({ kind: "BusSet", bus: this.name, ...check.setting(param, value) }, when);
  }

  /** Ends what rings in its effect, and in those of the buses below it. */
  endTails(when?: When): void {
    this.#link.send({ kind: "EndTails", bus: this.name }, when);
  }

  /** Starts the tempo clock afresh. It stands still while this bus is paused. */
  setTempo(tempo: Tempo, when?: When): void {
    this.#link.send({ kind: "Tempo", bus: this.name, ...check.tempo("tempo", tempo) }, when);
  }

  /** The peak level of its output, which falls with a time constant of 50 ms. */
  async level(): Promise<number> {
    return numbers((await this.#link.ask(call("bus_level", [], this.name)))[0])[0] ?? 0;
  }
}
