// The runtime's `Command`, written as postcard: the index of its variant, then its fields in order.
// A test plays every one against `patchcue replay`, and fails if the runtime has one more.

import type { Bytes } from "./engine.js";
import type { Grid, Tempo, Vector } from "./types.js";

type Write<T> = (out: number[], value: T) => void;

const encoder = new TextEncoder();
const view = new DataView(new ArrayBuffer(8));

/** Seven bits to a byte, lowest first. */
const whole: Write<number | bigint> = (out, value) => {
  let rest = BigInt(value);
  for (; rest >= 128n; rest >>= 7n) out.push(Number(rest & 127n) | 128);
  out.push(Number(rest));
};
const f32: Write<number> = (out, value) => {
  view.setFloat32(0, value, true);
  for (let index = 0; index < 4; index++) out.push(view.getUint8(index));
};
const f64: Write<number> = (out, value) => {
  view.setFloat64(0, value, true);
  for (let index = 0; index < 8; index++) out.push(view.getUint8(index));
};
const flag: Write<boolean> = (out, value) => out.push(Number(value));
const name: Write<string> = (out, value) => {
  const bytes = encoder.encode(value);
  whole(out, bytes.length);
  for (const byte of bytes) out.push(byte);
};
const point: Write<Vector> = (out, value) => {
  for (const number of value) f32(out, number);
};
const value: Write<number | string> = (out, value) => {
  flag(out, typeof value === "string");
  if (typeof value === "string") name(out, value);
  else f32(out, value);
};
const byName =
  <T>(write: Write<T>): Write<[string, T][]> =>
  (out, entries) => {
    whole(out, entries.length);
    for (const [key, given] of entries) {
      name(out, key);
      write(out, given);
    }
  };
const grid: Write<Grid> = (out, value) => {
  whole(out, typeof value === "number" ? 2 : ["beat", "bar"].indexOf(value));
  if (typeof value === "number") f32(out, value);
};
const tempo: Write<Required<Tempo>> = (out, { bpm, beats, offset }) => {
  f64(out, bpm);
  whole(out, beats);
  f64(out, offset);
};
const maybe =
  <T>(write: Write<T>): Write<T | undefined> =>
  (out, value) => {
    flag(out, value !== undefined);
    if (value !== undefined) write(out, value);
  };

/** In the runtime's order, without `at` and `on`, which come first in each. */
const FIELDS = {
  Play: {
    patch: name,
    id: maybe(name),
    params: maybe(byName(value)),
    gain: maybe(f32),
    pan: maybe(f32),
    pitch: maybe(f32),
    position: maybe(point),
    velocity: maybe(point),
    bus: maybe(name),
    seed: maybe(whole),
    facing: maybe(point),
    occlusion: maybe(f32),
    sends: maybe(byName(f32)),
    input: maybe(name),
    from: maybe(f64),
    looping: maybe(flag),
    fadeIn: maybe(f32),
    replaces: maybe(name),
    tempo: maybe(tempo),
  },
  Set: { id: name, param: name, value, time: maybe(f32) },
  Preset: { id: name, patch: name, time: f32 },
  Trigger: { id: name, trigger: name, velocity: maybe(f32) },
  Gain: { id: name, gain: f32, time: maybe(f32) },
  Pan: { id: name, pan: f32 },
  Pitch: { id: name, pitch: f32 },
  Move: { id: name, position: point, jump: maybe(flag) },
  Velocity: { id: name, velocity: point },
  Pause: { id: name },
  Resume: { id: name },
  Release: { id: name },
  Stop: { id: name },
  Global: { param: name, value },
  Listener: {
    position: point,
    right: maybe(point),
    forward: maybe(point),
    up: maybe(point),
    jump: maybe(flag),
  },
  ListenerVelocity: { velocity: point },
  BusSet: { bus: name, param: name, value },
  EndTails: { bus: maybe(name) },
  BusGain: { bus: name, gain: f32 },
  MuteBus: { bus: name },
  UnmuteBus: { bus: name },
  PauseBus: { bus: name },
  ResumeBus: { bus: name },
  Snapshot: { name: maybe(name) },
  StopAll: {},
  Face: { id: name, direction: point },
  Occlude: { id: name, amount: f32 },
  Route: { id: name, bus: name },
  Send: { id: name, bus: name, gain: f32 },
  Seek: { id: name, to: f64 },
  FadeOut: { id: name, time: f32 },
  Blend: { name, weight: f32 },
  Tempo: { bpm: f64, beats: maybe(whole), offset: maybe(f64), bus: maybe(name) },
};

type Kind = keyof typeof FIELDS;
type Values<Fields> = { [Field in keyof Fields]: Fields[Field] extends Write<infer T> ? T : never };
type Needed<T> = { [Field in keyof T as undefined extends T[Field] ? never : Field]: T[Field] };
type Given<T> = Partial<T> & Needed<T>;

export type Command = { [K in Kind]: { kind: K } & Given<Values<(typeof FIELDS)[K]>> }[Kind];

export const KINDS = Object.keys(FIELDS);

export function encode(command: Command, { at, on }: { at?: number; on?: Grid }): Bytes {
  const out = [KINDS.indexOf(command.kind)];
  maybe(f64)(out, at);
  maybe(grid)(out, on);
  for (const [field, write] of Object.entries<Write<never>>(FIELDS[command.kind])) {
    write(out, command[field as keyof Command] as never);
  }
  return new Uint8Array(out);
}
