import { call, text } from "./calls.js";
import * as check from "./check.js";
import type { Command } from "./command.js";
import type { Link } from "./link.js";
import type { Ending, Vector } from "./types.js";

/** One play. A `when` is a time on the context's clock. A call on one that has ended does nothing. */
export class Voice {
  /** Settles when it is over. It never rejects. */
  readonly ended: Promise<Ending>;
  readonly #link: Link;
  readonly #id: string;
  readonly #cue: string;

  /** @internal */
  constructor(link: Link, id: string, cue: string) {
    this.#link = link;
    this.#id = id;
    this.#cue = cue;
    this.ended = link.ending(id);
  }

  /** Moves a parameter to a number or a choice, over its `smooth` time. */
  set(param: string, value: number | string, when?: number): void {
    this.#send({ kind: "Set", id: this.#id, ...check.setting(param, value) }, when);
  }

  /** Moves a parameter in a straight line. */
  glide(param: string, value: number, seconds: number, when?: number): void {
    const time = check.number("seconds", seconds);
    this.#send({ kind: "Set", id: this.#id, ...check.setting(param, value), time }, when);
  }

  /** Glides to another preset of the same patch. */
  glideTo(preset: string, seconds: number, when?: number): void {
    const time = check.number("seconds", seconds);
    this.#send({ kind: "Preset", id: this.#id, patch: check.string("preset", preset), time }, when);
  }

  /** Fires one of the patch's triggers, with a velocity up to 1. */
  trigger(name: string, velocity = 1, when?: number): void {
    const trigger = check.string("name", name);
    this.#send(
      { kind: "Trigger", id: this.#id, trigger, velocity: check.number("velocity", velocity) },
      when,
    );
  }

  /** Changes its linear gain over 20 ms. */
  setGain(gain: number, when?: number): void {
    this.#send({ kind: "Gain", id: this.#id, gain: check.number("gain", gain) }, when);
  }

  /** Changes its linear gain over a time. At 0 it runs on unheard. */
  fade(gain: number, seconds: number, when?: number): void {
    const time = check.number("seconds", seconds);
    this.#send({ kind: "Gain", id: this.#id, gain: check.number("gain", gain), time }, when);
  }

  /** Pans it over 20 ms, from -1 for left to 1 for right. */
  setPan(pan: number, when?: number): void {
    this.#send({ kind: "Pan", id: this.#id, pan: check.number("pan", pan) }, when);
  }

  /** Changes its pitch over 20 ms. */
  setPitch(semitones: number, when?: number): void {
    this.#send({ kind: "Pitch", id: this.#id, pitch: check.number("semitones", semitones) }, when);
  }

  /** Moves it in the world. */
  setPosition(position: Vector, when?: number): void {
    this.#send({ kind: "Move", id: this.#id, position: check.vector("position", position) }, when);
  }

  /** Puts it somewhere else with no Doppler shift, as for a teleport. */
  jumpTo(position: Vector, when?: number): void {
    this.#send(
      { kind: "Move", id: this.#id, position: check.vector("position", position), jump: true },
      when,
    );
  }

  /** In metres a second. From then on Doppler shift follows that, and not its moves. */
  setVelocity(velocity: Vector, when?: number): void {
    this.#send({ kind: "Velocity", id: this.#id, velocity: check.vector("velocity", velocity) }, when);
  }

  /** Fades it out in 10 ms and holds its time. */
  pause(when?: number): void {
    this.#send({ kind: "Pause", id: this.#id }, when);
  }

  /** Fades it back in, where it was. */
  resume(when?: number): void {
    this.#send({ kind: "Resume", id: this.#id }, when);
  }

  /** Lets go of it: its `release` segments run and its tails ring out. */
  release(when?: number): void {
    this.#send({ kind: "Release", id: this.#id }, when);
  }

  /** Fades it out in 10 ms and ends it. One that has not started never will. */
  stop(when?: number): void {
    this.#send({ kind: "Stop", id: this.#id }, when);
  }

  /** Its peak level, which falls with a time constant of 50 ms. */
  async level(): Promise<number> {
    return Number(text((await this.#link.ask(call("voice_level", [], this.#id)))[0]));
  }

  #send(command: Command, when?: number): void {
    this.#link.send(command, when, this.#cue);
  }
}
