// Compiled, never run: the package's types as a game sees them.

import { type Ending, PatchcueNode } from "patchcue";

const context = new AudioContext();
const audio = await PatchcueNode.create<"fire" | "thrust">(context);
audio.connect(context.destination) satisfies AudioNode;
await audio.load("sounds", ["mixer", "fire", "thrust"]);
await audio.load("sounds.cues");
await audio.load(new Uint8Array(), ["fire"]);
(await audio.play("fire", { params: { power: 1 }, position: [0, 0, 1] }).ended) satisfies Ending;
await audio.load("sounds", ["thrust.ogg"]);
audio.play("thrust", { looping: true, when: "bar" }).fadeOut(2, { on: 16 });
audio.setListener([0, 0, 0], { forward: [0, 0, -1] });
audio.addEventListener("marker", ({ detail }) => detail.voice.seek(detail.time));
audio.addEventListener("processorerror", (event) => event satisfies Event);
// @ts-expect-error: a beat has no name.
audio.addEventListener("beat", ({ detail }) => detail.name);
// @ts-expect-error: no cue has this name.
audio.play("fier");
