// Run by ../test. The functions given to `evaluate` run in page.html, with the globals of page.js.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { startChromium } from "./chromium.js";
import { writeTakes } from "./takes.js";

const { browser, address, close } = await startChromium();
after(close);
const page = await browser.newPage();
const [greeting] = await Promise.all([
  page.waitForEvent("console", (line) => line.text().startsWith("ready")),
  page.goto(`${address}/tests/page.html`),
]);
const check = (name, body) => test(name, { timeout: 300_000 }, body);

check("a gesture unlocks the context, and resumes it after a suspend", async () => {
  assert.equal(greeting.text(), "ready, suspended");
  await page.mouse.click(5, 5);
  await page.waitForFunction(() => early.state === "running");
  await page.evaluate(() => early.suspend());
  await page.keyboard.press("a");
  await page.waitForFunction(() => early.state === "running");
  assert.equal(await page.evaluate(() => early.close().then(() => crossOriginIsolated)), false);
});

check("takes are written", () => writeTakes(page, process.env.TAKES, process.env.CUES.split(" ")));

check("the scenes that are compared have sent every command that the runtime has", async () => {
  const game = new Uint8Array(await readFile(join(process.env.TAKES, "game.cues")));
  const { kinds, sent, readsOneMore } = await page.evaluate(async (game) => {
    const { KINDS } = await import("../dist/command.js");
    const { Engine, IMPORTS } = await import("../dist/worklet.js");
    const wasm = await (await fetch("../dist/patchcue.wasm")).arrayBuffer();
    const player = new Engine((await WebAssembly.instantiate(wasm, IMPORTS)).instance);
    player.call(["create", [48000, 0n], [new TextEncoder().encode("stereo")]]);
    await offline(0.01, async (audio) => {
      await audio.load(game);
      spyOn(audio.port, ({ commands }) => commands && sentCommands.push(commands));
      playGame(audio);
    });
    // Some run of zeros is a value for the fields of any command.
    const reads = (index) =>
      Array.from({ length: 100 }, (_, zeros) => Uint8Array.of(index, ...new Uint8Array(zeros))).some(
        (bytes) => {
          const { ok, parts } = player.call(["check", [], [bytes]]);
          return ok || !new TextDecoder().decode(parts[1]).includes("not a command");
        },
      );
    return {
      kinds: KINDS.filter((_, index) => reads(index)),
      sent: sentCommands.map(([index]) => KINDS[index]),
      readsOneMore: reads(KINDS.length),
    };
  }, game);
  assert.deepEqual(new Set(sent), new Set(kinds));
  assert.equal(readsOneMore, false);
});

check("bad files and names throw our messages, and the good files play", async () => {
  const [load, ...messages] = await page.evaluate(async () => {
    const audio = await connected(new OfflineAudioContext(2, 128, 48000));
    await loadRig(audio);
    const patch = (node, more = "") => `Patch(version: 1,\nnodes: {"a": ${node}}, output: "a", ${more})`;
    const files = {
      "bad.ron": patch("Nois()"),
      "outside.ron": patch('Subpatch(path: "../secret.ron")'),
      "stray.ron": patch("Noise()", 'bus: "musik"'),
      "good.ron": `\ufeff${patch("Noise()")}`,
    };
    return [
      await failure(() => audio.loadFiles(files)),
      await failure(() => audio.play("good")),
      await failure(() => audio.load("/patches", ["nowhere"])),
      await failure(() => audio.play("motr")),
      await failure(() => audio.play("motor", { params: { größe: "larg" } })),
      await failure(() => audio.play("motor").set("herz", 1)),
      await failure(() => audio.unload("good").then(() => audio.play("good"))),
      await failure(() => connected(audio.context, { maxVoices: 0 })),
    ];
  });
  assert.match(load, /^PatchcueError files: .*bad\.ron:2.*`Noise`.*outside the bank.*stray\.ron.*`music`/s);
  const expected = [
    /nothing was thrown/,
    /files: .*nowhere\.ron.*404/s,
    /unknown: .*did you mean `motor`/,
    /unknown: .*did you mean `large`/,
    /unknown: .*did you mean `hertz`/,
    /unknown cue `good`/,
    /invalid: `max_voices` is 0/,
  ];
  for (const [index, pattern] of expected.entries()) assert.match(messages[index], pattern);
});

