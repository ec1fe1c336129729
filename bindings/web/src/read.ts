// Where the files of a load come from.

import * as check from "./check.js";
import type { Source } from "./engine.js";
import { PatchcueError } from "./error.js";

/** The most that the main thread copies in one task. */
const SLICE_BYTES = 1 << 20;
/** Starting a fetch takes the main thread a while, so hundreds are not started in one task. */
export const READS_AT_ONCE = 16;

/** Gives a file, which is the caller's to keep, or throws the reason that it cannot. */
export type Reader = (path: string) => Promise<Source>;

export type Contents = BufferSource | Blob;

export const isContents = (value: unknown): value is Contents =>
  value instanceof Blob || value instanceof ArrayBuffer || ArrayBuffer.isView(value);

export async function fetchBlob(url: string | URL, cache?: RequestCache): Promise<Blob> {
  const response = await fetch(url, { cache });
  if (!response.ok) throw new PatchcueError("files", `${url} answered ${response.status}`);
  // Development servers answer for a missing file with the app's own page.
  if (response.headers.get("content-type")?.startsWith("text/html")) {
    throw new PatchcueError("files", `${url} is a web page`);
  }
  // A blob is gathered on another thread. `response.arrayBuffer()` would copy a large file in one task.
  return response.blob();
}

/** As a blob, which any thread can read a part of. */
export async function blobOf(contents: Contents): Promise<Blob> {
  if (contents instanceof Blob) return contents;
  const bytes = ArrayBuffer.isView(contents)
    ? new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength)
    : new Uint8Array(contents);
  const slices = [];
  for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
    if (start > 0) await nextTask();
    slices.push(new Blob([bytes.subarray(start, start + SLICE_BYTES)]));
  }
  return new Blob(slices);
}

/** Not by a timer, which in a hidden tab waits for a second. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => {
    port1.onmessage = resolve;
  }).finally(() => port1.close());
}

export function fetchFrom(folder: string | URL): Reader {
  const root = new URL(folder, document.baseURI);
  if (!root.pathname.endsWith("/")) root.pathname += "/";
  return (path) =>
    fetchBlob(new URL(path.split("/").map(encodeURIComponent).join("/") + root.search, root), "no-cache");
}

/** Gives the paths of `files`, and a reader of them. */
export function readFrom(files: unknown): { paths: string[]; read: Reader } {
  // As a folder may spell them: with `.RON`, or with an accent apart from its letter.
  const usual = (path: string) =>
    path
      .normalize()
      .replace(/^\.\//, "")
      .replace(/\.ron$/i, ".ron");
  const byPath = new Map<string, Contents | string>();
  for (const [path, file] of check.entries("files", files)) {
    if (typeof file !== "string" && !isContents(file)) check.refuse(path, "text or bytes", file);
    byPath.set(usual(path), file);
  }
  const read: Reader = async (path) => {
    const file = byPath.get(usual(path));
    if (file === undefined) throw new Error("no such file");
    return typeof file === "string" ? new TextEncoder().encode(file) : blobOf(file);
  };
  return { paths: [...byPath.keys()], read };
}

/** A reader that starts on `paths` ahead of need, so that several are on their way at once. */
export function readAhead(read: Reader, paths: string[]): Reader {
  const started = new Map<string, Promise<Source>>();
  const wanted = new Set(paths);
  const readNext = async () => {
    for (const path of wanted) {
      wanted.delete(path);
      const bytes = read(path);
      started.set(path, bytes);
      // A failure is reported by the patch that needs the file.
      await bytes.catch(() => {});
    }
  };
  for (let lane = 0; lane < READS_AT_ONCE; lane++) readNext();
  return (path) => {
    const bytes = started.get(path) ?? read(path);
    started.delete(path);
    wanted.delete(path);
    return bytes;
  };
}
