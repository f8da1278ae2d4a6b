// The buildings, and what stands around each.
import { KERB, PITCH } from "./layout.mjs";
import { Model, oblong, round, short } from "./model.mjs";

/** Metres across a block's pavement. */
const PAVEMENT = 84;
const STOREY = 3.6;

export const models = {};

export const MATERIALS = {
  ...{ brick: [0.42, 0.16, 0.1], sand: [0.68, 0.56, 0.38], white: [0.78, 0.77, 0.73], slate: [0.17, 0.21, 0.26] },
  ...{ teal: [0.1, 0.36, 0.38], rose: [0.62, 0.34, 0.3], ochre: [0.66, 0.42, 0.1], concrete: [0.42, 0.42, 0.4] },
  ...{ glass: [0.05, 0.12, 0.2], sky: [0.2, 0.4, 0.58], paving: [0.4, 0.38, 0.35], paint: [0.85, 0.85, 0.8] },
  ...{ wood: [0.3, 0.17, 0.08], leaf: [0.08, 0.26, 0.06], awning: [0.7, 0.08, 0.06] },
};

/** A wall, its glass, and tiers of [width, depth or "round", storeys]. */
const BUILDINGS = {
  bank: ["sand", "glass", [44, 40, 4], [30, 28, 9]],
  beacon: ["white", "sky", [42, 42, 2], [28, "round", 24], [16, "round", 5]],
  depot: ["brick", "glass", [46, 42, 4]],
  exchange: ["slate", "sky", [44, 44, 3], [34, 22, 19]],
  flats: ["rose", "glass", [46, 30, 8]],
  gallery: ["white", "glass", [46, "round", 3], [34, "round", 2]],
  hotel: ["ochre", "glass", [44, 38, 2], [40, 18, 13]],
  library: ["concrete", "sky", [42, 42, 3], [32, 32, 2], [22, 22, 2]],
  market: ["teal", "glass", [46, 44, 3]],
  needle: ["slate", "glass", [40, 40, 3], [26, 26, 20], [18, 18, 10], [10, 10, 4]],
  studio: ["brick", "sky", [44, 36, 5], [24, 30, 4]],
  ziggurat: ["sand", "sky", [46, 46, 4], [38, 38, 4], [30, 30, 4], [22, 22, 4]],
};

for (const [name, [wall, glass, ...tiers]] of Object.entries(BUILDINGS)) {
  const model = new Model();
  let floor = 0;
  for (const [width, depth, storeys] of tiers) {
    const outline = (more) => (depth === "round" ? round(12, width + more) : oblong(width + more, depth + more));
    const roof = floor + storeys * STOREY;
    model.prism(wall, outline(0), floor, roof + 0.6);
    for (let y = floor; y < roof - 1; y += STOREY) model.prism(glass, outline(0.3), y + 1.1, y + 2.9, { cap: false });
    // Piers break the bands of glass into windows.
    for (const share of depth === "round" ? [] : [-0.3, -0.1, 0.1, 0.3]) {
      model.prism(wall, oblong(1, depth + 0.8, share * width, 0), floor, roof, { cap: false });
      model.prism(wall, oblong(width + 0.8, 1, 0, share * depth), floor, roof, { cap: false });
    }
    floor = roof;
  }
  model.prism("concrete", oblong(6, 5, 1, -1), floor, floor + 3);
  models[name] = model;
}

// Every block's pavement, with trees, a deck for two cafes, a terrace with steps, and its half of the roads' paint.
const street = new Model();
street.prism("paving", oblong(PAVEMENT, PAVEMENT), -KERB, 0);
street.prism("wood", oblong(34, 8, 0, 28), 0, 0.6);
for (let step = 0; step < 5; step++)
  street.prism("concrete", oblong(30 - 0.7 * step, 8 - 0.7 * step, 0, -28), 0, 0.15 * (step + 1));
for (const along of [-30, -10, 10, 30]) {
  for (const [x, z] of [
    [along, 39],
    [along, -39],
    [39, along],
    [-39, along],
  ]) {
    street.prism("wood", oblong(0.35, 0.35, x, z), 0, 3, { cap: false });
    street.prism("leaf", round(5, 1, x, z), 2.8, 4, { top: 4, cap: false });
    street.prism("leaf", round(5, 4, x, z), 4, 6.6, { top: 0.25 });
  }
}
models.street = street;

const paint = new Model();
for (let along = -36; along <= 36; along += 9) {
  for (const side of [-1, 1]) {
    paint.flat("paint", oblong(4, 0.1, along, (side * (PITCH - 0.1)) / 2), 0.02 - KERB);
    paint.flat("paint", oblong(0.1, 4, (side * (PITCH - 0.1)) / 2, along), 0.02 - KERB);
  }
}
models.paint = paint;

const cafe = new Model();
export const seats = ["x,y,z,heading"];
for (const x of [-5.7, -1.9, 1.9, 5.7]) {
  for (const z of [-1.8, 1.8]) {
    cafe.prism("white", round(8, 0.8, x, z), 0.7, 0.74);
    cafe.prism("slate", oblong(0.06, 0.06, x, z), 0, 2.3, { cap: false });
    cafe.prism("awning", round(8, 2.6, x, z), 2.2, 2.7, { top: 0.02 });
    for (const degrees of [20, 140, 260].map((first) => first + 23 * (x + z))) {
      const at = (radius) => [
        x - radius * Math.sin((degrees * Math.PI) / 180),
        z - radius * Math.cos((degrees * Math.PI) / 180),
      ];
      cafe.prism("wood", round(6, 0.44, ...at(0.95)), 0, 0.42);
      seats.push([at(0.55)[0], 0, at(0.55)[1], degrees].map(short).join(","));
    }
  }
}
models.cafe = cafe;
