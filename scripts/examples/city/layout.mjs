// The grid of blocks, and the lanes between them.

const [COLUMNS, ROWS] = [40, 25];
/** Metres from one block's middle to the next. */
export const PITCH = 100;
/** Metres that the roads lie below the pavements. */
export const KERB = 0.14;

// Rows name no element, so each draws one.
export const placements = ["x,z,heading"];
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

// Traffic keeps to the right. Every lane runs the whole way through the city.
export const lanes = [];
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