check("a wrong type or option throws, and says what is wanted", async () => {
  const results = await page.evaluate(async () => {
    const audio = await connected(new OfflineAudioContext(2, 128, 48000));
    await loadRig(audio);
    const voice = audio.play("motor");
    const cases = [
      ["three numbers, [x, y, z], not [5000, 0]", () => audio.play("motor", { position: [5000, 0] })],
      ["not { x, y, z }", () => voice.setPosition({ x: 1, y: 2, z: 3 })],
      ["`right` takes three", () => audio.setListener([0, 0, 0], [1, 0])],
      ["unknown option `volume`; the options are params, gain", () => audio.play("motor", { volume: 0.5 })],
      ["unknown option `maxvoices`", () => connected(audio.context, { maxvoices: 8 })],
      ["`options` takes an object, not 0.5", () => audio.play("motor", 0.5)],
      ["`params` takes an object", () => audio.play("motor", { params: new Map([["hertz", 1]]) })],
      ['`gain` takes a number, not "loud"', () => audio.play("motor", { gain: "loud" })],
      ["`seed` takes a whole number", () => audio.play("motor", { seed: 0.5 })],
      ["`hertz` takes a number or the name of a choice, not true", () => voice.set("hertz", true)],
      ["`seconds` takes a number, not undefined", () => voice.fade(0)],
      ["`when` takes a number", () => voice.stop("soon")],
      ["`isMuted` takes true or false", () => audio.bus("music").setMuted("false")],
      ["`names` takes a list of names", () => audio.load("/patches", "pickup/heal")],
      ["ends in `.ron`", () => audio.loadFiles({ heal: "Patch()" })],
      ["`a.ron` takes text or bytes", () => audio.loadFiles({ "a.ron": { default: "Patch()" } })],
      ["nothing was thrown", () => audio.play("motor", { position: new Float32Array(3), bus: undefined })],
      [
        "nothing was thrown",
        async () => {
          await audio.loadFiles({ "cafe\u0301.RON": "Patch(version: 1, nodes: {}, output: 0.5)" });
          audio.play("caf\u00e9");
        },
      ],
    ];
    return Promise.all(cases.map(async ([wanted, action]) => [wanted, await failure(action)]));
  });
  for (const [wanted, message] of results) assert.ok(message.includes(wanted), `${message}, for ${wanted}`);
});

check("cues are described, and voices are read back and end", async () => {
  const seen = await page.evaluate(async () => {
    const { context, audio } = await recorded();
    const notice = new Promise((resolve) =>
      audio.addEventListener("notice", ({ detail }) => resolve(detail)),
    );
    await loadRig(audio);
    const voices = [1, 2, 3, 4, 5].map(() => audio.play("motor"));
    await until(async () => (await voices[0].level()) > 0.25 && (await audio.bus("master").level()) > 0);
    const { voicesStarted, voicesRefused } = await audio.stats();
    voices[0].release();
    voices[1].stop();
    await Promise.all([voices[0].ended, voices[1].ended, notice]);
    audio.dispose();
    await context.close();
    const endings = await Promise.all(voices.map((voice) => voice.ended));
    return {
      info: audio.cues.get("motor"),
      counts: [voicesStarted, voicesRefused],
      endings,
      notice: await notice,
    };
  });
  assert.deepEqual(seen.info, {
    params: [
      { name: "hertz", default: 220, min: 55, max: 880, choices: [] },
      { name: "größe", default: 0, min: 0, max: 1, choices: ["small", "large"] },
    ],
    triggers: ["knock"],
  });
  assert.deepEqual(seen.counts, [4, 1]);
  assert.deepEqual(seen.endings, ["finished", "stopped", "unloaded", "unloaded", "refused"]);
  assert.match(seen.notice, /motor .* refused/);
});

