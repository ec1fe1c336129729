import * as check from "./check.js";
import type { Command } from "./command.js";
import type { Link } from "./link.js";
import type { PlayOptions } from "./types.js";
import { Voice } from "./voice.js";

const OPTIONS = [
  "params",
  "gain",
  "pan",
  "pitch",
  "position",
  "velocity",
  "facing",
  "occlusion",
  "bus",
  "sends",
  "input",
  "from",
  "looping",
  "fadeIn",
  "replaces",
  "tempo",
  "seed",
  "when",
] as const;

/** The command for a play, with the type of each option checked. */
export function playCommand(
  cue: string,
  id: string,
  options: PlayOptions,
  link: Link,
): Extract<Command, { kind: "Play" }> {
  const given = check.options(options, OPTIONS);
  const params = check.entries("params", given.params ?? {});
  const sends = check.entries("sends", given.sends ?? {});
  return {
    kind: "Play",
    patch: check.string("cue", cue),
    id,
    params: params.map(([param, value]) => [param, check.paramValue(param, value)]),
    gain: check.optional(check.number, "gain", given.gain),
    pan: check.optional(check.number, "pan", given.pan),
    pitch: check.optional(check.number, "pitch", given.pitch),
    position: check.optional(check.vector, "position", given.position),
    velocity: check.optional(check.vector, "velocity", given.velocity),
    facing: check.optional(check.vector, "facing", given.facing),
    occlusion: check.optional(check.number, "occlusion", given.occlusion),
    bus: check.optional(check.string, "bus", given.bus) || undefined,
    sends: sends.map(([bus, gain]) => [bus, check.number(bus, gain)]),
    input: check.optional(check.string, "input", given.input),
    from: check.optional(check.number, "from", given.from),
    looping: check.optional(check.flag, "looping", given.looping),
    fadeIn: check.optional(check.number, "fadeIn", given.fadeIn),
    replaces: given.replaces === undefined ? undefined : Voice.idOf(given.replaces, link),
    tempo: check.optional(check.tempo, "tempo", given.tempo),
    seed: given.seed === undefined ? undefined : check.seed(given.seed),
  };
}
