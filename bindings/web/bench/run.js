// Prints the module's speed beside Chromium's own nodes, and what loading costs the audio thread.

import { startChromium } from "../tests/chromium.js";

const { browser, address, close } = await startChromium();
try {
  const page = await browser.newPage();
  await page.goto(`${address}/tests/page.html`);
  console.log(`Chromium ${browser.version()}`);
  for (const part of process.argv.length > 2 ? process.argv.slice(2) : ["race", "loading"]) {
    console.table(await page.evaluate(async (part) => (await import(`../bench/${part}.js`)).measure(), part));
  }
} finally {
  await close();
}
