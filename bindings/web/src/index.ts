import { Bus } from "./bus.js";
import { call } from "./calls.js";
import * as check from "./check.js";
import { PatchcueError } from "./error.js";
import { Link } from "./link.js";
import { Loader } from "./load.js";
import { playCommand } from "./play.js";
import { Preparer } from "./preparer.js";
import { blobOf, fetchBlob, fetchFrom, isContents, readFrom } from "./read.js";
import { Recordings } from "./recordings.js";
import { keepRunning } from "./resume.js";
import { makeParts, type Parts } from "./setup.js";
import type {
  CueInfo,
  Events,
  Options,
  Orientation,
  PlayOptions,
  Speakers,
  Stats,
  Tempo,
  Vector,
  When,
} from "./types.js";
import { Voice } from "./voice.js";
import { numbers } from "./worklet.js";

export type * from "./types.js";
export type { Bus, Voice };
export { PatchcueError };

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

type Listen = <Type extends keyof Events>(
  type: Type,
  listener: (event: CustomEvent<Events[Type]>) => void,
  options?: boolean | AddEventListenerOptions,
) => void;

// A server that renders pages has none, and must still be able to import this.
const WorkletNode: typeof AudioWorkletNode = globalThis.AudioWorkletNode ?? class {};

/**
 * Patchcue as a node with no input and one output. `Cue` can narrow the names that it plays. It fires
 * each of {@link Events} as a `CustomEvent`.
 */
export class PatchcueNode<Cue extends string = string> extends WorkletNode {
  declare addEventListener: Listen & AudioWorkletNode["addEventListener"];
  declare removeEventListener: Listen & AudioWorkletNode["removeEventListener"];
  readonly #link: Link;
  readonly #preparer: Preparer;
  readonly #recordings: Recordings;
  readonly #loader: Loader;
  readonly #disposal = new AbortController();
  #plays = 0;

  /** Makes one, which the page then connects. */
  static async create<Cue extends string = string>(
    context: BaseAudioContext,
    options: Options = {},
  ): Promise<PatchcueNode<Cue>> {
    return new PatchcueNode(context, await makeParts(context, options));
  }

