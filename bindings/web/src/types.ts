import type { Voice } from "./voice.js";

/** A place in metres, or a direction. */
export type Vector = readonly [x: number, y: number, z: number];

/** How a play ended. `not-finite` is a voice that was silenced because its output was not finite. */
export type Ending = "finished" | "stopped" | "stolen" | "refused" | "unloaded" | "not-finite";

/**
 * Why a play is not heard. `limit` is its patch's `voices.limit`, and `cap` is `maxVoices`. `starved` is a
 * recording that has not been decoded in time. A play that was refused or stolen keeps its reason, and
 * any other that is over gives `ended`.
 */
export type Unheard =
  | "waiting"
  | "paused"
  | "no-gain"
  | "too-far"
  | "muted-bus"
  | "limit"
  | "cap"
  | "budget"
  | "starved"
  | "cooldown"
  | "queue"
  | "ended";

/** What the sound is heard on. */
export type Speakers = "stereo" | "headphones" | "5.1" | "7.1";

/** Which way a listener faces. The directions may have any length. */
export interface Orientation {
  forward: Vector;
  /** `[0, 1, 0]` if it is left out. */
  up?: Vector;
  /** Needed only if the axes are left-handed. */
  right?: Vector;
}

/** The pace of the tempo clock. */
export interface Tempo {
  /** Beats a minute, from 1 to 1,000. */
  bpm: number;
  /** Beats in a bar: 4 if it is left out. */
  beats?: number;
  /** The seconds before the first beat. */
  offset?: number;
}

/** Lines of the tempo clock. A number is every so many beats, such as 0.5 or 16. */
export type Grid = "beat" | "bar" | number;

/**
 * A time on the context's clock, or the tempo clock's next line, or its first line `after` a time. With no
 * tempo, a call does not wait for a line.
 */
export type When = number | "beat" | "bar" | { on: Grid; after?: number };

/** The `detail` of each event of a node. A `time` is on the context's clock. */
export interface Events {
  /** A play or a call was lost, or a recording cannot be read. */
  notice: string;
  /** The tempo clock has reached a beat of a bar. Both count from 0. */
  beat: { bar: number; beat: number; time: number };
  /** A recording has reached one of its markers. */
  marker: { voice: Voice; name: string; time: number };
  /** A patch's `Notify` node of this name has fired. */
  trigger: { voice: Voice; name: string; velocity: number; time: number };
}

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
  /** `"stereo"` if it is left out. The node has as many of their channels as the destination can take. */
  speakers?: Speakers;
  /**
   * The share of the audio thread's time that rendering may take, from 0.02 to 1, before the least audible
   * voices go virtual. It is 0.7, or in an offline context `false`, for no limit.
   */
  budget?: number | false;
  /** False leaves it to the page to resume the context. */
  autoResume?: boolean;
  /** Where `patchcue.wasm` is, if not beside this script. */
  wasmUrl?: string | URL;
  /** Where `patchcue-compiler.wasm` is, if not beside `patchcue.wasm`. Only a load of text fetches it. */
  compilerUrl?: string | URL;
  /** The same for `patchcue-decoder.wasm`. Only a load of an audio file fetches it. */
  decoderUrl?: string | URL;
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
  /** The direction that it faces. Away from that it is quieter and duller, by its patch's `cone`. */
  facing?: Vector;
  /** From 0 for a clear path to 1 for a thick wall. */
  occlusion?: number;
  /** A linear gain for each of up to four buses that it is also sent to. */
  sends?: Record<string, number>;
  /** A recording that feeds the patch's `Input` node. */
  input?: string;
  /** Seconds into its recording. */
  from?: number;
  /** Repeats its recording until it is released: by the file's loop points, or else whole. */
  looping?: boolean;
  /** The seconds over which it fades in, at equal power. */
  fadeIn?: number;
  /** A play that fades out as this one fades in, and then ends. */
  replaces?: Voice;
  /** Has the tempo clock follow it, through its pauses, seeks, loops and pitch. */
  tempo?: Tempo;
  when?: When;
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
  /** Only if it is an audio file. */
  readonly recording?: RecordingInfo;
}

/** What an audio file's header says, in seconds. */
export interface RecordingInfo {
  readonly length: number;
  readonly loop?: { readonly start: number; readonly end: number };
  readonly markers: readonly { readonly name: string; readonly time: number }[];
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
