// Loading, from the main thread, which only fetches and passes things on.
//
// For each patch, the worker says which files it lacks, and is given them. It then compiles or reads
// the patch, renders its captures, and packs the result as a parcel. The worklet unpacks that in small
// steps between its blocks, while the worker goes on to the next name. A recording's parcel holds only
// its header, and comes from the decoder.

import { call, named, reason, text } from "./calls.js";
import { PatchcueError } from "./error.js";
import type { Link } from "./link.js";
import type { Preparer } from "./preparer.js";
import { READS_AT_ONCE, type Reader, readAhead } from "./read.js";
import type { Recordings } from "./recordings.js";
import type { CueInfo, Param } from "./types.js";
import { type Bytes, numbers, type Source } from "./worklet.js";

const MIXER = "mixer";
/** A built bank that has recordings after its packed part ends with this, and the length of that part. */
const TAIL_MARK = "streamed";
const TRAILER_BYTES = 16;

/** The modules that are fetched when they are first needed. */
export interface Downloads {
  compiler(): Promise<WebAssembly.Module>;
  decoder(): Promise<Blob>;
}

/** A recording that is to be loaded. Errors call it `label`. */
interface AudioFile {
  name: string;
  label: string;
  read(): Promise<Source>;
}

/** Keeps what went wrong with one file, so that the others can still load. */
type Note = (error: unknown) => undefined;

export class Loader {
  readonly cues = new Map<string, CueInfo>();
  #turn: Promise<unknown> = Promise.resolve();
  #hasMixer = false;

  constructor(
    private readonly link: Link,
    private readonly preparer: Preparer,
    private readonly recordings: Recordings,
    private readonly downloads: Downloads,
  ) {}

