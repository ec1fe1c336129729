import { Bus } from "./bus.js";
import { call, text, unwrap } from "./calls.js";
import * as check from "./check.js";
import { PatchcueError } from "./error.js";
import { Link } from "./link.js";
import { Loader } from "./load.js";
import { Preparer } from "./preparer.js";
import { copyOf, fetchBytes, fetchFrom, isContents, readFrom } from "./read.js";
import { keepRunning } from "./resume.js";
import type { CueInfo, Options, PlayOptions, Stats, Vector } from "./types.js";
import { Voice } from "./voice.js";
import { Engine, type Setup } from "./worklet.js";

export type * from "./types.js";
export type { Bus, Voice };
export { PatchcueError };

const OPTIONS = [
  "maxVoices",
  "maxVirtual",
  "queue",
  "seed",
  "autoResume",
  "wasmUrl",
  "compilerUrl",
  "workletUrl",
] as const;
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

/** What `create` has made ready. */
interface Parts {
  checker: Engine;
  setup: Setup;
  preparer: Preparer;
  compilerUrl: string | URL;
  autoResume: boolean;
}

// A server that renders pages has none, and must still be able to import this.
const WorkletNode: typeof AudioWorkletNode = globalThis.AudioWorkletNode ?? class {};

/**
 * Patchcue as a node with no input and one stereo output. `Cue` can narrow the names that it plays.
 * A `when` is a time on the context's clock. It fires `notice`, a `CustomEvent<string>`, for each play
 * or call that is lost.
 */
export class PatchcueNode<Cue extends string = string> extends WorkletNode {
  readonly #link: Link;
  readonly #preparer: Preparer;
  readonly #loader: Loader;
  readonly #disposal = new AbortController();
  #plays = 0;

