import { call, text } from "./calls.js";
import * as check from "./check.js";
import type { Command } from "./command.js";
import { PatchcueError } from "./error.js";
import type { Link } from "./link.js";
import type { Ending, Unheard, Vector, When } from "./types.js";
import { numbers } from "./worklet.js";

/** One play. A call on one that has ended does nothing. */
export class Voice {
  /** Settles when it is over. It never rejects. */
  readonly ended: Promise<Ending>;
  /** The seconds that its recording lasts, if it plays one. */
  readonly length: number | undefined;
  readonly #link: Link;
  readonly #id: string;
  readonly #cue: string;
  /** Why it is unheard, once it is over. */
  #lastReason?: Unheard;

  /** @internal */
  constructor(link: Link, id: string, cue: string, length?: number) {
    this.#link = link;
    this.#id = id;
    this.#cue = cue;
    this.length = length;
    this.ended = new Promise((resolve) =>
      link.follow(id, this, (ending, reason) => {
        this.#lastReason = reason;
        resolve(ending);
      }),
    );
  }

  /** @internal */
  static idOf(voice: unknown, link: Link): string {
    const isOurs = voice instanceof Voice && voice.#link === link;
    return isOurs ? voice.#id : check.refuse("replaces", "a voice of this node", voice);
  }

  /** Moves a parameter to a number or a choice, over its `smooth` time. */
  set(param: string, value: number | string, when?: When): void {
    this.#send({ kind: "Set", id: this.#id, ...check.setting(param, value) }, when);
  }

  /** Moves a parameter in a straight line. */
  glide(param: string, value: number, seconds: number, when?: When): void {
    const time = check.number("seconds", seconds);
    this.#send({ kind: "Set", id: this.#id, ...check.setting(param, value), time }, when);
  }

  /** Glides to another preset of the same patch. */
  glideTo(preset: string, seconds: number, when?: When): void {
    const time = check.number("seconds", seconds);
    this.#send({ kind: "Preset", id: this.#id, patch: check.string("preset", preset), time }, when);
  }

  /** Fires one of the patch's triggers, with a velocity up to 1. */
  trigger(name: string, velocity = 1, when?: When): void {
    const trigger = check.string("name", name);
    this.#send(
      { kind: "Trigger", id: this.#id, trigger, velocity: check.number("velocity", velocity) },
      when,
    );
  }

  /** Changes its linear gain over 20 ms. */
  setGain(gain: number, when?: When): void {
    this.#send({ kind: "Gain", id: this.#id, gain: check.number("gain", gain) }, when);
  }

  /** Changes its linear gain over a time. At 0 it runs on unheard. */
  fade(gain: number, seconds: number, when?: When): void {
    const time = check.number("seconds", seconds);
    this.#send({ kind: "Gain", id: this.#id, gain: check.number("gain", gain), time }, when);
  }

  /** Pans it over 20 ms, from -1 for left to 1 for right. */
  setPan(pan: number, when?: When): void {
    this.#send({ kind: "Pan", id: this.#id, pan: check.number("pan", pan) }, when);
  }

  /** Changes its pitch over 20 ms. */
  setPitch(semitones: number, when?: When): void {
    this.#send({ kind: "Pitch", id: this.#id, pitch: check.number("semitones", semitones) }, when);
  }

  /** Moves it in the world. */
  setPosition(position: Vector, when?: When): void {
    this.#send({ kind: "Move", id: this.#id, position: check.vector("position", position) }, when);
  }

  /** Puts it somewhere else with no Doppler shift, as for a teleport. */
  jumpTo(position: Vector, when?: When): void {
    this.#send(
      { kind: "Move", id: this.#id, position: check.vector("position", position), jump: true },
      when,
    );
  }

  /** In metres a second. From then on Doppler shift follows that, and not its moves. */
  setVelocity(velocity: Vector, when?: When): void {
    this.#send({ kind: "Velocity", id: this.#id, velocity: check.vector("velocity", velocity) }, when);
  }

  /** Turns it to face a direction. One of no length takes its cone away. */
  setFacing(direction: Vector, when?: When): void {
    this.#send({ kind: "Face", id: this.#id, direction: check.vector("direction", direction) }, when);
  }

  /** Makes it quieter and duller over 0.1 s: from 0 for a clear path to 1 for a thick wall. */
  setOcclusion(amount: number, when?: When): void {
    this.#send({ kind: "Occlude", id: this.#id, amount: check.number("amount", amount) }, when);
  }

  /** Crosses it over to another bus. */
  setBus(bus: string, when?: When): void {
    this.#send({ kind: "Route", id: this.#id, bus: check.string("bus", bus) }, when);
  }

  /** Also sends it to this bus, or with a gain of 0 no longer does. */
  setSend(bus: string, gain: number, when?: When): void {
    this.#send(
      { kind: "Send", id: this.#id, bus: check.string("bus", bus), gain: check.number("gain", gain) },
      when,
    );
  }

  /** Crosses over to a time in its recording. With no `when`, it plays on until that has been read. */
  seek(seconds: number, when?: When): void {
    if (this.length === undefined)
      throw new PatchcueError("invalid", `\`${this.#cue}\` plays no recording to seek in`);
    this.#send({ kind: "Seek", id: this.#id, to: check.number("seconds", seconds) }, when);
  }

  /** Fades it out at equal power, and ends it. */
  fadeOut(seconds: number, when?: When): void {
    this.#send({ kind: "FadeOut", id: this.#id, time: check.number("seconds", seconds) }, when);
  }

  /** Fades it out in 10 ms and holds its time. */
  pause(when?: When): void {
    this.#send({ kind: "Pause", id: this.#id }, when);
  }

  /** Fades it back in, where it was. */
  resume(when?: When): void {
    this.#send({ kind: "Resume", id: this.#id }, when);
  }

  /** Lets go of it: its `release` segments run and its tails ring out. */
  release(when?: When): void {
    this.#send({ kind: "Release", id: this.#id }, when);
  }

  /** Fades it out in 10 ms and ends it. One that has not started never will. */
  stop(when?: When): void {
    this.#send({ kind: "Stop", id: this.#id }, when);
  }

  /** Its peak level, which falls with a time constant of 50 ms. */
  async level(): Promise<number> {
    return (await this.#state()).level;
  }

  /** How many seconds into its recording it is, until it ends. */
  async playhead(): Promise<number | undefined> {
    return (await this.#state()).playhead;
  }

  /** Why it is not heard, unless it is. */
  async whyUnheard(): Promise<Unheard | undefined> {
    const state = this.#lastReason ? undefined : await this.#state();
    // It may have ended while the question was on its way.
    return this.#lastReason ?? state?.reason;
  }

  async #state() {
    const [level, playhead, reason] = await this.#link.ask(call("voice_state", [], this.#id));
    return {
      level: numbers(level)[0] ?? 0,
      playhead: numbers(playhead)[0],
      reason: (text(reason) || undefined) as Unheard | undefined,
    };
  }

  #send(command: Command, when?: When): void {
    this.#link.send(command, when, this.#cue);
  }
}
