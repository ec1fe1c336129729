// Prints the player's speed beside Chromium's own nodes, and what loading costs each thread.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startChromium } from "../tests/chromium.js";
import * as loading from "./loading.js";

const made = await mkdtemp(join(tmpdir(), "patchcue-"));
const { browser, address, close } = await startChromium(made);
const PARTS = {
  async race() {
    const page = await browser.newPage();
    await page.goto(`${address}/tests/page.html`);
    return page.evaluate(async () => (await import("../bench/race.js")).measure());
  },
  loading: () => loading.measure(browser, address, made),
};
try {
  console.log(`Chromium ${browser.version()}`);
  for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
    console.table(await PARTS[part]());
  }
} finally {
  await close();
  await rm(made, { recursive: true });
}
