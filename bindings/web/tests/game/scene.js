/** The calls of `scene.ron`. */
export function playGame(audio) {
  const tempo = { bpm: 200, beats: 3, offset: 0.02 };
  const song = audio.play("music/song", { from: 1.5, fadeIn: 0.1, tempo, seed: 1, when: 0.05 });
  audio.setListener([0, 1, 0], { forward: [1, 0, 0] }, 0.1);
  const hum = audio.play("hum", {
    position: [-2, 2, 1],
    facing: [0, 0, 1],
    occlusion: 0.3,
    sends: { echo: 0.5 },
    seed: 2,
    when: 0.2,
  });
  song.seek(4, 0.6);
  hum.setFacing([1, 0, 0], 0.7);
  hum.setOcclusion(0.8, 0.8);
  hum.setSend("echo", 2, 0.9);
  hum.setBus("music", 1);
  const loop = audio.play("music/loop", {
    looping: true,
    fadeIn: 0.3,
    replaces: song,
    seed: 3,
    when: { on: "bar", after: 1.1 },
  });
  audio.jumpListener([0, 0, 0], { forward: [0, 1, 0], up: [0, 0, 1], right: [-1, 0, 0] }, 1.2);
  audio.blend("cave", 0.6, 1.5);
  audio.play("radio", {
    input: "lines/hello",
    from: 0.1,
    position: [1, -1, 0],
    seed: 4,
    when: { on: "beat", after: 1.7 },
  });
  audio.setTempo({ bpm: 300, beats: 2, offset: 0.05 }, 2.2);
  hum.setGain(3, { on: 1.5, after: 2.3 });
  audio.bus("music").setTempo({ bpm: 170 }, 2.8);
  hum.fadeOut(0.2, { on: "beat", after: 2.9 });
  loop.release({ on: "beat", after: 3.3 });
}
