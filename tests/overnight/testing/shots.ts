export const layer = (name, count = 6) => ({
  name,
  solver: "stand",
  characters: ["person"],
  count,
  area: { center: [0, 0, 0], size: [12, 8] },
});

export const cameraAt = (x) => ({
  resolution: [96, 54],
  keys: [{ frame: 1, position: [x, 2, 14], lookAt: [0, 1, 0] }],
});

/** A small shot that goes through every stage. Shots with different seeds share only `prepare`. */
export function shot(name, changes = {}) {
  return {
    show: "demo",
    shot: name,
    frames: "1-4",
    chunkSize: 2,
    camera: cameraAt(0),
    characters: { person: { asset: "builtin:human" } },
    layers: [layer("fans")],
    preview: { frames: "1" },
    ...changes,
  };
}
