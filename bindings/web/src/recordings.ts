// The main thread's part in recordings: it names them, and hands their files to the decoder. From then on
// their pages go from there straight to the worklet.

import { call, named, text } from "./calls.js";
import type { DecoderRequest } from "./decoder.js";
import { PatchcueError } from "./error.js";
import type { Link } from "./link.js";
import { Thread } from "./thread.js";
import type { RecordingInfo } from "./types.js";
import { type Bytes, numbers, type Source, WORKERS } from "./worklet.js";

const inMemory = async (source: Source): Promise<Bytes> =>
  source instanceof Blob ? new Uint8Array(await source.arrayBuffer()) : source;

export class Recordings {
  readonly #extensions: string[];
  /** An offline context has none: its worklet decodes for itself. */
  #thread?: Thread<DecoderRequest>;
  #hasStarted = false;
  #whyClosed?: string;
  #files = 0;

  constructor(
    private readonly link: Link,
    private readonly script: URL,
    private readonly context: BaseAudioContext,
  ) {
    this.#extensions = link.check(call("audio_extensions")).map(text);
  }

  /** A path without its extension, if that is an audio file's. */
  stemOf(path: string): string | undefined {
    const dot = path.lastIndexOf(".");
    return dot > 0 && this.#extensions.includes(path.slice(dot + 1).toLowerCase())
      ? path.slice(0, dot)
      : undefined;
  }

  /** The audio files among `paths`, by name. One keeps its extension where a patch or another would share that. */
  namesOf(paths: string[], patches: string[]): Map<string, string> {
    const audio = [...new Set(paths)].filter((path) => this.stemOf(path));
    const stem = (path: string) => this.stemOf(path) as string;
    const uses = new Map<string, number>();
    for (const name of [...patches, ...audio.map(stem)]) uses.set(name, (uses.get(name) ?? 0) + 1);
    return new Map(audio.map((path) => [uses.get(stem(path)) === 1 ? stem(path) : path, path]));
  }

  /** Starts the decoder, unless it runs. */
  async start(decoder: Blob): Promise<void> {
    if (this.#whyClosed) throw new PatchcueError("invalid", this.#whyClosed);
    if (this.#hasStarted) return;
    if (this.context instanceof AudioContext) {
      const { port1, port2 } = new MessageChannel();
      this.#thread = new Thread(this.script, WORKERS.decoder);
      await this.#thread.ask({ decoder, port: port1 }, [port1]);
      await this.link.question({ port: port2 }, [port2]);
    } else {
      await this.link.question({ decoder: await inMemory(decoder) });
    }
    this.#hasStarted = true;
  }

  /** Reads a file's header, and gives the parcel that makes it the cue `name`. */
  async open(name: string, source: Source): Promise<{ parcel: Bytes; recording: RecordingInfo }> {
    const open = { file: ++this.#files, name: new TextEncoder().encode(name), source };
    const [parcel, times, ...labels] = await (this.#thread?.ask({ open }) ??
      this.link.question({ open: { ...open, source: await inMemory(source) } }));
    const [length = 0, start = 0, end = 0] = numbers(times);
    const markers = Array.from(named(labels), ([name, time]) => ({ name, time: numbers(time)[0] ?? 0 }));
    return {
      parcel: parcel as Bytes,
      recording: { length, markers, ...(end > 0 && { loop: { start, end } }) },
    };
  }

  close(reason: string): void {
    this.#whyClosed = reason;
    this.#thread?.stop(reason);
  }
}
