// Types do not bind a caller in JavaScript, and whatever is missing or no number would be sent as
// NaN, which the player ignores. So each argument is checked here first.

import { PatchcueError } from "./error.js";
import type { Grid, Orientation, Tempo, Vector } from "./types.js";

const MAX_SHOWN_ITEMS = 8;

function shown(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return `[${value.slice(0, MAX_SHOWN_ITEMS).join(", ")}]`;
  if (typeof value !== "object" || value === null) return String(value);
  const keys = Object.keys(value).slice(0, MAX_SHOWN_ITEMS);
  return keys.length > 0 ? `{ ${keys.join(", ")} }` : Object.prototype.toString.call(value);
}

export function refuse(name: string, wanted: string, value: unknown): never {
  throw new PatchcueError("invalid", `\`${name}\` takes ${wanted}, not ${shown(value)}`);
}

const isList = (value: unknown): value is Iterable<unknown> =>
  typeof value === "object" && value !== null && Symbol.iterator in value;

const isRecord = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !isList(value);

export const number = (name: string, value: unknown): number =>
  typeof value === "number" ? value : refuse(name, "a number", value);

export const flag = (name: string, value: unknown): boolean =>
  typeof value === "boolean" ? value : refuse(name, "true or false", value);

export const string = (name: string, value: unknown): string =>
  typeof value === "string" ? value : refuse(name, "a name", value);

export const strings = (name: string, value: unknown): string[] =>
  isList(value) ? Array.from(value, (item) => string(name, item)) : refuse(name, "a list of names", value);

/** Also from a typed array, or an engine's vector that can be spread. */
export function vector(name: string, value: unknown): Vector {
  const [x, y, z, ...rest] = isList(value) ? value : [];
  const isVector = typeof x === "number" && typeof y === "number" && typeof z === "number";
  return isVector && rest.length === 0 ? [x, y, z] : refuse(name, "three numbers, [x, y, z]", value);
}

export function seed(value: unknown): bigint {
  if (typeof value !== "bigint" && !Number.isInteger(value)) refuse("seed", "a whole number", value);
  return BigInt.asUintN(64, BigInt(value as number | bigint));
}

export function paramValue(param: string, value: unknown): number | string {
  if (typeof value === "string" || typeof value === "number") return value;
  return refuse(param, "a number or the name of a choice", value);
}

/** A parameter and its value, as a command has them. */
export const setting = (param: unknown, value: unknown) => ({
  param: string("param", param),
  value: paramValue(`${param}`, value),
});

const NOWHERE: Vector = [0, 0, 0];

/** Where a listener is, and which way it faces. With only a right ear, it has no front or back. */
export function pose(position: unknown, facing: unknown) {
  const place = vector("position", position);
  if (!isRecord(facing))
    return { position: place, right: vector("right", facing), forward: NOWHERE, up: NOWHERE };
  const given = options(facing as Orientation, ["forward", "up", "right"]);
  const forward = vector("forward", given.forward);
  const up = vector("up", given.up ?? [0, 1, 0]);
  return { position: place, right: vector("right", given.right ?? cross(forward, up)), forward, up };
}

const cross = (a: Vector, b: Vector): Vector => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

export function tempo(name: string, value: unknown): Required<Tempo> {
  if (!isRecord(value)) refuse(name, "{ bpm, beats, offset }", value);
  const { bpm, beats = 4, offset = 0 } = options(value as Tempo, ["bpm", "beats", "offset"]);
  if (beats !== beats >>> 0) refuse("beats", "a whole number", beats);
  return { bpm: number("bpm", bpm), beats, offset: number("offset", offset) };
}

const isLine = (value: unknown) => value === "beat" || value === "bar";

/** A command's time, and the grid whose next line it then waits for. */
export function when(value: unknown): { at?: number; on?: Grid } {
  if (value === undefined || value === null || Number.isNaN(value)) return {};
  if (typeof value === "number") return { at: value };
  if (isLine(value)) return { on: value };
  if (!isRecord(value)) refuse("when", 'a number, "beat", "bar" or { on, after }', value);
  const { on, after } = options(value as { on: Grid; after?: number }, ["on", "after"]);
  if (!isLine(on) && typeof on !== "number") refuse("on", '"beat", "bar" or a number of beats', on);
  return { ...when(optional(number, "after", after)), on };
}

/** Checks a value that may be left out. */
export const optional = <T>(check: (name: string, value: unknown) => T, name: string, value: unknown) =>
  value === undefined ? undefined : check(name, value);

/** The entries of an object, without those that are null or undefined. */
export function entries(name: string, value: unknown): [string, unknown][] {
  if (!isRecord(value)) refuse(name, "an object", value);
  return Object.entries(value).filter(([, item]) => item !== undefined && item !== null);
}

/** The options that were given, which must all be `known`. */
export function options<T extends object>(given: T, known: readonly (keyof T & string)[]): T {
  const present = entries("options", given);
  for (const [key] of present) {
    if (!(known as readonly string[]).includes(key)) {
      throw new PatchcueError("unknown", `unknown option \`${key}\`; the options are ${known.join(", ")}`);
    }
  }
  return Object.fromEntries(present) as T;
}
