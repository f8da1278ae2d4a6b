/** Shots of the built-in human that share only their `prepare` jobs: each number is another seed. */
export function smallShots({ show, from = 0, length, agents, frames = 24 }) {
  return Array.from({ length }, (_, n) => ({
    specVersion: 1,
    show,
    shot: `shot-${from + n}`,
    frames: `1001-${1000 + frames}`,
    seed: from + n,
    camera: { resolution: [1280, 720], keys: [{ frame: 1001, position: [0, 5, 44], lookAt: [0, 1, 0] }] },
    preview: { frames: 1001 },
    set: [{ name: "ground", box: [100, 0.2, 100], position: [0, -0.1, 0] }],
    characters: { person: { asset: "builtin:human" } },
    layers: [
      {
        name: "fans",
        solver: "stand",
        characters: ["person"],
        clips: ["idle", "cheer"],
        count: agents,
        area: { center: [0, 0, 0], size: [60, 60] },
      },
    ],
  }));
}
