// Run by ../test: recordings, music, space and overload. See browser.js.

import assert from "node:assert/strict";
import { copyFile, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { startPages } from "./chromium.js";

const check = await startPages();
const made = (path) => join(process.env.TAKES, path);
const FILES = [
  "mixer.ron",
  "echo.ron",
  "hum.ron",
  "radio.ron",
  "music/song.ogg",
  "music/loop.ogg",
  "lines/hello.wav",
];
const NAMES = FILES.map((file) => file.replace(".ron", ""));
const near = (got, wanted, within = 1e-4) =>
  assert.ok(Math.abs(got - wanted) <= within, `${got}, for ${wanted}`);

check(
  "takes of the game's scene are written, from each source and for all speakers",
  async (page, fetched) => {
    const write = async (speakers, channels, source) => {
      const take = ([speakers, channels, source, files, names]) =>
        offline(
          4,
          async (audio) => {
            const blobOf = async (path) => [path, await (await fetch(`/made/game/${path}`)).blob()];
            if (source === "folder") await audio.load("/made/game", names);
            if (source === "bank") await audio.load("/made/game.cues");
            if (source === "some of a bank") await audio.load((await blobOf("../game.cues"))[1], names);
            if (source === "files")
              await audio.loadFiles(Object.fromEntries(await Promise.all(files.map(blobOf))));
            audio.setSpeakers(speakers);
            playGame(audio);
          },
          { channels, speakers: channels > 2 ? speakers : undefined },
        );
      await writeFile(
        made(`game-${speakers}.raw`),
        await page.evaluate(take, [speakers, channels, source, FILES, NAMES]),
      );
    };
    await write("headphones", 2, "bank");
    assert.ok(!fetched.includes("patchcue-compiler.wasm"));
    await write("stereo", 2, "folder");
    await write("5.1", 6, "files");
    await write("7.1", 8, "some of a bank");
  },
);

check("a stream plays its file's samples, while the main thread is blocked", async (page, fetched) => {
  await page.mouse.click(5, 5);
  const { heard, playhead, length, notices } = await page.evaluate(async () => {
    const { context, audio, blocks } = await recorded({ budget: false });
    const notices = [];
    audio.addEventListener("notice", ({ detail }) => notices.push(detail));
    await audio.load("/made", ["noise.flac"]);
    const voice = audio.play("noise");
    await until(async () => (await voice.playhead()) > 0.1);
    // Longer than a stream reads ahead.
    for (const from = Date.now(); Date.now() < from + 2500; );
    const playhead = await voice.playhead();
    await voice.ended;
    const count = blocks.length;
    await until(() => blocks.length > count + 8);
    await context.close();
    const heard = Float32Array.from(blocks.flatMap(({ samples }) => [...samples]));
    return { heard, playhead, length: voice.length, notices };
  });
  const wanted = new Float32Array(new Uint8Array(await readFile(made("noise.f32"))).buffer);
  const start = heard.findIndex(Boolean) - wanted.findIndex(Boolean);
  assert.equal(
    wanted.findIndex((sample, frame) => sample !== heard[start + frame]),
    -1,
    `${notices}`,
  );
  assert.equal(length, 5);
  assert.ok(playhead === undefined || (playhead > 0.1 && playhead <= 5));
  assert.ok(!fetched.includes("patchcue-compiler.wasm"));
});

check("a long song takes no more memory than a short one", async (page) => {
  const [short, long] = await page.evaluate(async () => {
    const bytesAfter = async (file, seconds) => {
      const context = new OfflineAudioContext(1, 8000 * seconds, 8000);
      await context.audioWorklet.addModule("memory.js");
      const audio = await connected(context);
      await audio.load("/made", [file]);
      audio.play(file);
      await audio.stats();
      const samples = (await context.startRendering()).getChannelData(0);
      const { port } = new AudioWorkletNode(context, "memory");
      port.postMessage(null);
      const { data } = await new Promise((resolve) => (port.onmessage = resolve));
      return { bytes: data, endsWithSound: samples.subarray(-100).some(Boolean) };
    };
    return [await bytesAfter("short.aiff", 30), await bytesAfter("long.aiff", 600)];
  });
  assert.ok(short.endsWithSound && long.endsWithSound);
  assert.equal(long.bytes.length, 2);
  // The long one is 9.6 MB on disk, and twice that decoded.
  for (const [index, bytes] of long.bytes.entries()) near(bytes, short.bytes[index], 1 << 19);
});

check("beats, markers and triggers come with their times, and a play waits for its beat", async (page) => {
  const { events, info, beats, onset, playhead } = await page.evaluate(async (names) => {
    const context = new OfflineAudioContext(1, 2.4 * 48000, 48000);
    const halfway = context.suspend(0.4);
    const rendered = context.startRendering();
    await halfway;
    const audio = await connected(context);
    await audio.load("/made/game", names);
    const events = [];
    for (const type of ["beat", "marker", "trigger"]) {
      audio.addEventListener(type, ({ detail: { voice, time, ...rest } }) =>
        events.push({ type, ...rest, frame: Math.round(48000 * time), voice: [hum, loop].indexOf(voice) }),
      );
    }
    const beats = [await audio.beat()];
    audio.setTempo({ bpm: 120, beats: 3 });
    const hum = audio.play("hum", { when: "beat" });
    hum.trigger("knock", 0.5, "bar");
    const loop = audio.play("music/loop", { when: 1, looping: true });
    await audio.stats();
    await context.resume();
    const onset = (await rendered).getChannelData(0).findIndex(Boolean);
    beats.push(await audio.beat());
    return {
      events,
      info: audio.cues.get("music/loop").recording,
      beats,
      onset,
      playhead: await loop.playhead(),
    };
  }, NAMES);
  assert.deepEqual(info, {
    length: 1,
    loop: { start: 0.1, end: 0.7 },
    markers: [{ name: "größe", time: 0.25 }],
  });
  assert.equal(onset, 43200);
  const byFrame = events
    .filter(({ frame }) => frame < 2.3 * 48000)
    .sort((a, b) => a.frame - b.frame || a.voice - b.voice);
  assert.deepEqual(byFrame, [
    { type: "beat", bar: 0, beat: 0, frame: 19200, voice: -1 },
    { type: "beat", bar: 0, beat: 1, frame: 43200, voice: -1 },
    { type: "marker", name: "größe", frame: 60000, voice: 1 },
    { type: "beat", bar: 0, beat: 2, frame: 67200, voice: -1 },
    { type: "marker", name: "größe", frame: 88800, voice: 1 },
    { type: "beat", bar: 1, beat: 0, frame: 91200, voice: -1 },
    { type: "trigger", name: "knocked", velocity: 0.5, frame: 91200, voice: 0 },
  ]);
  assert.equal(beats[0], undefined);
  near(beats[1], 4, 0.05);
  near(playhead, 0.2, 0.02);
});

check("a voice says why it is not heard", async (page) => {
  const reasons = await page.evaluate(async (names) => {
    const context = new OfflineAudioContext(2, 9600, 48000);
    const audio = await connected(context);
    await audio.load("/made/game", names);
    audio.bus("music").setMuted(true);
    const voices = [
      audio.play("hum", { position: [5000, 0, 0] }),
      audio.play("hum", { when: 60 }),
      audio.play("music/song"),
      audio.play("lines/hello", { gain: 0 }),
      audio.play("lines/hello"),
      audio.play("lines/hello"),
      ...[1, 2, 3, 4].map(() => audio.play("hum")),
    ];
    voices[4].pause(0.01);
    voices[5].stop(0.01);
    await audio.stats();
    await context.startRendering();
    return Promise.all(voices.map((voice) => voice.whyUnheard()));
  }, NAMES);
  const heard = [undefined, undefined, undefined];
  assert.deepEqual(reasons, [
    "too-far",
    "waiting",
    "muted-bus",
    "no-gain",
    "paused",
    "ended",
    ...heard,
    "limit",
  ]);
});

check("a live context has a budget, and an offline one only if it is given one", async (page) => {
  await page.mouse.click(5, 5);
  const seen = await page.evaluate(async () => {
    const filters = Array.from(
      { length: 100 },
      (_, n) => `"n${n}": Biquad(input: "n${n + 1}", frequency: 9000)`,
    );
    const heavy = `Patch(version: 1, nodes: {${filters}, "n100": Noise()}, output: "n0", voices: (limit: 500))`;
    const overload = async (context, options) => {
      const audio = await connected(context, options);
      await audio.loadFiles({ "heavy.ron": heavy });
      const voices = Array.from({ length: 500 }, (_, n) =>
        audio.play("heavy", { gain: n > 0 ? 0.001 : 0.5 }),
      );
      await audio.stats();
      await context.startRendering?.();
      const reasons = () => Promise.all(voices.map((voice) => voice.whyUnheard()));
      if (context instanceof AudioContext) await until(async () => (await reasons()).includes("budget"));
      const all = await reasons();
      audio.dispose();
      return all.includes("budget");
    };
    const brief = () => new OfflineAudioContext(2, 2048, 48000);
    return [
      await overload(brief()),
      await overload(brief(), { budget: 0.02 }),
      await overload(new AudioContext()),
    ];
  });
  assert.deepEqual(seen, [false, true, true]);
});

check("surround is mixed down for a destination with two channels", async (page) => {
  const peaks = await page.evaluate(async (names) => {
    const perform = async (audio) => {
      await audio.load("/made/game", names);
      // Only the centre speaker has this.
      audio.play("hum", { position: [0, 0, -2] });
    };
    const samples = new Float32Array((await offline(0.1, perform, { speakers: "7.1" })).buffer);
    return [0, 1].map((side) => Math.max(...samples.filter((_, at) => at % 2 === side)));
  }, NAMES);
  assert.ok(peaks[0] > 0.01);
  near(peaks[1], peaks[0]);
});

check("a bad recording or call says what is wrong, and the good files load", async (page) => {
  const { results, cues } = await page.evaluate(async (names) => {
    const audio = await connected(new AudioContext());
    await audio.load("/made/game", names);
    const song = await (await fetch("/made/game/music/song.ogg")).arrayBuffer();
    const files = {
      "bad.mp3": "This is no audio.",
      "step.OGG": song,
      "step.ron": "Patch(version: 1, nodes: {}, output: 0.5)",
      "tune.ogg": song,
      "notes.txt": "",
    };
    const hum = audio.play("hum");
    const cases = [
      ["files: bad.mp3: ", () => audio.loadFiles(files)],
      ["gone.wav answered 404", () => audio.load("/made", ["gone.wav"])],
      ["did you mean `music/song`", () => audio.load("/made/game.cues", ["music/sogn"])],
      ["`hum` plays no recording", () => hum.seek(1)],
      ["`hum` has no `Input` node", () => audio.play("hum", { input: "tune" })],
      ["are for a recording", () => audio.play("hum", { looping: true })],
      ["`replaces` takes a voice", () => audio.play("tune", { replaces: "hum" })],
      ["`bpm` must be from 1 to 1000", () => audio.setTempo({ bpm: 0 })],
      ["`beats` takes a whole number", () => audio.play("tune", { tempo: { bpm: 90, beats: 2.5 } })],
      ["`tempo` takes { bpm", () => audio.setTempo(120)],
      ["`on` takes", () => hum.stop({ after: 1 })],
      ["did you mean `echo`", () => hum.setSend("ecko", 1)],
      ["did you mean `cave`", () => audio.blend("cav", 1)],
      ["`forward` takes three", () => audio.setListener([0, 0, 0], { up: [0, 1, 0] })],
      ["unknown speakers `quad`", () => audio.setSpeakers("quad")],
      ["unknown speakers `quad`", () => connected(audio.context, { speakers: "quad" })],
      ["`budget` takes a number from", () => connected(audio.context, { budget: 70 })],
      ["unknown cue `tune`", () => audio.unload("tune").then(() => audio.play("tune"))],
    ];
    const results = [];
    for (const [wanted, action] of cases) results.push([wanted, await failure(action)]);
    return { results, cues: [...audio.cues.keys()] };
  }, NAMES);
  for (const [wanted, message] of results) assert.ok(message.includes(wanted), `${message}, for ${wanted}`);
  assert.deepEqual(cues.sort(), [
    "echo",
    "hum",
    "lines/hello",
    "music/loop",
    "music/song",
    "radio",
    "step",
    "step.OGG",
  ]);
});

check("a file that can no longer be read gives a notice", async (page) => {
  await page.mouse.click(5, 5);
  await copyFile(made("noise.flac"), made("picked.flac"));
  await page.evaluate(() =>
    document.body.append(Object.assign(document.createElement("input"), { type: "file" })),
  );
  await page.setInputFiles("input", made("picked.flac"));
  await page.evaluate(async () => {
    globalThis.audio = await connected(new AudioContext());
    await audio.loadFiles({ "picked.flac": document.querySelector("input").files[0] });
  });
  await writeFile(made("picked.flac"), "");
  const notice = await page.evaluate(
    () =>
      new Promise((resolve) => {
        audio.addEventListener(
          "notice",
          ({ detail }) => detail.includes("cannot be read") && resolve(detail),
        );
        audio.play("picked");
      }),
  );
  assert.match(notice, /^picked is silent.*no longer read it/);
});
