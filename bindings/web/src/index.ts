import { Bus } from "./bus.js";
import * as check from "./check.js";
import { PatchcueError } from "./error.js";
import { call, Link, text, unwrap } from "./link.js";
import { fetchFrom, Load, type Reader, readFrom } from "./load.js";
import { keepRunning } from "./resume.js";
import type { CueInfo, Options, PlayOptions, Stats, Vector } from "./types.js";
import { Voice } from "./voice.js";
import { Engine, type Setup } from "./worklet.js";

export type * from "./types.js";
export type { Bus, Voice };
export { PatchcueError };

const MIXER = "mixer";
const NO_VECTOR: Vector = [Number.NaN, Number.NaN, Number.NaN];
const OPTIONS = ["maxVoices", "maxVirtual", "queue", "seed", "autoResume", "wasmUrl", "workletUrl"] as const;
const PLAY_OPTIONS = [
  "params",
  "gain",
  "pan",
  "pitch",
  "position",
  "velocity",
  "bus",
  "seed",
  "when",
] as const;
const STATS = [
  "voices",
  "voicesVirtual",
  "voicesPeak",
  "voicesStarted",
  "voicesStolen",
  "voicesRefused",
  "faults",
  "limiterGain",
] as const;

// A server that renders pages has none, and must still be able to import this.
const WorkletNode: typeof AudioWorkletNode = globalThis.AudioWorkletNode ?? class {};

/**
 * Patchcue as a node with no input and one stereo output. `Cue` can narrow the names that it plays.
 * A `when` is a time on the context's clock. It fires `notice`, a `CustomEvent<string>`, for each play
 * or call that is lost.
 */
export class PatchcueNode<Cue extends string = string> extends WorkletNode {
  readonly #link: Link;
  readonly #cues = new Map<Cue, CueInfo>();
  readonly #standIns = new Map<string, number>();
  readonly #disposal = new AbortController();
  #loads: Promise<unknown> = Promise.resolve();
  #hasMixer = false;

  /** Makes one, which the page then connects. */
  static async create<Cue extends string = string>(
    context: BaseAudioContext,
    options: Options = {},
  ): Promise<PatchcueNode<Cue>> {
    if (!(context instanceof BaseAudioContext)) check.refuse("context", "an AudioContext", context);
    const given = check.options(options, OPTIONS);
    if (!context.audioWorklet) throw new PatchcueError("invalid", "audio worklets need HTTPS or localhost");
    const [module] = await Promise.all([
      compile(given.wasmUrl ?? new URL("./patchcue.wasm", import.meta.url)),
      // Without the query Vite makes it a `data:` URL, which a content security policy blocks.
      context.audioWorklet.addModule(given.workletUrl ?? new URL("./worklet.js?no-inline", import.meta.url)),
    ]);
    const count = (name: keyof Options) => check.number(name, given[name] ?? Number.NaN);
    const seed = check.seed(given.seed ?? crypto.getRandomValues(new BigUint64Array(1))[0] ?? 0);
    const create = call("create", [
      context.sampleRate,
      seed,
      count("maxVoices"),
      count("maxVirtual"),
      count("queue"),
    ]);
    const twin = new Engine(await WebAssembly.instantiate(module));
    unwrap(twin.call(create));
    // The settings are good. The twin itself needs only one voice.
    twin.call(call("create", [context.sampleRate, seed, 1, 0, 16]));
    return new PatchcueNode(
      context,
      twin,
      { module, create },
      check.flag("autoResume", given.autoResume ?? true),
    );
  }

