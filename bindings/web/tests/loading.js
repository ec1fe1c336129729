// Run by ../test: built banks, and how a load gets to the audio thread. See browser.js.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { startPages } from "./chromium.js";

const check = await startPages();
const bank = await readFile(join(process.env.TAKES, "files.cues"));

check("only text fetches the compiler, and only an audio file the decoder", async (page, fetched) => {
  const modules = () => new Set(fetched.splice(0).filter((file) => file.endsWith(".wasm")));
  await page.evaluate(() => offline(0.01, loadRig));
  assert.deepEqual(modules(), new Set(["patchcue.wasm", "patchcue-compiler.wasm"]));
  await page.evaluate(() => offline(0.01, (audio) => audio.load("/made/game.cues", ["hum"])));
  assert.deepEqual(modules(), new Set(["patchcue.wasm"]));
  const sources = { bank_by_address: "/made/files.cues", bank_as_bytes: new Uint8Array(bank) };
  for (const [take, source] of Object.entries(sources)) {
    const play = (source) =>
      offline(0.6, async (audio) => {
        await audio.load(source);
        audio.play("sampled", { seed: 7 });
        audio.play("decoded", { seed: 7 });
      });
    await writeFile(join(process.env.TAKES, `${take}.raw`), await page.evaluate(play, source));
  }
  assert.deepEqual(modules(), new Set(["patchcue.wasm", "patchcue-decoder.wasm"]));
});

check("a bad bank says what is wrong, and a part of a good one loads", async (page) => {
  const { messages, cues } = await page.evaluate(async (bank) => {
    const audio = await connected(new OfflineAudioContext(2, 128, 48000));
    const messages = [
      await failure(() => audio.load(bank.subarray(0, -1))),
      await failure(() => audio.load(new Blob(["Patch()"]))),
      await failure(() => audio.load("/nowhere.cues")),
      await failure(() => audio.load(7)),
      await failure(() => audio.load("/made/files.cues", ["sampeld", "decoded"])),
    ];
    return { messages, cues: [...audio.cues.keys()] };
  }, new Uint8Array(bank));
  const expected = [
    /files: .*damaged or cut short.*build it again/s,
    /files: .*not a built bank/s,
    /files: .*nowhere\.cues answered 404/,
    /invalid: `source` takes an address or bytes/,
    /files: .*did you mean `sampled`/,
  ];
  for (const [index, pattern] of expected.entries()) assert.match(messages[index], pattern);
  assert.deepEqual(cues, ["decoded"]);
});

check("each file is fetched once, and all that are missing are named", async (page, fetched) => {
  const patch = (nodes) => `Patch(version: 1, output: "a", nodes: {${nodes}})`;
  const files = {
    "one.ron": patch('"a": Subpatch(path: "part.ron")'),
    "two.ron": patch(
      '"a": Subpatch(path: "part.ron"), "b": File(path: "gone.wav"), "c": File(path: "noise.wav")',
    ),
    "part.ron": patch('"a": Subpatch(path: "inner.ron")'),
    "inner.ron": patch('"a": Noise()'),
    "noise.wav": "This is no audio.",
  };
  await page.route("**/sounds/*", (route) => {
    const body = files[basename(route.request().url())];
    return route.fulfill({ body, status: body ? 200 : 404 });
  });
  fetched.length = 0;
  const { message, cues } = await page.evaluate(async () => {
    const audio = await connected(new OfflineAudioContext(2, 128, 48000));
    const message = await failure(() => audio.load("/sounds", ["one", "two"]));
    return { message, cues: [...audio.cues.keys()] };
  });
  assert.match(message, /two\.ron:1.*gone\.wav.*404.*two\.ron:1.*noise\.wav/s);
  assert.deepEqual(cues, ["one"]);
  const sounds = fetched.filter((file) => /\.(ron|wav)$/.test(file));
  assert.deepEqual(sounds.sort(), [...Object.keys(files), "gone.wav"].sort());
});

check("a running worklet unpacks a load without being asked for each step", async (page) => {
  await page.mouse.click(5, 5);
  const cues = await page.evaluate(async () => {
    const { context, audio } = await recorded();
    spyOn(audio.port, (message) => !("steps" in message));
    await audio.load("/made/files.cues");
    await context.close();
    return [...audio.cues.keys()];
  });
  assert.deepEqual(cues.sort(), ["decoded", "effect", "looped", "sampled", "surround", "sweep", "tagged"]);
});

check("disposing of a node fails the load that is under way", async (page) => {
  const message = await page.evaluate(async () => {
    const audio = await connected(new OfflineAudioContext(2, 128, 48000));
    spyOn(audio.port, (message) => void ("parcel" in message && queueMicrotask(() => audio.dispose())));
    return failure(() => audio.load("/made/files.cues"));
  });
  assert.match(message, /disposed of/);
});

check("the package's files can be on another origin, as on a CDN", async (page) => {
  const cdn = createServer(async ({ url }, response) => {
    const headers = { "access-control-allow-origin": "*", "content-type": "text/javascript" };
    response
      .writeHead(200, headers)
      .end(await readFile(new URL(`../dist/${basename(url)}`, import.meta.url)));
  });
  await new Promise((resolve) => cdn.listen(0, "127.0.0.1", resolve));
  const load = async (folder) => {
    const options = { wasmUrl: `${folder}/patchcue.wasm`, workletUrl: `${folder}/worklet.js` };
    const audio = await connected(new AudioContext(), options);
    await loadRig(audio);
    await audio.load("/made", ["noise.flac"]);
    return [...audio.cues.keys()];
  };
  const cues = await page.evaluate(load, `http://127.0.0.1:${cdn.address().port}`).finally(() => cdn.close());
  assert.deepEqual(cues, ["motor", "fast", "noise"]);
});