  /** Loads the patches of these `names`, and the audio files among these `paths`. */
  loadFolder(reader: Reader, names: string[], paths: string[]): Promise<void> {
    const texts = names.map((name) => `${name}.ron`);
    const read = readAhead(reader, texts);
    const files = [...this.recordings.namesOf(paths, names)].map(([name, path]) => ({
      name,
      label: path,
      read: () => reader(path),
    }));
    return this.#load(async (note) => {
      if (names.length > 0) {
        await this.#withWorker(await this.downloads.compiler(), () => this.#loadPatches(names, read, note));
      }
      await this.#loadRecordings(files, note);
    });
  }

  /** Loads all of a built bank, or `names` of it. Errors call it `label`. */
  loadBank(label: string, contents: Promise<Blob>, names?: string[]): Promise<void> {
    // It is awaited only in its turn.
    contents.catch(() => {});
    const read: Reader = async (path) => (await this.preparer.ask(call("bank_file", [], path)))[0] as Bytes;
    return this.#load(async (note) => {
      const bank = await contents;
      const files: AudioFile[] = [];
      await this.#withWorker(undefined, async () => {
        const index = new Map(named(await this.preparer.give("open_bank", label, await packedPart(bank))));
        const patches = [];
        for (const given of new Set(names ?? index.keys())) {
          const name = index.has(given) ? given : (this.recordings.stemOf(given) ?? given);
          const [start, end] = numbers(index.get(name));
          if (end === undefined) patches.push(given);
          else files.push({ name, label: `${label}/${name}`, read: async () => bank.slice(start, end) });
        }
        await this.#loadPatches(patches, read, note);
      });
      await this.#loadRecordings(files, note);
    });
  }

  unload(names: string[]): Promise<void> {
    return this.#inTurn(async () => {
      const unloads = names.map(async (name) => {
        this.cues.delete(name);
        await this.link.change(call("unload", [], name));
      });
      await Promise.all(unloads);
    });
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  /** Does the work in its turn, and then rejects with all that it noted. */
  #load(work: (note: Note) => Promise<void>): Promise<void> {
    return this.#inTurn(async () => {
      const faults = new Set<string>();
      await work((error) => void faults.add(reason(error)));
      if (faults.size > 0) throw new PatchcueError("files", [...faults].join("\n"));
    });
  }

  async #withWorker(compiler: WebAssembly.Module | undefined, work: () => Promise<void>): Promise<void> {
    try {
      await this.preparer.begin(compiler);
      await work();
    } finally {
      this.preparer.end();
    }
  }

  async #loadRecordings(files: AudioFile[], note: Note): Promise<void> {
    if (files.length === 0) return;
    await this.recordings.start(await this.downloads.decoder());
    const waiting = files.values();
    const lane = async () => {
      for (const file of waiting) {
        await this.#loadRecording(file).catch((error) => note(`${file.label}: ${reason(error)}`));
      }
    };
    await Promise.all(Array.from({ length: READS_AT_ONCE }, lane));
  }

  async #loadRecording({ name, read }: AudioFile): Promise<void> {
    const { parcel, recording } = await this.recordings.open(name, await read());
    await this.link.install(parcel, parcel);
    this.cues.set(name, { params: [], triggers: [], recording });
  }

  async #loadPatches(names: string[], read: Reader, note: Note): Promise<void> {
    const installs = [];
    // The mixer first, so that the cues find their buses.
    for (const name of new Set(names.includes(MIXER) ? [MIXER, ...names] : names)) {
      const packed = await this.#prepare(name, read).catch(note);
      const installed = packed && this.#install(name, packed).catch(note);
      installs.push(installed);
      if (name === MIXER) await installed;
    }
    await Promise.all(installs);
    await this.link.ask(call("forget_clips"));
  }

  async #prepare(name: string, read: Reader): Promise<Packed> {
    for (;;) {
      const lacking = new Map(named(await this.preparer.ask(call("lacking", [], name))));
      if (lacking.size === 0) break;
      const readLacking = readAhead(read, [...lacking.keys()]);
      for (const [path, kind] of lacking) await this.#addFile(path, text(kind) === "audio", readLacking);
    }
    const [outline, bus] = await this.preparer.ask(call("prepare", [], name));
    this.#checkBus(name, text(bus));
    const [parcel] = await this.preparer.ask(call("parcel"));
    return { parcel, outline } as Packed;
  }

  async #addFile(path: string, isAudio: boolean, read: Reader): Promise<void> {
    try {
      const file = await read(path);
      if (isAudio) await this.preparer.giveAudio(path, file, await this.downloads.decoder());
      else await this.preparer.give("add_text", path, file);
    } catch (error) {
      await this.preparer.ask(call("add_failure", [Number(isAudio)], path, reason(error)));
    }
  }

  /** With a mixer, a slip in a bus's name would let a sound escape the player's volume control. */
  #checkBus(cue: string, bus: string): void {
    try {
      if (this.#hasMixer && bus !== "") this.link.check(call("bus_level", [], bus));
    } catch (error) {
      throw new PatchcueError("files", `${cue}.ron: ${reason(error)}`);
    }
  }

  async #install(name: string, { parcel, outline }: Packed): Promise<void> {
    await this.link.install(parcel, outline);
    if (name === MIXER) this.#hasMixer = true;
    else this.cues.set(name, cueInfo(this.link.check(call("describe", [], name)).map(text)));
  }
}

/** A cue or a mixer, for the worklet and for the checker. */
interface Packed {
  parcel: Bytes;
  outline: Bytes;
}

async function packedPart(bank: Blob): Promise<Blob> {
  const trailer = await bank.slice(-TRAILER_BYTES).arrayBuffer();
  const isMarked = trailer.byteLength === TRAILER_BYTES && text(new Uint8Array(trailer, 0, 8)) === TAIL_MARK;
  return isMarked ? bank.slice(0, Number(new DataView(trailer).getBigUint64(8, true))) : bank;
}

function cueInfo(words: string[]): CueInfo {
  const number = () => Number(words.shift());
  const triggers = words.splice(0, number());
  const params: Param[] = [];
  for (let name = words.shift(); name !== undefined; name = words.shift()) {
    params.push({
      name,
      default: number(),
      min: number(),
      max: number(),
      choices: words.splice(0, number()),
    });
  }
  return { params, triggers };
}
