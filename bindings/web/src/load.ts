// One load. The twin compiles each patch first, and so finds its files and faults and makes its
// clips. The worklet then gets small steps, one at a time, and renders between them.

import * as check from "./check.js";
import { downmix } from "./downmix.js";
import { PatchcueError } from "./error.js";
import { call, type Link, pairs, text } from "./link.js";
import { loopOf } from "./loop.js";
import type { CueInfo, Param } from "./types.js";
import type { Bytes, Call } from "./worklet.js";

/** The most that one step copies or touches. */
const SLICE_BYTES = 1 << 17;

/** Gives a file's bytes, or throws the reason that it cannot. */
export type Reader = (path: string) => Promise<Bytes>;

export function fetchFrom(folder: string | URL): Reader {
  const root = new URL(folder, document.baseURI);
  if (!root.pathname.endsWith("/")) root.pathname += "/";
  return async (path) => {
    const url = new URL(path.split("/").map(encodeURIComponent).join("/") + root.search, root);
    const response = await fetch(url, { cache: "no-cache" });
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    // Development servers answer for a missing file with the app's own page.
    if (response.headers.get("content-type")?.startsWith("text/html"))
      throw new Error(`${url} is a web page`);
    return new Uint8Array(await response.arrayBuffer());
  };
}

/** Gives the names of the `.ron` files among `files`, and a reader of them all. */
export function readFrom(files: unknown): { names: string[]; read: Reader } {
  // As a folder may spell them: with `.RON`, or with an accent apart from its letter.
  const usual = (path: string) =>
    path
      .normalize()
      .replace(/^\.\//, "")
      .replace(/\.ron$/i, ".ron");
  const byPath = new Map<string, BlobPart>();
  for (const [path, file] of check.entries("files", files)) {
    const isBytes = file instanceof Blob || file instanceof ArrayBuffer || ArrayBuffer.isView(file);
    if (typeof file !== "string" && !isBytes) check.refuse(path, "text or bytes", file);
    byPath.set(usual(path), file as BlobPart);
  }
  const names = [...byPath.keys()].filter((path) => path.endsWith(".ron")).map((path) => path.slice(0, -4));
  if (names.length === 0) check.refuse("files", "at least one path that ends in `.ron`", files);
  const read: Reader = async (path) => {
    const file = byPath.get(usual(path));
    if (file === undefined) throw new Error("no such file");
    return new Uint8Array(await new Blob([file]).arrayBuffer());
  };
  return { names, read };
}

export class Load {
  readonly #reads = new Map<string, Promise<Bytes>>();

  constructor(
    private readonly link: Link,
    private readonly context: BaseAudioContext,
    private readonly reader: Reader,
  ) {}

  /** Starts to read a file, so that many are on their way at once. */
  read(path: string): Promise<Bytes> {
    const read = this.#reads.get(path) ?? this.reader(path);
    // A failure is reported by the patch that needs the file.
    read.catch(() => {});
    this.#reads.set(path, read);
    return read;
  }

  async mixer(): Promise<void> {
    const load = call("load_mixer");
    await this.#compile(load);
    await this.#carryClips();
    await this.link.ask(load);
  }

  /** Leaves `standIn` an ended play of the cue in the twin. */
  async cue(name: string, hasMixer: boolean, standIn: number): Promise<CueInfo> {
    const load = call("load_cue", [Number(hasMixer)], name);
    await this.#compile(load);
    await this.#carryClips();
    this.link.check(call("rehearse", [standIn], name));
    const [voiceBytes, ...description] = this.link.check(call("describe", [], name)).map(text);
    for (let reserved = SLICE_BYTES; reserved < Number(voiceBytes); reserved += SLICE_BYTES) {
      await this.link.ask(call("reserve", [SLICE_BYTES]));
    }
    await this.link.ask(load);
    return cueInfo(description);
  }

  finish(): Promise<void> {
    return this.link.both(call("finish_load"));
  }

  /** Tries it on the twin until that lacks no file. */
  async #compile(load: Call): Promise<void> {
    for (;;) {
      try {
        this.link.check(load);
        return;
      } catch (error) {
        const wanted = new Map(pairs(this.link.check(call("take_wanted"))));
        if (!(error instanceof PatchcueError) || wanted.size === 0) throw error;
        for (const path of wanted.keys()) this.read(path);
        for (const [path, kind] of wanted) await this.#add(path, kind === "audio");
      }
    }
  }

  async #add(path: string, isAudio: boolean): Promise<void> {
    let add: Call;
    try {
      const bytes = await this.read(path);
      add = isAudio ? await this.#decode(path, bytes) : call("add_file", [], path, bytes);
    } catch (error) {
      add = call("add_failure", [], path, error instanceof Error ? error.message : String(error));
    }
    this.link.check(add);
    if (add[0] === "add_file") await this.link.ask(add);
  }

  /** Gives the call that adds an audio file. */
  async #decode(path: string, bytes: Bytes): Promise<Call> {
    const loop = loopOf(bytes);
    // At another rate than the file's, the loop's ends would fall between frames.
    const context = loop ? new OfflineAudioContext(1, 1, loop.rate) : this.context;
    const decoded = await context.decodeAudioData(bytes.slice().buffer);
    const channels = Array.from({ length: decoded.numberOfChannels }, (_, index) =>
      decoded.getChannelData(index),
    );
    if (!channels.every((samples) => samples.every(Number.isFinite))) {
      throw new Error("it holds a sample that is not finite");
    }
    const sides = downmix(channels).map(
      (samples) => new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength),
    );
    return call("add_audio", [decoded.sampleRate, loop?.start ?? 0, loop?.end ?? 0], path, ...sides);
  }

  async #carryClips(): Promise<void> {
    for (;;) {
      const [path, rate, loopStart, loopEnd, ...parts] = this.link.check(call("take_clip"));
      if (!path) return;
      for (const part of parts) {
        for (let start = 0; start < part.length; start += SLICE_BYTES) {
          const floats = start === 0 ? part.length / 4 : 0;
          await this.link.ask(call("add_slice", [floats], part.slice(start, start + SLICE_BYTES)));
        }
      }
      await this.link.ask(call("finish_clip", [rate, loopStart, loopEnd].map(text).map(Number), path));
    }
  }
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
