// The real synthesizers, and sounds from their own generators.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { runInNewContext } from "node:vm";

/**
 * @typedef {object} Sound
 * @property {string} generator What made it.
 * @property {string} text What a user would paste.
 * @property {() => number[]} render A take of the original, at 44.1 kHz.
 */

const JSFXR_GENERATORS =
  "pickupCoin laserShoot explosion powerUp hitHurt jump blipSelect synth click random".split(" ");
const ZZFX_GENERATORS = "Random Pickup Powerup Jump Shoot Blip Hit Explosion Music".split(" ");

/** @param {string} folder */
export function install(folder) {
  const flags = ["--silent", "--ignore-scripts", "--prefix", folder];
  execFileSync("npm", ["install", ...flags, "jsfxr@1.4.1", "zzfx@1.3.2"], { stdio: "inherit" });
}

/**
 * @param {string} folder
 * @returns {(index: number) => Sound}
 */
export function jsfxrSounds(folder) {
  const { sfxr, SoundEffect } = createRequire(join(folder, "index.js"))("./node_modules/jsfxr/sfxr.js");
  return (index) => {
    const generator = JSFXR_GENERATORS[index % JSFXR_GENERATORS.length];
    const settings = sfxr.generate(generator);
    // Every third round goes through a share link.
    const link = Math.floor(index / JSFXR_GENERATORS.length) % 3 === 2 && settings.toB58();
    return {
      generator: `jsfxr ${generator}`,
      text: link ? `https://sfxr.me/#${link}` : JSON.stringify(settings, null, 2),
      render: () => new SoundEffect(settings).getRawBuffer().normalized,
    };
  };
}

/**
 * ZzFX's generators are in its designer page, so that script runs here with the page stubbed out.
 * @param {string} folder
 * @returns {(index: number) => Sound}
 */
export function zzfxSounds(folder) {
  const read = (/** @type {string} */ name) => readFileSync(join(folder, "node_modules/zzfx", name), "utf8");
  const library = read("ZzFX.js").replace(/^export /gm, "");
  const ZZFX = runInNewContext(`${library}; ZZFX`, { Math, AudioContext: Object });
  const script = read("index.html").split("<script>")[1].split("</script>")[0];
  const stubs = "IsLocked = DrawSoundWave = LoadSelected = UpdateSettings = PlaySelected = () => false";
  const generate = runInNewContext(
    `${script}; ${stubs}; defaultSound = BuildSound(); BuildSettingsTable(); name => {
      let made; AddToList = sound => made = sound; AddPresetSound(name);
      return [made, GetCode];
    }`,
    {
      Math,
      ZZFX,
      document: { getElementById: () => ({}) },
      canvas_soundWave: {},
      div_settingsTable: {},
      select_soundList: new EventTarget(),
      onkeydown: null,
      input_codeStyleLittleJS: { checked: false },
      input_codeStyleCompact: { checked: true },
    },
  );
  return (index) => {
    const generator = ZZFX_GENERATORS[index % ZZFX_GENERATORS.length];
    const [sound, toCode] = generate(generator);
    // Otherwise the original and the import would each draw a pitch of their own.
    if (!process.env.KEEP_RANDOMNESS) sound.randomness = 0;
    const text = toCode(sound);
    const zzfx = (/** @type {number[]} */ ...numbers) => ZZFX.buildSamples(...numbers);
    return { generator: `ZzFX ${generator}`, text, render: () => runInNewContext(text, { zzfx }) };
  };
}
