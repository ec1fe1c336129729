import * as check from "./check.js";
import { call, type Link, text } from "./link.js";
import type { Ending, Vector } from "./types.js";

/** One play. A `when` is a time on the context's clock. A call on one that has ended does nothing. */
export class Voice {
  /** Settles when it is over. It never rejects. */
  readonly ended: Promise<Ending>;
  readonly #link: Link;
  readonly #id: number;
  /** An ended play of the same cue, in the twin. */
  readonly #standIn: number;

  /** @internal */
  constructor(link: Link, id: number, standIn: number) {
    this.#link = link;
    this.#id = id;
    this.#standIn = standIn;
    this.ended = link.ending(id);
  }

  /** Moves a parameter to a number or a choice, over its `smooth` time. */
  set(param: string, value: number | string, when?: number): void {
    this.#change(when, [], "set", param, check.paramValue(param, value));
  }

  /** Moves a parameter in a straight line. */
  glide(param: string, value: number, seconds: number, when?: number): void {
    this.#change(when, [check.number("seconds", seconds)], "glide", param, check.paramValue(param, value));
  }

  /** Glides to another preset of the same patch. */
  glideTo(preset: string, seconds: number, when?: number): void {
    this.#change(when, [check.number("seconds", seconds)], "preset", preset);
  }

  /** Fires one of the patch's triggers, with a velocity up to 1. */
  trigger(name: string, velocity = 1, when?: number): void {
    this.#change(when, [check.number("velocity", velocity)], "trigger", name);
  }

  /** Changes its linear gain over 20 ms. */
  setGain(gain: number, when?: number): void {
    this.#change(when, [check.number("gain", gain)], "gain");
  }

  /** Changes its linear gain over a time. At 0 it runs on unheard. */
  fade(gain: number, seconds: number, when?: number): void {
    this.#change(when, [check.number("gain", gain), check.number("seconds", seconds)], "fade");
  }

  /** Pans it over 20 ms, from -1 for left to 1 for right. */
  setPan(pan: number, when?: number): void {
    this.#change(when, [check.number("pan", pan)], "pan");
  }

  /** Changes its pitch over 20 ms. */
  setPitch(semitones: number, when?: number): void {
    this.#change(when, [check.number("semitones", semitones)], "pitch");
  }

  /** Moves it in the world. */
  setPosition(position: Vector, when?: number): void {
    this.#change(when, check.vector("position", position), "move");
  }

  /** Puts it somewhere else with no Doppler shift, as for a teleport. */
  jumpTo(position: Vector, when?: number): void {
    this.#change(when, check.vector("position", position), "jump");
  }

  /** In metres a second. From then on Doppler shift follows that, and not its moves. */
  setVelocity(velocity: Vector, when?: number): void {
    this.#change(when, check.vector("velocity", velocity), "velocity");
  }

  /** Fades it out in 10 ms and holds its time. */
  pause(when?: number): void {
    this.#change(when, [], "pause");
  }

  /** Fades it back in, where it was. */
  resume(when?: number): void {
    this.#change(when, [], "resume");
  }

  /** Lets go of it: its `release` segments run and its tails ring out. */
  release(when?: number): void {
    this.#change(when, [], "release");
  }

  /** Fades it out in 10 ms and ends it. One that has not started never will. */
  stop(when?: number): void {
    this.#change(when, [], "stop");
  }

  /** Its peak level, which falls with a time constant of 50 ms. */
  async level(): Promise<number> {
    return Number(text((await this.#link.ask(call("voice_level", [this.#id])))[0]));
  }

  #change(when: number | undefined, numbers: readonly number[], ...words: string[]): void {
    this.#link.check(call("change_voice", [Number.NaN, this.#standIn, ...numbers], ...words));
    this.#link.send(call("change_voice", [this.#id, ...numbers], ...words), when);
  }
}