  private constructor(context: BaseAudioContext, parts: Parts) {
    super(context, "patchcue", {
      numberOfInputs: 0,
      outputChannelCount: [parts.channels],
      processorOptions: parts.worklet,
    });
    this.#link = new Link(parts.checker, this);
    this.#preparer = new Preparer(parts.script, parts.worker, context.sampleRate);
    this.#recordings = new Recordings(this.#link, parts.script, context);
    this.#loader = new Loader(this.#link, this.#preparer, this.#recordings, parts.downloads);
    // Chromium sends it as `error`.
    for (const type of ["processorerror", "error"]) {
      this.addEventListener(type, () => this.#close("the audio worklet has failed"));
    }
    if (parts.autoResume && context instanceof AudioContext) keepRunning(context, this.#disposal.signal);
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
   * The same for each `NAME.ron` in a folder, with the files that it names; `"mixer"` is the mixer. A name
   * with an audio file's extension, such as `"music/theme.ogg"`, is a recording, and plays as `"music/theme"`.
   * From a `.cues` file, it loads only these names.
   */
  load(
    source: string | URL | BufferSource | Blob,
    names: Iterable<Cue | "mixer" | `${Cue}.${string}`>,
  ): Promise<void>;
  async load(source: string | URL | BufferSource | Blob, names?: Iterable<string>): Promise<void> {
    const chosen = check.optional(check.strings, "names", names);
    if (isContents(source)) return this.#loader.loadBank("the bank", blobOf(source), chosen);
    if (!(source instanceof URL) && typeof source !== "string")
      check.refuse("source", "an address or bytes", source);
    const isFolder = chosen && !/\.cues$/i.test(new URL(source, document.baseURI).pathname);
    if (isFolder) {
      const patches = chosen.filter((name) => this.#recordings.stemOf(name) === undefined);
      return this.#loader.loadFolder(fetchFrom(source), patches, chosen);
    }
    const bank = fetchBlob(source, "no-cache").catch(({ message }: Error) => {
      throw new PatchcueError("files", `cannot read the bank: ${message}`);
    });
    return this.#loader.loadBank(`${source}`, bank, chosen);
  }

  /** As `load`, for files by path. Each `.ron` and each audio file among them is loaded. */
  async loadFiles(files: Record<string, string | BufferSource | Blob>): Promise<void> {
    const { paths, read } = readFrom(files);
    const patches = paths.filter((path) => path.endsWith(".ron")).map((path) => path.slice(0, -4));
    if (patches.length === 0 && !paths.some((path) => this.#recordings.stemOf(path))) {
      check.refuse("files", "at least one path that ends in `.ron` or is an audio file's", files);
    }
    return this.#loader.loadFolder(read, patches, paths);
  }

  /** Unloads cues. Their voices fade out. */
  async unload(...names: Cue[]): Promise<void> {
    return this.#loader.unload(check.strings("names", names));
  }

  /** Plays a cue. It throws if a name is unknown; a play that finds no room ends as `refused`. */
  play(cue: Cue, options: PlayOptions = {}): Voice {
    const id = `${++this.#plays}`;
    const command = playCommand(cue, id, options, this.#link);
    this.#link.send(command, options.when);
    const source = command.input ?? cue;
    const info =
      this.#loader.cues.get(source) ?? this.#loader.cues.get(this.#recordings.stemOf(source) ?? "");
    return new Voice(this.#link, id, cue, info?.recording?.length);
  }

  /** Sets a parameter of every voice and bus effect that has one of this name, now and from now on. */
  setGlobal(param: string, value: number | string, when?: When): void {
    this.#link.send({ kind: "Global", ...check.setting(param, value) }, when);
  }

  /** Moves the listener. Given only the direction of its right ear, it has no front or back. */
  setListener(position: Vector, facing: Orientation | Vector = [1, 0, 0], when?: When): void {
    this.#link.send({ kind: "Listener", ...check.pose(position, facing) }, when);
  }

  /** As `setListener`, with no Doppler shift, as for a camera cut. */
  jumpListener(position: Vector, facing: Orientation | Vector = [1, 0, 0], when?: When): void {
    this.#link.send({ kind: "Listener", ...check.pose(position, facing), jump: true }, when);
  }

  /** In metres a second. From then on Doppler shift follows that, and not the listener's moves. */
  setListenerVelocity(velocity: Vector, when?: When): void {
    this.#link.send({ kind: "ListenerVelocity", velocity: check.vector("velocity", velocity) }, when);
  }

  /** Glides to one of the mixer's snapshots, or with null back to the mixer's own values. */
  setSnapshot(name: string | null, when?: When): void {
    this.#link.send({ kind: "Snapshot", name: name === null ? undefined : check.string("name", name) }, when);
  }

  /** Lays a snapshot over the mix, by a weight from 0 to 1. It goes on top as its weight leaves 0. */
  blend(snapshot: string, weight: number, when?: When): void {
    const name = check.string("snapshot", snapshot);
    this.#link.send({ kind: "Blend", name, weight: check.number("weight", weight) }, when);
  }

  /** Starts the tempo clock afresh, with no play to follow. */
  setTempo(tempo: Tempo, when?: When): void {
    this.#link.send({ kind: "Tempo", ...check.tempo("tempo", tempo) }, when);
  }

  /** The beats since the tempo clock's first, with their fraction, if it has been started. */
  async beat(): Promise<number | undefined> {
    return numbers((await this.#link.ask(call("beat")))[0])[0];
  }

  /** Changes what it is heard on, with a gap of a few blocks. More channels than the node has are mixed down. */
  setSpeakers(speakers: Speakers): void {
    // Only a node that is closed fails to answer, and a call on that does nothing.
    this.#link.change(call("set_speakers", [], check.string("speakers", speakers))).catch(() => {});
  }

  /** Stops every voice. With no time, it also cancels the plays that are scheduled. */
  stopAll(when?: When): void {
    this.#link.send({ kind: "StopAll" }, when);
  }

  /** Ends what rings in the effects of all buses. */
  endTails(when?: When): void {
    this.#link.send({ kind: "EndTails" }, when);
  }

  /** A bus that the mixer or a patch names, or `"master"`. */
  bus(name: string): Bus {
    return new Bus(this.#link, name);
  }

  /** Counts and readings. Once it settles, the audio thread has every call made before it. */
  async stats(): Promise<Stats> {
    const figures = numbers((await this.#link.ask(call("stats")))[0]);
    return Object.fromEntries(STATS.map((name, index) => [name, figures[index]])) as never;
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
    this.#recordings.close(reason);
  }
}