  /** Makes one, which the page then connects. */
  static async create<Cue extends string = string>(
    context: BaseAudioContext,
    options: Options = {},
  ): Promise<PatchcueNode<Cue>> {
    if (!(context instanceof BaseAudioContext)) check.refuse("context", "an AudioContext", context);
    const given = check.options(options, OPTIONS);
    if (!context.audioWorklet) throw new PatchcueError("invalid", "audio worklets need HTTPS or localhost");
    // Without the query Vite makes it a `data:` URL, which a content security policy blocks.
    const script = given.workletUrl ?? new URL("./worklet.js?no-inline", import.meta.url);
    const [player] = await Promise.all([
      compile(given.wasmUrl ?? new URL("./patchcue.wasm", import.meta.url)),
      context.audioWorklet.addModule(script),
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
    const checker = new Engine(await WebAssembly.instantiate(player));
    unwrap(checker.call(create));
    // The settings are good. The players that nobody hears need only one voice.
    const createSmall = call("create", [context.sampleRate, seed, 1, 0, 16]);
    checker.call(createSmall);
    return new PatchcueNode(context, {
      checker,
      setup: { player, create },
      preparer: new Preparer(
        new URL(script, document.baseURI),
        { player, create: createSmall },
        context.sampleRate,
      ),
      compilerUrl: given.compilerUrl ?? compilerBeside(given.wasmUrl),
      autoResume: check.flag("autoResume", given.autoResume ?? true),
    });
  }

  private constructor(
    context: BaseAudioContext,
    { checker, setup, preparer, compilerUrl, autoResume }: Parts,
  ) {
    super(context, "patchcue", { numberOfInputs: 0, outputChannelCount: [2], processorOptions: setup });
    this.#link = new Link(checker, this, (detail) =>
      this.dispatchEvent(new CustomEvent("notice", { detail })),
    );
    this.#preparer = preparer;
    this.#loader = new Loader(this.#link, preparer, context, () => compile(compilerUrl));
    // Chromium sends it as `error`.
    for (const type of ["processorerror", "error"]) {
      this.addEventListener(type, () => this.#close("the audio worklet has failed"));
    }
    if (autoResume && context instanceof AudioContext) keepRunning(context, this.#disposal.signal);
  }

  /** The cues that are loaded, by name. */
  get cues(): ReadonlyMap<Cue, CueInfo> {
    return this.#loader.cues as ReadonlyMap<string, CueInfo> as ReadonlyMap<Cue, CueInfo>;
  }

  /**
   * Loads a `.cues` file that `patchcue build` wrote, from its address or its bytes. It loads every good
   * cue and the mixer, then rejects if any was bad. Voices of a cue that is loaded again cross over.
   */
  load(bank: string | URL | BufferSource | Blob): Promise<void>;
  /**
   * The same for each `NAME.ron` in a folder, with the files that it names; `"mixer"` is the mixer. From
   * a `.cues` file, it loads only these names.
   */
  load(source: string | URL | BufferSource | Blob, names: Iterable<Cue | "mixer">): Promise<void>;
  async load(source: string | URL | BufferSource | Blob, names?: Iterable<string>): Promise<void> {
    const chosen = check.optional(check.strings, "names", names);
    if (isContents(source)) return this.#loader.loadBank("the bank", copyOf(source), chosen);
    if (!(source instanceof URL) && typeof source !== "string")
      check.refuse("source", "an address or bytes", source);
    const isFolder = chosen && !/\.cues$/i.test(new URL(source, document.baseURI).pathname);
    if (isFolder) return this.#loader.loadText(fetchFrom(source), chosen);
    const bytes = fetchBytes(source, "no-cache").catch(({ message }: Error) => {
      throw new PatchcueError("files", `cannot read the bank: ${message}`);
    });
    return this.#loader.loadBank(`${source}`, bytes, chosen);
  }

  /** As `load`, for files by path. Each `.ron` among them is loaded. */
  async loadFiles(files: Record<string, string | BufferSource | Blob>): Promise<void> {
    const { names, read } = readFrom(files);
    return this.#loader.loadText(read, names);
  }

  /** Unloads cues. Their voices fade out. */
  async unload(...names: Cue[]): Promise<void> {
    return this.#loader.unload(check.strings("names", names));
  }

  /** Plays a cue. It throws if a name is unknown; a play that finds no room ends as `refused`. */
  play(cue: Cue, options: PlayOptions = {}): Voice {
    const given = check.options(options, PLAY_OPTIONS);
    const params = check.entries("params", given.params ?? {});
    const id = `${++this.#plays}`;
    this.#link.send(
      {
        kind: "Play",
        patch: check.string("cue", cue),
        id,
        params: params.map(([param, value]) => [param, check.paramValue(param, value)]),
        gain: check.optional(check.number, "gain", given.gain),
        pan: check.optional(check.number, "pan", given.pan),
        pitch: check.optional(check.number, "pitch", given.pitch),
        position: check.optional(check.vector, "position", given.position),
        velocity: check.optional(check.vector, "velocity", given.velocity),
        bus: check.optional(check.string, "bus", given.bus) || undefined,
        seed: given.seed === undefined ? undefined : check.seed(given.seed),
      },
      given.when,
    );
    return new Voice(this.#link, id, cue);
  }

  /** Sets a parameter of every voice and bus effect that has one of this name, now and from now on. */
  setGlobal(param: string, value: number | string, when?: number): void {
    this.#link.send({ kind: "Global", ...check.setting(param, value) }, when);
  }

  /** Moves the listener. `right` is the direction of the right ear. */
  setListener(position: Vector, right: Vector = [1, 0, 0], when?: number): void {
    this.#link.send({ kind: "Listener", ...check.pose(position, right) }, when);
  }

  /** As `setListener`, with no Doppler shift, as for a camera cut. */
  jumpListener(position: Vector, right: Vector = [1, 0, 0], when?: number): void {
    this.#link.send({ kind: "Listener", ...check.pose(position, right), jump: true }, when);
  }

  /** In metres a second. From then on Doppler shift follows that, and not the listener's moves. */
  setListenerVelocity(velocity: Vector, when?: number): void {
    this.#link.send({ kind: "ListenerVelocity", velocity: check.vector("velocity", velocity) }, when);
  }

  /** Glides to one of the mixer's snapshots, or with null back to the mixer's own values. */
  setSnapshot(name: string | null, when?: number): void {
    this.#link.send({ kind: "Snapshot", name: name === null ? undefined : check.string("name", name) }, when);
  }

  /** Stops every voice. With no time, it also cancels the plays that are scheduled. */
  stopAll(when?: number): void {
    this.#link.send({ kind: "StopAll" }, when);
  }

  /** Ends what rings in the effects of all buses. */
  endTails(when?: number): void {
    this.#link.send({ kind: "EndTails" }, when);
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
    this.#close("the node has been disposed of");
    this.disconnect();
  }

  #close(reason: string): void {
    this.#link.close(reason);
    this.#preparer.close(reason);
  }
}

function compilerBeside(wasmUrl?: string | URL): URL {
  if (wasmUrl === undefined) return new URL("./patchcue-compiler.wasm", import.meta.url);
  return new URL("patchcue-compiler.wasm", new URL(wasmUrl, document.baseURI));
}

async function compile(url: string | URL): Promise<WebAssembly.Module> {
  // Not streamed, since that needs the server to know the file's type.
  return WebAssembly.compile(await fetchBytes(url));
}
