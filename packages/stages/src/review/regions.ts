import type { SelectRequest } from "@crowdfarm/spec/api";

type Point = [x: number, y: number];

/** An id image: three bytes a pixel. */
interface IdImage {
  pixels: Buffer;
  width: number;
  height: number;
}

/** The numbers, from 1, of the agents that hold a pixel of a region. */
export function numbersIn(image: IdImage, { point, box, lasso }: SelectRequest): Set<number> {
  const corners = box ?? (point && [...point, ...point]);
  const outline = lasso ?? (corners ? wholePixels(corners) : []);
  const { pixels, width, height } = image;
  const numbers = new Set<number>();
  for (let y = 0; y < height; y++) {
    const edges = crossings(outline, y + 0.5);
    for (let i = 0; i < edges.length; i += 2) {
      const end = Math.min(width, Math.round(edges[i + 1]));
      for (let x = Math.max(0, Math.round(edges[i])); x < end; x++)
        numbers.add(pixels.readUIntBE(3 * (y * width + x), 3));
    }
  }
  numbers.delete(0);
  return numbers;
}

/** Around every pixel from one corner's to the other's. */
function wholePixels([x0, y0, x1, y1]: number[]): Point[] {
  const [left, top] = [Math.min(x0, x1), Math.min(y0, y1)].map(Math.floor);
  const [right, bottom] = [Math.max(x0, x1), Math.max(y0, y1)].map((edge) => Math.floor(edge) + 1);
  return [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
}

/** Where an outline crosses a row, from left to right. Inside is between the first two, the next two, and so on. */
function crossings(outline: Point[], y: number): number[] {
  const found = outline.flatMap(([fromX, fromY], i) => {
    const [toX, toY] = outline[(i + 1) % outline.length];
    return fromY <= y === toY <= y ? [] : fromX + ((y - fromY) / (toY - fromY)) * (toX - fromX);
  });
  return found.sort((a, b) => a - b);
}
