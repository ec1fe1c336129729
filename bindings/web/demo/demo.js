// A card for each cue of the library, with a control for each of its parameters and triggers.

import { PatchcueNode } from "../dist/index.js";

const LIBRARY = "../../../patches/";

const context = new AudioContext();
const audio = await PatchcueNode.create(context);
audio.connect(context.destination);
const master = audio.bus("master");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function control({ name, min, max, choices, default: value }, set) {
  const short = (number) => String(Number(number.toPrecision(3)));
  const reading = element("output", {}, choices.length > 0 ? "" : short(value));
  const input =
    choices.length > 0
      ? element(
          "select",
          {},
          ...choices.map((choice, index) => new Option(choice, index, false, index === value)),
        )
      : element("input", { type: "range", min, max, step: "any", value });
  input.oninput = () => {
    if (choices.length === 0) reading.value = short(Number(input.value));
    set(name, Number(input.value));
  };
  return element("label", {}, name, input, reading);
}

function card(cue, { params, triggers }) {
  const [values, voices] = [{}, new Set()];
  const article = element("article");
  const button = (label, onclick, className = "") => element("button", { onclick, className }, label);
  const toAll = (change) => () => voices.forEach(change);
  const play = async () => {
    const voice = audio.play(cue, { params: values });
    voices.add(voice);
    article.classList.add("sounding");
    await voice.ended;
    voices.delete(voice);
    article.classList.toggle("sounding", voices.size > 0);
  };
  const set = (param, value) => {
    values[param] = value;
    for (const voice of voices) voice.set(param, value);
  };
  article.append(
    button(`▶ ${cue.slice(cue.indexOf("/") + 1)}`, play, "play"),
    button(
      "Release",
      toAll((voice) => voice.release()),
    ),
    ...triggers.map((trigger) =>
      button(
        trigger,
        toAll((voice) => voice.trigger(trigger)),
      ),
    ),
    ...params.map((param) => control(param, set)),
  );
  return article;
}

const [volume, mute, stop, level, status] = ["volume", "mute", "stop", "level", "status"].map((id) =>
  document.getElementById(id),
);
volume.oninput = () => master.setGain(volume.value ** 2);
volume.oninput();
mute.oninput = () => master.setMuted(mute.checked);
stop.onclick = () => audio.stopAll();
setInterval(async () => {
  level.value = await master.level();
}, 50);

const names = await (await fetch(`${LIBRARY}index.json`)).json();
const faults = await audio.load(LIBRARY, names).catch((error) => error.message);
let shelf;
for (const [cue, info] of audio.cues) {
  const folder = cue.split("/")[0];
  if (folder !== shelf) document.querySelector("main").append(element("h2", {}, folder));
  shelf = folder;
  document.querySelector("main").append(card(cue, info));
}
status.value = faults ?? `${audio.cues.size} cues, and no audio file`;
