// From the options of `create` to all that a node is made of.

import { call, unwrap } from "./calls.js";
import * as check from "./check.js";
import { PatchcueError } from "./error.js";
import type { Downloads } from "./load.js";
import { fetchBlob } from "./read.js";
import type { Options, Speakers } from "./types.js";
import { Engine, IMPORTS, type Setup } from "./worklet.js";

const OPTIONS = [
  "maxVoices",
  "maxVirtual",
  "queue",
  "seed",
  "speakers",
  "budget",
  "autoResume",
  "wasmUrl",
  "compilerUrl",
  "decoderUrl",
  "workletUrl",
] as const;
const CHANNELS: Record<Speakers, number> = { stereo: 2, headphones: 2, "5.1": 6, "7.1": 8 };
const USUAL_BUDGET = 0.7;

export interface Parts {
  checker: Engine;
  worklet: Setup;
  worker: Setup;
  script: URL;
  downloads: Downloads;
  channels: number;
  autoResume: boolean;
}

export async function makeParts(context: BaseAudioContext, options: Options): Promise<Parts> {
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
  const counts = [count("maxVoices"), count("maxVirtual"), count("queue")];
  const seed = check.seed(given.seed ?? crypto.getRandomValues(new BigUint64Array(1))[0] ?? 0);
  const speakers = given.speakers ?? "stereo";
  const budget = budgetOf(given.budget ?? (context instanceof AudioContext && USUAL_BUDGET));
  const create = call(
    "create",
    [context.sampleRate, seed, ...counts, budget],
    check.string("speakers", speakers),
  );
  const checker = new Engine(await WebAssembly.instantiate(player, IMPORTS));
  unwrap(checker.call(create));
  // The settings are good. The players that nobody hears need only one voice.
  const createSmall = call("create", [context.sampleRate, seed, 1, 0, 16, 0], speakers);
  checker.call(createSmall);
  return {
    checker,
    worklet: { player, create },
    worker: { player, create: createSmall },
    script: new URL(script, document.baseURI),
    downloads: downloadsOf(given),
    autoResume: check.flag("autoResume", given.autoResume ?? true),
    channels: openChannels(context.destination, speakers),
  };
}

/** As the player takes it: 0 for none. */
function budgetOf(share: unknown): number {
  if (share === false) return 0;
  const isShare = typeof share === "number" && share >= 0.02 && share <= 1;
  return isShare ? share : check.refuse("budget", "a number from 0.02 to 1, or false", share);
}

/** A browser would drop six of eight channels on the way to stereo, so the player mixes down to what there is. */
function openChannels(destination: AudioDestinationNode, speakers: Speakers): number {
  const most = Math.min(CHANNELS[speakers], Math.max(destination.maxChannelCount, destination.channelCount));
  const channels = [8, 6].find((count) => count <= most) ?? 2;
  if (channels > Math.max(2, destination.channelCount)) destination.channelCount = channels;
  return channels;
}

function downloadsOf({ wasmUrl, compilerUrl, decoderUrl }: Options): Downloads {
  const besidePlayer = (file: string) => wasmUrl && new URL(file, new URL(wasmUrl, document.baseURI));
  // Bundlers find a file only by an address that is spelled out.
  const compiler =
    compilerUrl ??
    besidePlayer("patchcue-compiler.wasm") ??
    new URL("./patchcue-compiler.wasm", import.meta.url);
  const decoder =
    decoderUrl ??
    besidePlayer("patchcue-decoder.wasm") ??
    new URL("./patchcue-decoder.wasm", import.meta.url);
  return { compiler: kept(() => compile(compiler)), decoder: kept(() => fetchBlob(decoder)) };
}

/** A download that is made again only if it has failed. */
function kept<T>(download: () => Promise<T>): () => Promise<T> {
  let result: T | undefined;
  return async () => {
    result ??= await download();
    return result;
  };
}

async function compile(url: string | URL): Promise<WebAssembly.Module> {
  // Not streamed, since that needs the server to know the file's type.
  return WebAssembly.compile(await (await fetchBlob(url)).arrayBuffer());
}
