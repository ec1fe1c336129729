import { existsSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { serve } from "../demo/serve.js";

export const onPath = (program) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);

/** The Chromium of `CHROMIUM` or the PATH. Its sound goes nowhere. */
export function launchChromium() {
  const executablePath = process.env.CHROMIUM ?? onPath("chromium");
  if (!executablePath) throw new Error("put `chromium` on the PATH, or name it in CHROMIUM");
  const args = [
    "--disable-audio-output",
    "--autoplay-policy=document-user-activation-required",
    "--disable-quic",
  ];
  return chromium.launch({ executablePath, args });
}

/** Starts Chromium and the file server, which has the folder `made` as `/made`. */
export async function startChromium(made) {
  const browser = await launchChromium();
  const { server, address } = await serve(0, made);
  return { browser, address, close: () => browser.close().finally(() => server.close()) };
}

/**
 * Gives a way to declare a test, whose body gets a fresh page and the names of the files that it has fetched.
 * What the script has made is under `/made`.
 */
export async function startPages() {
  const { browser, address, close } = await startChromium(process.env.TAKES);
  after(close);
  return (name, body) =>
    test(name, { timeout: 300_000 }, async (t) => {
      const page = await browser.newPage();
      t.after(() => page.close());
      const fetched = [];
      page.context().on("request", (request) => fetched.push(basename(new URL(request.url()).pathname)));
      await page.goto(`${address}/tests/page.html`);
      await page.waitForFunction(() => "offline" in globalThis);
      await body(page, fetched);
    });
}
