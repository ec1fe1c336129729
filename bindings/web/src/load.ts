// Loading, from the main thread, which only fetches, decodes and passes things on.
//
// For each name, the worker says which files it lacks, and is given them. It then compiles or reads
// the patch, renders its captures, and packs the result as a parcel. The worklet unpacks that in small
// steps between its blocks, while the worker goes on to the next name.

import { call, pairs, text } from "./calls.js";
import { addAudio } from "./decode.js";
import { PatchcueError } from "./error.js";
import type { Link } from "./link.js";
import type { Preparer } from "./preparer.js";
import { type Reader, readAhead } from "./read.js";
import type { CueInfo, Param } from "./types.js";
import type { Bytes } from "./worklet.js";

const MIXER = "mixer";

export class Loader {
  readonly cues = new Map<string, CueInfo>();
  #turn: Promise<unknown> = Promise.resolve();
  #hasMixer = false;
  #compiler?: WebAssembly.Module;

  constructor(
    private readonly link: Link,
    private readonly preparer: Preparer,
    private readonly context: BaseAudioContext,
    private readonly fetchCompiler: () => Promise<WebAssembly.Module>,
  ) {}

  loadText(reader: Reader, names: string[]): Promise<void> {
    const paths = names.map((name) => `${name}.ron`);
    const read = readAhead(reader, paths);
    return this.#inTurn(async () => {
      this.#compiler ??= await this.fetchCompiler();
      await this.#withWorker(this.#compiler, () => this.#loadAll(names, read));
    });
  }

  /** Loads all of a built bank, or `names` of it. Errors call it `label`. */
  loadBank(label: string, bytes: Promise<Bytes>, names?: string[]): Promise<void> {
    // It is awaited only in its turn.
    bytes.catch(() => {});
    const read: Reader = async (path) => (await this.preparer.ask(call("bank_file", [], path)))[0] as Bytes;
    return this.#inTurn(() =>
      this.#withWorker(undefined, async () => {
        const all = await this.preparer.ask(call("open_bank", [], label, await bytes));
        await this.#loadAll(names ?? all.map(text), read);
      }),
    );
  }

  unload(names: string[]): Promise<void> {
    return this.#inTurn(async () => {
      const unloads = names.map(async (name) => {
        this.cues.delete(name);
        await this.link.unload(name);
      });
      await Promise.all(unloads);
    });
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  async #withWorker(compiler: WebAssembly.Module | undefined, work: () => Promise<void>): Promise<void> {
    try {
      await this.preparer.begin(compiler);
      await work();
    } finally {
      this.preparer.end();
    }
  }

  async #loadAll(names: string[], read: Reader): Promise<void> {
    const faults = new Set<string>();
    const note = (error: unknown) => void faults.add(reason(error));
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
    if (faults.size > 0) throw new PatchcueError("files", [...faults].join("\n"));
  }

  async #prepare(name: string, read: Reader): Promise<Packed> {
    for (;;) {
      const lacking = new Map(pairs(await this.preparer.ask(call("lacking", [], name))));
      if (lacking.size === 0) break;
      const readLacking = readAhead(read, [...lacking.keys()]);
      for (const [path, kind] of lacking) await this.#addFile(path, kind === "audio", readLacking);
    }
    const [outline, bus] = await this.preparer.ask(call("prepare", [], name));
    this.#checkBus(name, text(bus));
    const [parcel] = await this.preparer.ask(call("parcel"));
    return { parcel, outline } as Packed;
  }

  async #addFile(path: string, isAudio: boolean, read: Reader): Promise<void> {
    try {
      const bytes = await read(path);
      if (isAudio) await addAudio(this.preparer, this.context, path, bytes);
      else await this.preparer.ask(call("add_text", [], path, bytes));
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

const reason = (error: unknown): string => (error instanceof Error ? error.message : String(error));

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
