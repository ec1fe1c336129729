// Types do not bind a caller in JavaScript, and whatever is missing or no number would be sent as
// NaN, which the player ignores. So each argument is checked here first.

import { PatchcueError } from "./error.js";
import type { Vector } from "./types.js";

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

/** Where a listener is, and which way its right ear points. */
export const pose = (position: unknown, right: unknown) => ({
  position: vector("position", position),
  right: vector("right", right),
});

/** Checks a value that may be left out. */
export const optional = <T>(check: (name: string, value: unknown) => T, name: string, value: unknown) =>
  value === undefined ? undefined : check(name, value);

/** The entries of an object, without those that are null or undefined. */
export function entries(name: string, value: unknown): [string, unknown][] {
  if (typeof value !== "object" || value === null || isList(value)) refuse(name, "an object", value);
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
