// Writes the models, placements, seats and lanes of examples/city: node scripts/city-files.mjs
import { writeFileSync } from "node:fs";

const [COLUMNS, ROWS] = [40, 25];
/** Metres from one block's middle to the next, and across its pavement. */
const [PITCH, PAVEMENT] = [100, 84];
const STOREY = 3.6;
const KERB = 0.14;

const write = (file, lines) =>
  writeFileSync(new URL(`../examples/city/${file}`, import.meta.url), `${lines.join("\n")}\n`);
const short = (value) => Number(value.toFixed(2));

const MATERIALS = {
  ...{ brick: [0.42, 0.16, 0.1], sand: [0.68, 0.56, 0.38], white: [0.78, 0.77, 0.73], slate: [0.17, 0.21, 0.26] },
  ...{ teal: [0.1, 0.36, 0.38], rose: [0.62, 0.34, 0.3], ochre: [0.66, 0.42, 0.1], concrete: [0.42, 0.42, 0.4] },
  ...{ glass: [0.05, 0.12, 0.2], sky: [0.2, 0.4, 0.58], paving: [0.4, 0.38, 0.35], paint: [0.85, 0.85, 0.8] },
  ...{ wood: [0.3, 0.17, 0.08], leaf: [0.08, 0.26, 0.06], awning: [0.7, 0.08, 0.06] },
};

class Model {
  #lines = [];
  #vertices = 0;

  #faces(material, points, faces) {
    this.#lines.push(`usemtl ${material}`, ...points.map((point) => `v ${point.map(short).join(" ")}`));
    this.#lines.push(...faces.map((face) => `f ${face.map((corner) => corner + this.#vertices + 1).join(" ")}`));
    this.#vertices += points.length;
  }

  /** An outline is counter-clockwise seen from above. `top` shrinks its upper end about its middle. */
  prism(material, outline, from, to, { top = 1, cap = true } = {}) {
    const middle = [0, 1].map((axis) => outline.reduce((sum, point) => sum + point[axis], 0) / outline.length);
    const ring = (y, size) =>
      outline.map(([x, z]) => [middle[0] + size * (x - middle[0]), y, middle[1] + size * (z - middle[1])]);
    const count = outline.length;
    const sides = outline.map((_, i) => [i, (i + 1) % count, count + ((i + 1) % count), count + i]);
    this.#faces(
      material,
      [...ring(from, 1), ...ring(to, top)],
      cap ? [...sides, outline.map((_, i) => count + i)] : sides,
    );
  }

  flat(material, outline, y) {
    this.#faces(
      material,
      outline.map(([x, z]) => [x, y, z]),
      [[...outline.keys()]],
    );
  }

  save(file) {
    write(`models/${file}.obj`, ["mtllib city.mtl", "s off", ...this.#lines]);
  }
}

const oblong = (width, depth, x = 0, z = 0) =>
  [
    [-1, -1],
    [-1, 1],
    [1, 1],
    [1, -1],
  ].map(([i, j]) => [x + (i * width) / 2, z + (j * depth) / 2]);
const round = (sides, width, x = 0, z = 0) =>
  Array.from({ length: sides }, (_, i) => (2 * Math.PI * (i + 0.5)) / sides).map((angle) => [
    x + (width / 2) * Math.sin(angle),
    z + (width / 2) * Math.cos(angle),
  ]);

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
  model.save(name);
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
street.save("street");

const paint = new Model();
for (let along = -36; along <= 36; along += 9) {
  for (const side of [-1, 1]) {
    paint.flat("paint", oblong(4, 0.1, along, (side * (PITCH - 0.1)) / 2), 0.02 - KERB);
    paint.flat("paint", oblong(0.1, 4, (side * (PITCH - 0.1)) / 2, along), 0.02 - KERB);
  }
}
paint.save("paint");

const cafe = new Model();
const seats = ["x,y,z,heading"];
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
cafe.save("cafe");
write("seats.csv", seats);
write(
  "models/city.mtl",
  Object.entries(MATERIALS).flatMap(([name, color]) => [`newmtl ${name}`, `Kd ${color.join(" ")}`]),
);

// Rows name no element, so each draws one.
const placements = ["x,z,heading"];
const middleOf = (index, count) => (index - (count - 1) / 2) * PITCH;
for (let row = 0; row < ROWS; row++)
  for (let column = 0; column < COLUMNS; column++)
    placements.push(
      [
        middleOf(column, COLUMNS),
        middleOf(row, ROWS),
        90 * ((column * column + 3 * row + ((column * row) >> 1)) % 4),
      ].join(","),
    );
write("blocks.csv", placements);

// Traffic keeps to the right. Every lane runs the whole way through the city.
const lanes = [];
let vertices = 0;
function lane(name, points) {
  const numbers = points.map((_, i) => vertices + i + 1);
  lanes.push(`o ${name}`, ...points.map(([x, z]) => `v ${x} ${-KERB} ${z}`), `l ${numbers.join(" ")}`);
  vertices += points.length;
}
for (let column = 1; column < COLUMNS; column++) {
  const [x, end] = [middleOf(column - 0.5, COLUMNS), (ROWS * PITCH) / 2];
  lane(`avenue_${column}_south`, [
    [x - 1.9, -end],
    [x - 1.9, end],
  ]);
  lane(`avenue_${column}_north`, [
    [x + 1.9, end],
    [x + 1.9, -end],
  ]);
}
for (let row = 1; row < ROWS; row++) {
  const [z, end] = [middleOf(row - 0.5, ROWS), (COLUMNS * PITCH) / 2];
  lane(`street_${row}_east`, [
    [-end, z + 1.9],
    [end, z + 1.9],
  ]);
  lane(`street_${row}_west`, [
    [end, z - 1.9],
    [-end, z - 1.9],
  ]);
}
write("lanes.obj", lanes);
