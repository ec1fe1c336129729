// Compiled, never run: the package's types as a game sees them.

import { type Ending, PatchcueNode } from "patchcue";

const context = new AudioContext();
const audio = await PatchcueNode.create<"fire" | "thrust">(context);
audio.connect(context.destination) satisfies AudioNode;
await audio.load("sounds", ["mixer", "fire", "thrust"]);
await audio.load("sounds.cues");
await audio.load(new Uint8Array(), ["fire"]);
(await audio.play("fire", { params: { power: 1 }, position: [0, 0, 1] }).ended) satisfies Ending;
// @ts-expect-error: no cue has this name.
audio.play("fier");