  private constructor(context: BaseAudioContext, twin: Engine, setup: Setup, autoResume: boolean) {
    super(context, "patchcue", { numberOfInputs: 0, outputChannelCount: [2], processorOptions: setup });
    this.#link = new Link(twin, this.port, (detail) =>
      this.dispatchEvent(new CustomEvent("notice", { detail })),
    );
    // Chromium sends it as `error`.
    for (const type of ["processorerror", "error"]) {
      this.addEventListener(type, () => this.#link.close("the audio worklet has failed"));
    }
    if (autoResume && context instanceof AudioContext) keepRunning(context, this.#disposal.signal);
  }

  /** The cues that are loaded, by name. */
  get cues(): ReadonlyMap<Cue, CueInfo> {
    return this.#cues;
  }

  /**
   * Fetches each `NAME.ron` from a folder, with the files that it names; `"mixer"` is the mixer. It
   * loads every good one, then rejects if any was bad. Voices of a cue that is loaded again cross over.
   */
  async load(folder: string | URL, names: Iterable<Cue | "mixer">): Promise<void> {
    return this.#load(fetchFrom(folder), check.strings("names", names));
  }

  /** As `load`, for files by path. Each `.ron` among them is loaded. */
  async loadFiles(files: Record<string, string | BufferSource | Blob>): Promise<void> {
    const { names, read } = readFrom(files);
    return this.#load(read, names);
  }

  /** Unloads cues. Their voices fade out. */
  unload(...names: Cue[]): Promise<void> {
    return this.#inTurn(async () => {
      for (const name of check.strings("names", names)) {
        this.#cues.delete(name as Cue);
        await this.#link.both(call("unload_cue", [], name));
      }
    });
  }

  /** Plays a cue. It throws if a name is unknown; a play that finds no room ends as `refused`. */
  play(cue: Cue, options: PlayOptions = {}): Voice {
    const given = check.options(options, PLAY_OPTIONS);
    const { gain = 1, pan = 0, pitch = 0, bus = "", params = {} } = given;
    const standIn = this.#standIns.get(cue);
    if (standIn === undefined || !this.#cues.has(cue)) {
      this.#link.check(call("describe", [], cue));
      throw new PatchcueError("unknown", `cue \`${cue}\` is still loading`);
    }
    const values = check
      .entries("params", params)
      .map(([param, value]) => [param, check.paramValue(param, value)]);
    for (const value of values)
      this.#link.check(call("change_voice", [Number.NaN, standIn], "set", ...value));
    if (bus !== "") this.bus(bus);
    const levels = [check.number("gain", gain), check.number("pan", pan), check.number("pitch", pitch)];
    const position = given.position === undefined ? NO_VECTOR : check.vector("position", given.position);
    const velocity = given.velocity === undefined ? NO_VECTOR : check.vector("velocity", given.velocity);
    const seed = given.seed === undefined ? "" : `${check.seed(given.seed)}`;
    const id = this.#link.nextId();
    this.#link.send(
      call("play", [id, ...levels, ...position, ...velocity], cue, bus, seed, ...values.flat()),
      given.when,
    );
    return new Voice(this.#link, id, standIn);
  }

  /** Sets a parameter of every voice and bus effect that has one of this name, now and from now on. */
  setGlobal(param: string, value: number | string, when?: number): void {
    this.#link.changeMix(when, [], "global", check.string("param", param), check.paramValue(param, value));
  }

  /** Moves the listener. `right` is the direction of the right ear. */
  setListener(position: Vector, right: Vector = [1, 0, 0], when?: number): void {
    this.#link.changeMix(
      when,
      [...check.vector("position", position), ...check.vector("right", right)],
      "listener",
    );
  }

  /** As `setListener`, with no Doppler shift, as for a camera cut. */
  jumpListener(position: Vector, right: Vector = [1, 0, 0], when?: number): void {
    this.#link.changeMix(
      when,
      [...check.vector("position", position), ...check.vector("right", right)],
      "jump",
    );
  }

  /** In metres a second. From then on Doppler shift follows that, and not the listener's moves. */
  setListenerVelocity(velocity: Vector, when?: number): void {
    this.#link.changeMix(when, [...check.vector("velocity", velocity)], "velocity");
  }

  /** Glides to one of the mixer's snapshots, or with null back to the mixer's own values. */
  setSnapshot(name: string | null, when?: number): void {
    this.#link.changeMix(when, [Number(name !== null)], "snapshot", name ?? "");
  }

  /** Stops every voice. With no time, it also cancels the plays that are scheduled. */
  stopAll(when?: number): void {
    this.#link.send(call("change_mix", [], "stop"), when);
  }

  /** Ends what rings in the effects of all buses. */
  endTails(when?: number): void {
    this.bus("master").endTails(when);
  }

  /** A bus that the mixer or a patch names, or `"master"`. */
  bus(name: string): Bus {
    return new Bus(this.#link, name);
  }

  /** Counts and readings. Once it settles, the audio thread has every call made before it. */
  async stats(): Promise<Stats> {
    const parts = await this.#link.ask(call("stats"));
    return Object.fromEntries(STATS.map((name, index) => [name, Number(text(parts[index]))])) as never;
  }

  /** Ends all voices at once, and lets the node be collected. */
  dispose(): void {
    this.#disposal.abort();
    this.#link.close("the node has been disposed of");
    this.disconnect();
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#loads.then(work);
    this.#loads = done.catch(() => {});
    return done;
  }

  #load(read: Reader, names: string[]): Promise<void> {
    const load = new Load(this.#link, this.context, read);
    for (const name of names) load.read(`${name}.ron`);
    return this.#inTurn(async () => {
      const faults: string[] = [];
      // The mixer first, so that the cues find their buses.
      for (const name of new Set(names.includes(MIXER) ? [MIXER, ...names] : names)) {
        await this.#loadOne(load, name).catch((error) => {
          if (!(error instanceof PatchcueError)) throw error;
          faults.push(error.message);
        });
      }
      await load.finish();
      if (faults.length > 0) throw new PatchcueError("files", faults.join("\n"));
    });
  }

  async #loadOne(load: Load, name: string): Promise<void> {
    if (name === MIXER) {
      await load.mixer();
      this.#hasMixer = true;
    } else {
      const standIn = this.#standIns.get(name) ?? this.#link.nextId();
      this.#standIns.set(name, standIn);
      this.#cues.set(name as Cue, await load.cue(name, this.#hasMixer, standIn));
    }
  }
}

async function compile(url: string | URL): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new PatchcueError("files", `${url} answered ${response.status}`);
  // Not streamed, since that needs the server to know the file's type.
  return WebAssembly.compile(await response.arrayBuffer());
}