check("a tone runs on through a blocked main thread and a load", async () => {
  const { blocksWhileBlocked, worstKink } = await page.evaluate(async () => {
    const { context, audio, blocks } = await recorded();
    await audio.loadFiles({
      "sine.ron": 'Patch(version: 1, nodes: {"a": Oscillator(gain: 0.5)}, output: "a")',
    });
    audio.play("sine");
    await until(() => blocks.at(-1)?.samples.some(Boolean));
    const [first, from] = [blocks.length, Date.now()];
    while (Date.now() < from + 500);
    await loadRig(audio);
    const loaded = Date.now();
    await until(() => blocks.at(-1).time > loaded + 50);
    await context.close();
    const x = blocks.slice(first).flatMap(({ samples }) => [...samples]);
    const turn = 2 * Math.cos((2 * Math.PI * 440) / 48000);
    return {
      blocksWhileBlocked: blocks.filter(
        ({ time, samples }) => time >= from && time < from + 500 && samples.some(Boolean),
      ).length,
      worstKink: x
        .slice(2)
        .reduce((worst, now, n) => Math.max(worst, Math.abs(now - turn * x[n + 1] + x[n])), 0),
    };
  });
  // 187 are due. A stalled machine delivers fewer, and one that needed the main thread would deliver none.
  assert.ok(blocksWhileBlocked > 50, `${blocksWhileBlocked} blocks`);
  assert.ok(worstKink < 0.001, `a kink of ${worstKink}`);
});

check("a node that joins a running context schedules on its clock", async () => {
  const onset = await page.evaluate(async () => {
    const context = new OfflineAudioContext(1, 48000, 48000);
    const [halfway, rendered] = [context.suspend(0.4), context.startRendering()];
    await halfway;
    const audio = await connected(context);
    await audio.loadFiles({ "hiss.ron": 'Patch(version: 1, nodes: {"a": Noise(gain: 0.5)}, output: "a")' });
    audio.play("hiss", { when: 30001 / 48000 });
    await audio.stats();
    await context.resume();
    return (await rendered).getChannelData(0).findIndex(Boolean);
  });
  assert.equal(onset, 30001);
});

check("a frame's steering goes as one message, and keeps its order among other calls", async () => {
  const { counts, last } = await page.evaluate(async () => {
    const counts = [];
    const bytes = await offline(0.1, async (audio) => {
      await audio.loadFiles({ "dc.ron": "Patch(version: 1, nodes: {}, output: 0.5)" });
      const voice = audio.play("dc");
      let messages = 0;
      spyOn(audio.port, ({ commands }) => commands && ++messages);
      for (let call = 0; call < 50; call++) voice.setPan(0);
      counts.push(messages);
      await null;
      counts.push(messages);
      voice.setGain(0.1);
      voice.resume();
      counts.push(messages);
      voice.setGain(0.5);
    });
    return { counts, last: new Float32Array(bytes.buffer).at(-1) };
  });
  assert.deepEqual(counts, [0, 1, 2]);
  assert.ok(Math.abs(last - 0.25) < 1e-4, `${last}`);
});

check("a load after many unloads completes", async () => {
  const count = await page.evaluate(async () => {
    const audio = await connected(new OfflineAudioContext(2, 128, 48000));
    const names = Array.from({ length: 120 }, (_, n) => `c${n}`);
    const text = "Patch(version: 1, nodes: {}, output: 0.5)";
    await audio.loadFiles(Object.fromEntries(names.map((name) => [`${name}.ron`, text])));
    await audio.unload(...names);
    await audio.loadFiles({ "last.ron": text });
    return audio.cues.size;
  });
  assert.equal(count, 1);
});

check("the demo loads the library and plays it", async () => {
  const demo = await browser.newPage();
  await demo.goto(`${address}/demo/index.html`);
  await demo.getByText(/^\d+ cues/).waitFor({ timeout: 120_000 });
  await demo.getByRole("button", { name: "▶ thrust", exact: true }).click();
  await demo.waitForFunction(() => document.getElementById("level").value > 0);
  await demo.getByRole("button", { name: "Stop all" }).click();
  await demo.locator(".sounding").waitFor({ state: "detached" });
});
