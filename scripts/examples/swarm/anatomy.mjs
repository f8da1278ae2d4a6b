// The creature's joints, flesh and movement. It is 36 m tall, stands on the origin and faces +Z.

const SIDES = [
  ["left", 1],
  ["right", -1],
];

/** Seconds. */
export const DURATION = 4;
const wave = (seconds, lag = 0, cycles = 1) => Math.sin(2 * Math.PI * ((cycles * seconds) / DURATION - lag));

const TAIL = [
  [0, 12.5, -5, 3.7],
  [0, 9.5, -11, 3],
  [1, 7.5, -17, 2.3],
  [3, 7.5, -23, 1.7],
  [5, 9.5, -28, 1.1],
  [6, 13, -32, 0.4],
];

/** Parents first. `turn` gives degrees about X, Y and Z at a time. The legs hang from the root, so the feet stay put. */
export const joints = [
  { name: "root", at: [0, 0, 0] },
  { name: "hips", parent: "root", at: [0, 14, -1], turn: (t) => [0, 3 * wave(t), 1.5 * wave(t, 0.1)] },
  { name: "belly", parent: "hips", at: [0, 18, 0.5], turn: (t) => [2 * wave(t, 0, 2), 5 * wave(t, 0.05), 0] },
  { name: "chest", parent: "belly", at: [0, 23, 2], turn: (t) => [-3 * wave(t, 0.2), 6 * wave(t, 0.1), 2 * wave(t)] },
  { name: "neck", parent: "chest", at: [0, 27.5, 4], turn: (t) => [4 - 5 * wave(t, 0.1), 12 + 7 * wave(t, 0.2), 0] },
  { name: "head", parent: "neck", at: [0, 31, 7], turn: (t) => [4 - 7 * wave(t, 0.15), 26 + 9 * wave(t, 0.3), 0] },
  { name: "jaw", parent: "head", at: [0, 30, 8], turn: (t) => [9 * wave(t, 0.15), 0, 0] },
  ...TAIL.slice(0, -1).map((at, i) => ({
    name: `tail${i}`,
    parent: i === 0 ? "hips" : `tail${i - 1}`,
    at: at.slice(0, 3),
    turn: (t) => [2 * wave(t, 0.1 * i, 2), 9 * wave(t, 0.3 + 0.1 * i), 0],
  })),
  ...SIDES.flatMap(([side, x]) => [
    {
      name: `${side}Arm`,
      parent: "chest",
      at: [5.5 * x, 25.5, 3],
      turn: (t) => [-9 * wave(t, 0.25 * x), 0, 9 * x * wave(t, 0.2 + 0.1 * x)],
    },
    {
      name: `${side}Forearm`,
      parent: `${side}Arm`,
      at: [11 * x, 21.5, 3.5],
      turn: (t) => [-14 * wave(t, 0.1 + 0.25 * x), 0, 0],
    },
    {
      name: `${side}Hand`,
      parent: `${side}Forearm`,
      at: [13 * x, 22, 10],
      turn: (t) => [16 * wave(t, 0.2 * x, 2), 0, 0],
    },
  ]),
];

/** Capsules from each [x, y, z, radius] to the next. */
const chain = (joint, blend, points, stuff = "hide") =>
  points.slice(1).map((to, i) => ({ joint, blend, stuff, from: points[i], to }));
const limb = (joint, blend, ...points) => chain(joint, blend, points);
const horn = (joint, ...points) => chain(joint, 0.3, points, "horn");

/** Each has its joint, the y and z of its root, and those of its tip. */
const SPINES = [
  ["neck", 31, 3.5, 34.5, 0.5],
  ["chest", 28.5, 0.5, 33.5, -4],
  ["chest", 25.5, -1.5, 29.5, -8],
  ["belly", 21.5, -2.8, 24.5, -9.5],
  ["hips", 17.5, -4.3, 20.5, -10],
  ["tail0", 14, -8.5, 17.5, -12.5],
  ["tail1", 11, -14, 14.5, -17],
];

