import * as check from "./check.js";
import { call, type Link, text } from "./link.js";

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
  setGain(gain: number, when?: number): void {
    this.#link.changeMix(when, [check.number("gain", gain)], "gain", this.name);
  }

  /** Silences it, or brings it back, over 20 ms. Its voices go on. */
  setMuted(isMuted: boolean, when?: number): void {
    this.#link.changeMix(when, [Number(check.flag("isMuted", isMuted))], "muted", this.name);
  }

  /** Pauses or resumes the voices on it and on the buses below it. */
  setPaused(isPaused: boolean, when?: number): void {
    this.#link.changeMix(when, [Number(check.flag("isPaused", isPaused))], "paused", this.name);
  }

  /** Sets a parameter of its effect to a number or a choice. */
  set(param: string, value: number | string, when?: number): void {
    this.#link.changeMix(when, [], "set", param, check.paramValue(param, value), this.name);
  }

  /** Ends what rings in its effect, and in those of the buses below it. */
  endTails(when?: number): void {
    this.#link.changeMix(when, [], "tails", this.name);
  }

  /** The peak level of its output, which falls with a time constant of 50 ms. */
  async level(): Promise<number> {
    return Number(text((await this.#link.ask(call("bus_level", [], this.name)))[0]));
  }
}
