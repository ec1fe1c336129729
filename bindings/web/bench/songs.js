// Run by ./songs. What each song costs: how long its load holds the main thread, and how much memory
// the whole browser has gained once it plays.
//
// The hold is the most processor time that the page's main thread takes without being seen asleep. On a busy machine
// it is seen less often, which can only add to that. So it is the best of several runs.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { loadavg } from "node:os";
import { basename, dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
// Playwright drives only its own build of Firefox.
import puppeteer from "puppeteer-core";
import { serve } from "../demo/serve.js";
import { onPath } from "../tests/chromium.js";

const RUNS = 5;
/** A browser frees a download's buffers a little after it, and stops the worker that loads. */
const SETTLING_MILLISECONDS = 3000;

const BROWSERS = [
  { browser: "chrome", executablePath: onPath("chromium"), args: ["--no-sandbox"] },
  { browser: "firefox", executablePath: onPath("firefox-esr") },
];

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** A file of a process, or nothing if that has just ended. */
function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

/** The browser's process, and all that it has started. */
function processesOf(browser) {
  const all = readdirSync("/proc").filter(Number);
  const parents = new Map(all.map((pid) => [pid, read(pid, "status").match(/PPid:\s+(\d+)/)?.[1]]));
  const isOurs = (pid) => pid && (pid === `${browser.process().pid}` || isOurs(parents.get(pid)));
  return all.filter(isOurs);
}

/** Without the files that it maps. */
function mebibytes(pid) {
  const parts = read(pid, "smaps_rollup").matchAll(/Pss_(?:Anon|Shmem): +(\d+)/g);
  return sum(Array.from(parts, ([, kibibytes]) => kibibytes / 1024));
}

const mainThreadMilliseconds = (pid) => Number(read(pid, "schedstat").split(" ")[0]) / 1e6;

/** It is the one whose main thread works most while the page spins. */
async function processOf(page) {
  const pids = processesOf(page.browser());
  const before = pids.map(mainThreadMilliseconds);
  await page.evaluate(() => {
    for (const start = Date.now(); Date.now() < start + 1000; );
  });
  const spent = pids.map((pid, index) => mainThreadMilliseconds(pid) - before[index]);
  return pids[spent.indexOf(Math.max(...spent))];
}

async function watchMainThread(pid, work) {
  const start = mainThreadMilliseconds(pid);
  let whenAsleep = start;
  let hold = 0;
  const look = () => {
    const now = mainThreadMilliseconds(pid);
    hold = Math.max(hold, now - whenAsleep);
    if (/State:\s+S/.test(read(pid, "status"))) whenAsleep = now;
  };
  const timer = setInterval(look, 1);
  await work();
  clearInterval(timer);
  look();
  return { hold, total: mainThreadMilliseconds(pid) - start };
}

/** In the page: loads a song and plays it from its middle. */
async function playSong(file) {
  await audio.load("/made", [file]);
  const [[cue, { recording }]] = audio.cues;
  const voice = audio.play(cue, { from: recording.length / 2 });
  await until(async () => (await voice.level()) > 0);
}

async function measureRun(browser, address, file) {
  const page = await browser.newPage();
  await page.goto(`${address}/tests/page.html`);
  await page.waitForFunction(() => "offline" in globalThis);
  await page.mouse.click(5, 5);
  await page.evaluate(async () => {
    globalThis.audio = await connected(new AudioContext());
  });
  const pid = await processOf(page);
  await sleep(SETTLING_MILLISECONDS);
  const memory = () => sum(processesOf(browser).map(mebibytes));
  const before = memory();
  const times = await watchMainThread(pid, () => page.evaluate(playSong, file));
  await sleep(SETTLING_MILLISECONDS);
  const gained = memory() - before;
  await page.close();
  return { ...times, gained };
}

const songs = process.argv.slice(2);
const { server, address } = await serve(0, dirname(songs[0]));
for (const options of BROWSERS) {
  // Watching the network would keep a copy of each download.
  const browser = await puppeteer.launch({ ...options, networkEnabled: false });
  const table = {};
  try {
    console.log(await browser.version());
    for (const song of songs) {
      const runs = [];
      while (runs.length < RUNS) runs.push(await measureRun(browser, address, basename(song)));
      const sorted = (figure) => runs.map((run) => Number(run[figure].toFixed(1))).sort((a, b) => a - b);
      table[basename(song)] = {
        "file, MiB": Math.round(statSync(song).size / 2 ** 20),
        "least in all": sorted("total")[0],
        "least hold": sorted("hold")[0],
        "median hold": sorted("hold")[RUNS >> 1],
        "median MiB gained": sorted("gained")[RUNS >> 1],
        "load average": Number(loadavg()[0].toFixed(1)),
      };
    }
  } finally {
    await browser.close();
  }
  console.table(table);
}
server.close();
