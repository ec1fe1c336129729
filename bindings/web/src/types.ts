/** A place in metres, or a direction. */
export type Vector = readonly [x: number, y: number, z: number];

/** How a play ended. `not-finite` is a voice that was silenced because its output was not finite. */
export type Ending = "finished" | "stopped" | "stolen" | "refused" | "unloaded" | "not-finite";

/** What is fixed when a node is made. */
export interface Options {
  /** How many voices are heard at once. */
  maxVoices?: number;
  /** How many more may run on unheard. */
  maxVirtual?: number;
  /** How many plays, triggers and scheduled calls may wait for their time. */
  queue?: number;
  /** Makes the plays that have no seed of their own the same on every run. */
  seed?: number | bigint;
  /** False leaves it to the page to resume the context. */
  autoResume?: boolean;
  /** Where `patchcue.wasm` is, if not beside this script. */
  wasmUrl?: string | URL;
  /** Where `patchcue-compiler.wasm` is, if not beside `patchcue.wasm`. Only a load of text fetches it. */
  compilerUrl?: string | URL;
  /** Where `worklet.js` is, if not beside this script. */
  workletUrl?: string | URL;
}

/** How a play starts. */
export interface PlayOptions {
  /** Numbers, or names of choices, from the first frame. */
  params?: Record<string, number | string>;
  /** Linear. */
  gain?: number;
  /** From -1 for left to 1 for right. */
  pan?: number;
  /** Up to 24 semitones either way. */
  pitch?: number;
  position?: Vector;
  /** In metres a second, for Doppler shift. */
  velocity?: Vector;
  /** A bus in place of the one that the patch names. */
  bus?: string;
  /** A whole number. The same seed gives the same sound; without one, each play differs. */
  seed?: number | bigint;
  /** A time on the context's clock. */
  when?: number;
}

/** One of a cue's parameters. With choices, the numbers are indices. */
export interface Param {
  readonly name: string;
  readonly default: number;
  readonly min: number;
  readonly max: number;
  readonly choices: readonly string[];
}

/** What a game can steer in a cue. */
export interface CueInfo {
  readonly params: readonly Param[];
  readonly triggers: readonly string[];
}

/** The renderer's counts and readings. */
export interface Stats {
  /** Voices now, counting those that are virtual or fading out. */
  voices: number;
  voicesVirtual: number;
  voicesPeak: number;
  voicesStarted: number;
  voicesStolen: number;
  voicesRefused: number;
  /** Times that a voice or a bus effect was silenced because its output was not finite. */
  faults: number;
  /** 1 unless the mix is too loud. */
  limiterGain: number;
}
