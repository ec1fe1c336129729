// The package in a Vite project, as `npm install` leaves it from a registry and from a folder.

import assert from "node:assert/strict";
import { cp, mkdir, mkdtemp, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { build, createServer, preview } from "vite";
import { startChromium } from "./chromium.js";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
const GAME = `import { PatchcueNode } from "patchcue";
async function peak() {
  const context = new OfflineAudioContext(2, 4800, 48000);
  const audio = await PatchcueNode.create(context);
  audio.connect(context.destination);
  await audio.load(new URL("./files.cues", import.meta.url), ["sampled", "sweep"]);
  await audio.loadFiles({ "a.ron": 'Patch(version: 1, nodes: {"a": Oscillator(gain: 0.5)}, output: "a")' });
  audio.play("a");
  await audio.stats();
  return Math.max(...(await context.startRendering()).getChannelData(0)).toFixed(2);
}
peak().catch(String).then((result) => console.log("peak", result));`;

const { browser, close } = await startChromium();
after(close);

const INSTALLS = {
  linked: (to) => symlink(PACKAGE, to),
  async copied(to) {
    for (const part of ["dist", "package.json"])
      await cp(join(PACKAGE, part), join(to, part), { recursive: true });
  },
};
const COMMANDS = {
  dev: async (config) => (await createServer(config)).listen(),
  build: (config) => build(config).then(() => preview(config)),
};

for (const [how, install] of Object.entries(INSTALLS)) {
  for (const [command, serve] of Object.entries(COMMANDS)) {
    test(`vite ${command} plays a ${how} package under a content security policy`, async (t) => {
      const root = await mkdtemp(join(process.env.TAKES, "vite-"));
      await mkdir(join(root, "node_modules"));
      await install(join(root, "node_modules", "patchcue"));
      await writeFile(join(root, "package.json"), "{}");
      await writeFile(join(root, "index.html"), '<script type="module" src="/game.js"></script>');
      await writeFile(join(root, "game.js"), GAME);
      await cp(join(process.env.TAKES, "files.cues"), join(root, "files.cues"));
      const options = { host: "127.0.0.1", port: 0, headers: { "content-security-policy": POLICY } };
      const server = await serve({ root, logLevel: "warn", server: options, preview: options });
      t.after(() => server.close());
      const page = await browser.newPage();
      const [line] = await Promise.all([
        page.waitForEvent("console", {
          predicate: (line) => line.text().startsWith("peak"),
          timeout: 120_000,
        }),
        page.goto(server.resolvedUrls.local[0]),
      ]);
      await page.close();
      assert.equal(line.text(), "peak 0.50");
    });
  }
}