function half([side, x]) {
  const capsules = [
    ...limb("hips", 2, [3.6, 14, -1, 3.5], [5.2, 11.5, 0.8, 3.3]),
    ...limb("root", 1.2, [5.4, 11, 1, 3.1], [6.6, 8.2, 3, 2.5], [7, 3.6, -0.8, 1.8], [7.4, 1.1, 1.5, 2.1]),
    ...[-1, 0, 1].flatMap((toe) => [
      ...limb("root", 0.6, [7.4 + toe, 1, 2, 1.1], [7.6 + 2 * toe, 0.7, 4.8, 0.85]),
      ...horn("root", [7.6 + 2 * toe, 0.8, 5.2, 0.65], [7.7 + 2.4 * toe, 0.2, 7, 0.2]),
    ]),
    ...limb("chest", 1.5, [2, 24.5, 4.2, 3.1], [4.8, 26, 2.8, 2.8]),
    ...horn("chest", [5.5, 27.5, 2.5, 1.1], [7.5, 30, 1.5, 0.6], [8, 32.5, 0, 0.2]),
    ...limb(`${side}Arm`, 1, [6, 25.5, 3, 2.5], [8.6, 23.6, 3.2, 2.2], [11, 21.5, 3.5, 1.6]),
    ...limb(`${side}Forearm`, 0.8, [11, 21.5, 3.5, 1.6], [11.8, 21.7, 6, 1.9], [13, 22, 10, 1.25]),
    ...horn(`${side}Forearm`, [11.3, 21.3, 3, 1], [12.8, 20.3, -0.8, 0.2]),
    ...limb(`${side}Hand`, 0.6, [13, 22, 10, 1.25], [13.2, 22.3, 11.5, 1.5]),
    ...[-1, 0, 1].flatMap((finger) => {
      const knuckle = [13.2 + 1.9 * finger, 23.4 - 0.6 * finger * finger, 13.8];
      return [
        ...limb(`${side}Hand`, 0.4, [13.2 + 0.8 * finger, 22.5, 12, 0.75], [...knuckle, 0.6]),
        ...horn(`${side}Hand`, [...knuckle, 0.55], [13.2 + 2.2 * finger, 21.6, 16.2, 0.2]),
      ];
    }),
    ...limb("head", 0.5, [1.7, 33, 8, 0.9], [1.1, 32.9, 10.8, 0.55]),
    ...chain(
      "head",
      0.1,
      [
        [1.85, 32.2, 9.7, 0.45],
        [1.55, 32.1, 10.6, 0.35],
      ],
      "eye",
    ),
    ...horn("head", [1.7, 32.8, 7, 1], [3.8, 34.2, 5.8, 0.8], [4.8, 36.2, 6.6, 0.5], [4.3, 37.8, 8.8, 0.2]),
    ...[0, 1, 2].flatMap((tooth) => [
      ...horn(
        "head",
        [1.3 - 0.3 * tooth, 30.9, 11.4 + 1.2 * tooth, 0.4],
        [1.35 - 0.3 * tooth, 29.5, 11.6 + 1.2 * tooth, 0.18],
      ),
    ]),
    ...horn("jaw", [0.7, 26.9, 12.4, 0.4], [0.9, 28.2, 13.3, 0.18]),
  ];
  const mirrored = ([across, ...rest]) => [x * across, ...rest];
  return capsules.map(({ from, to, ...rest }) => ({ ...rest, from: mirrored(from), to: mirrored(to) }));
}

export const flesh = [
  ...limb("hips", 2, [0, 13.5, -1.5, 4.3], [0, 16, -0.3, 4.3]),
  ...limb("belly", 2, [0, 18, 0.6, 4.2], [0, 21, 1.4, 4.4]),
  ...limb("chest", 2, [0, 23.5, 2, 4.7], [0, 26, 2.2, 4.1]),
  ...limb("neck", 1.5, [0, 28, 4, 2.9], [0, 30.5, 6.3, 2.3]),
  ...limb("head", 0.8, [0, 31.5, 7.8, 2.3], [0, 31.7, 11, 1.6], [0, 31.5, 13.8, 1.1]),
  ...limb("jaw", 0.5, [0, 29.2, 8, 1.6], [0, 27.6, 10.4, 1.15], [0, 26.5, 12.6, 0.8]),
  ...horn("head", [0, 32.2, 13.4, 0.7], [0, 34.2, 14.6, 0.2]),
  ...TAIL.slice(1).flatMap((to, i) => limb(`tail${i}`, 0.6, TAIL[i], to)),
  ...SPINES.flatMap(([joint, y, z, tipY, tipZ]) => horn(joint, [0, y, z, 1.4], [0, tipY, tipZ, 0.2])),
  ...SIDES.flatMap(half),
];
