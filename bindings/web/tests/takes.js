// Sounds for the script to compare with what `patchcue` renders.

import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";

function everyCall() {
  return offline(2.5, async (audio) => {
    await loadRig(audio);
    globalThis.sentCommands = [];
    spyOn(audio.port, ({ commands }) => commands && sentCommands.push(commands));
    const a = audio.play("motor", {
      params: { hertz: 330 },
      gain: 0.9,
      pan: -0.3,
      pitch: 2,
      seed: 7,
      when: 0.05,
    });
    a.set("hertz", 440, 0.1);
    a.glide("hertz", 110, 0.1, 0.2);
    a.glideTo("fast", 0.05, 0.35);
    a.trigger("knock", 0.8, 0.45);
    a.set("größe", "large", 0.5);
    a.setGain(0.5, 0.6);
    a.fade(1, 0.05, 0.7);
    a.setPan(0.6, 0.8);
    a.setPitch(-3, 0.85);
    a.pause(0.9);
    a.resume(1.0);
    audio.setSnapshot("quiet", 1.05);
    audio.setSnapshot(null, 1.15);
    a.release(1.2);
    const seed = 2n ** 64n - 1n;
    const b = audio.play("motor", {
      params: { größe: "large" },
      position: [2, 0.5, 1],
      velocity: [-20, 0, 0],
      bus: "music",
      seed,
      when: 1.3,
    });
    audio.setGlobal("größe", "small", 1.4);
    audio.setGlobal("hertz", 500, 1.5);
    b.setPosition([-1, 0.25, 2], 1.6);
    b.setVelocity([0, 0, 30], 1.63);
    b.jumpTo([1, 0, 3], 1.66);
    audio.setListener([0.5, 0, 1], [0, 0.5, 1], 1.7);
    audio.jumpListener([0, 0, 0.5], [1, 0, 0], 1.73);
    audio.setListenerVelocity([0, 0, 10], 1.76);
    const music = audio.bus("music");
    music.setGain(1.5, 1.8);
    music.setMuted(true, 1.85);
    music.setMuted(false, 1.9);
    music.setPaused(true, 2.0);
    music.setPaused(false, 2.05);
    music.set("feedback", 0.7, 2.07);
    music.set("taps", "long", 2.08);
    audio.play("fast", { seed: 1, when: 2.1 }).stop(2.2);
    audio.stopAll(2.3);
    audio.endTails(2.35);
  });
}

function oneCue({ seconds, cue, files }) {
  return offline(seconds, async (audio) => {
    await (files ? audio.loadFiles(files) : audio.load("/patches", [cue]));
    audio.play(cue, { seed: 7 }).release(0.5);
  });
}

function effectWithFile(files) {
  return offline(0.6, async (audio) => {
    await audio.loadFiles(files);
    audio.play("sampled", { seed: 7 });
  });
}

function fastDevice() {
  const perform = (audio) =>
    audio.load("/patches", ["pickup/heal"]).then(() => audio.play("pickup/heal", { seed: 7 }));
  return offline(1, perform, { rate: 384000 });
}

export async function writeTakes(page, folder, cues) {
  const write = async (name, cue, files) => {
    // A page has address space for only about a hundred nodes.
    const fresh = await page.context().browser().newPage();
    await fresh.goto(page.url());
    await fresh.waitForFunction(() => "offline" in globalThis);
    // Long enough even if the expected take is mono.
    const seconds = (await stat(join(folder, `${name}.wav`))).size / 4 / 48000 + 0.1;
    await writeFile(join(folder, `${name}.raw`), await fresh.evaluate(oneCue, { seconds, cue, files }));
    await fresh.close();
  };
  for (const cue of cues) await write(cue.replaceAll("/", "-"), cue);
  const file = async (name) => [name, new Uint8Array(await readFile(join(folder, "files", name)))];
  await write(
    "sampled",
    "sampled",
    Object.fromEntries([await file("sampled.ron"), await file("sweep.flac")]),
  );
  await write("tables", "tables", { "tables.ron": await readFile(join(folder, "tables.ron"), "utf8") });
  const decoded = ["decoded.ron", "surround.wav", "tagged.flac", "looped.wav"];
  await write("decoded", "decoded", Object.fromEntries(await Promise.all(decoded.map(file))));
  const files = await Promise.all(["sampled.ron", "sweep.flac", "effect.ron", "mixer.ron"].map(file));
  await writeFile(join(folder, "effect.raw"), await page.evaluate(effectWithFile, Object.fromEntries(files)));
  await writeFile(join(folder, "fast_device.raw"), await page.evaluate(fastDevice));
  await writeFile(join(folder, "every_call.raw"), await page.evaluate(everyCall));
}
