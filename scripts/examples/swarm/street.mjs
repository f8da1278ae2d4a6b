// The street at dusk. It runs along Z, and the creature stands in the middle of it.
import { Document, NodeIO } from "@gltf-transform/core";
import { BoxGeometry, Color, PlaneGeometry } from "three";

/** Metres from the middle of the road to the kerbs, and to the fronts. */
const [KERB, FRONT] = [20, 25];
const STOREY = 3.6;
const BAY = 3.4;
const DEPTH = 24;

const COLOURS = {
  ...{ brick: "#544a58", sand: "#6c7180", white: "#838c9c", slate: "#414e63", stone: "#58657a", haze: "#77809b" },
  ...{ glass: "#141d2b", lit: "#ffe2a8", road: "#2b303b", paving: "#4c5260", paint: "#8d929b", sky: "#ffffff" },
};
const GLOWS = { lit: [0.6, 0.45, 0.22] };
/** The backdrop's colours, from the horizon up, and the metres between them. */
const SKY = ["#ffe3b8", "#ffd2a8", "#f0b9a8", "#bfa3b8", "#8590bd", "#5a74ad", "#3f5a96", "#30477d"];
const SKY_STEP = 75;

/** From the near end: each building's wall, bays and storeys. */
const ROWS = [
  [
    -1,
    "brick 7 6",
    "white 6 9",
    "sand 8 7",
    "slate 7 11",
    "stone 7 12",
    "brick 6 7",
    "slate 9 11",
    "sand 8 7",
    "white 9 13",
  ],
  [
    1,
    "stone 8 8",
    "brick 7 6",
    "slate 7 8",
    "stone 8 11",
    "brick 6 7",
    "sand 8 10",
    "slate 7 6",
    "brick 9 9",
    "white 8 15",
  ],
];
/** Far towers that close the view: x, z, width and height. */
const SKYLINE = [
  [-26, -330, 24, 62],
  [0, -370, 22, 34],
  [22, -350, 20, 84],
  [48, -320, 28, 48],
];

/** Whether a window is lit: about one in seven, in no pattern. */
const isLit = (y, z) => Math.abs(Math.sin(12.9898 * y + 78.233 * z) * 43758.5453) % 1 < 0.14;

function addBuilding(add, side, near, wall, bays, storeys) {
  const [width, height] = [bays * BAY, storeys * STOREY];
  const [x, z] = [side * (FRONT + DEPTH / 2), near - width / 2];
  const pierAt = (bay) => near - 0.45 - (bay * (width - 0.9)) / bays;
  add("glass", [DEPTH - 0.8, height, width - 0.8], [x, height / 2, z]);
  add(wall, [DEPTH + 1, 1.4, width + 0.4], [x, height + 0.7, z]);
  for (let bay = 0; bay <= bays; bay++) add(wall, [DEPTH, height, 0.9], [x, height / 2, pierAt(bay)]);
  for (let bay = 1; bay < 6; bay++) add(wall, [1, height, width - 0.1], [side * (FRONT + 4 * bay), height / 2, z]);
  for (let y = STOREY; y < height + 1; y += STOREY) {
    add(wall, [DEPTH - 0.2, 1.3, width - 0.2], [x, y - 0.3, z]);
    for (let bay = 0.5; bay < bays; bay++) {
      if (isLit(y, pierAt(bay))) add("lit", [0.2, 2.6, 2.6], [side * (FRONT + 0.4), y - 2.1, pierAt(bay)]);
    }
  }
}

/** By material. */
function shapesOf() {
  const shapes = Object.fromEntries(Object.keys(COLOURS).map((material) => [material, []]));
  const add = (material, size, middle) => shapes[material].push(new BoxGeometry(...size).translate(...middle));
  add("road", [900, 1, 900], [0, -0.5, 0]);
  for (let z = -150; z < 100; z += 9) for (const x of [-10, 0, 10]) add("paint", [0.3, 0.02, 4], [x, 0.01, z]);
  for (const [side, ...buildings] of ROWS) {
    add("paving", [FRONT - KERB, 0.14, 280], [(side * (FRONT + KERB)) / 2, 0.07, -30]);
    let near = 100;
    for (const [wall, bays, storeys] of buildings.map((building) => building.split(" "))) {
      addBuilding(add, side, near, wall, Number(bays), Number(storeys));
      near -= bays * BAY;
    }
  }
  for (const [x, z, width, height] of SKYLINE) add("haze", [width, height, width], [x, height / 2, z]);
  const rows = SKY.length - 1;
  shapes.sky.push(new PlaneGeometry(1800, rows * SKY_STEP, 1, rows).translate(0, (rows * SKY_STEP) / 2, -440));
  return shapes;
}

export function streetGlb() {
  const document = new Document();
  const buffer = document.createBuffer();
  const vectors = (rows) =>
    document.createAccessor("", buffer).setType("VEC3").setArray(Float32Array.from(rows.flat()));
  const mesh = document.createMesh("street");
  for (const [name, shapes] of Object.entries(shapesOf())) {
    const corners = shapes.flatMap(({ index, attributes }) =>
      [...index.array].map((vertex) => attributes.position.array.slice(3 * vertex, 3 * vertex + 3).join()),
    );
    const numbers = new Map([...new Set(corners)].map((corner, i) => [corner, i]));
    const points = [...numbers.keys()].map((corner) => corner.split(",").map(Number));
    const indices = Uint16Array.from(corners, (corner) => numbers.get(corner));
    const material = document
      .createMaterial(name)
      .setBaseColorFactor([...new Color(COLOURS[name]), 1])
      .setEmissiveFactor(GLOWS[name] ?? [0, 0, 0])
      .setMetallicFactor(0);
    const primitive = document
      .createPrimitive()
      .setMaterial(material)
      .setAttribute("POSITION", vectors(points))
      .setIndices(document.createAccessor("", buffer).setArray(indices));
    const skyAt = ([, y]) => [...new Color(SKY[Math.round(y / SKY_STEP)])];
    if (name === "sky") primitive.setAttribute("COLOR_0", vectors(points.map(skyAt)));
    mesh.addPrimitive(primitive);
  }
  document.getRoot().setDefaultScene(document.createScene().addChild(document.createNode("street").setMesh(mesh)));
  return new NodeIO().writeBinary(document);
}
