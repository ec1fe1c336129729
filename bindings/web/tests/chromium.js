import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { serve } from "../demo/serve.js";

/** Starts the file server, and the Chromium of `CHROMIUM` or the PATH. Its sound goes nowhere. */
export async function startChromium() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("put `chromium` on the PATH, or name it in CHROMIUM");
  const args = [
    "--disable-audio-output",
    "--autoplay-policy=document-user-activation-required",
    "--disable-quic",
  ];
  const browser = await chromium.launch({ executablePath, args });
  const { server, address } = await serve(0);
  return { browser, address, close: () => browser.close().finally(() => server.close()) };
}
