// A small OBJ modeller, of prisms on outlines.

export const short = (value) => Number(value.toFixed(2));

export class Model {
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

  get lines() {
    return ["mtllib city.mtl", "s off", ...this.#lines];
  }
}

export const oblong = (width, depth, x = 0, z = 0) =>
  [
    [-1, -1],
    [-1, 1],
    [1, 1],
    [1, -1],
  ].map(([i, j]) => [x + (i * width) / 2, z + (j * depth) / 2]);
export const round = (sides, width, x = 0, z = 0) =>
  Array.from({ length: sides }, (_, i) => (2 * Math.PI * (i + 0.5)) / sides).map((angle) => [
    x + (width / 2) * Math.sin(angle),
    z + (width / 2) * Math.cos(angle),
  ]);
