import type { Rgb } from "./colors.ts";
import type { IdImage } from "./frame-data.ts";

type Rgba = [...Rgb, alpha: number];

/** How an agent is marked: inside, and along its edge. */
export interface Mark {
  fill: Rgba;
  edge: Rgba;
}

export const SELECTED: Mark = { fill: [20, 130, 255, 140], edge: [190, 235, 255, 255] };
export const HOVERED: Mark = { fill: [255, 255, 255, 45], edge: [255, 255, 255, 255] };

export function coloured(color: Rgb): Mark {
  return { fill: [...color, 165], edge: [0.45 * color[0], 0.45 * color[1], 0.45 * color[2], 200] };
}

/** `marks` is in the order of the agents. */
export function drawMarks(canvas: HTMLCanvasElement, ids: IdImage | undefined, marks: (Mark | undefined)[]): void {
  const context = canvas.getContext("2d");
  context?.clearRect(0, 0, canvas.width, canvas.height);
  if (!context || !ids || !marks.some(Boolean)) return;
  const { numbers, width, height } = ids;
  const image = context.createImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const packed = (part: keyof Mark) =>
    new Uint32Array(
      Uint8ClampedArray.from([undefined, ...marks].flatMap((mark) => mark?.[part] ?? [0, 0, 0, 0])).buffer,
    );
  const [fills, edges] = [packed("fill"), packed("edge")];
  for (let i = 0; i < numbers.length; i++) {
    const n = numbers[i];
    if (edges[n] === 0) continue;
    const isInside =
      numbers[i - 1] === n && numbers[i + 1] === n && numbers[i - width] === n && numbers[i + width] === n;
    pixels[i] = isInside ? fills[n] : edges[n];
  }
  context.putImageData(image, 0, 0);
}
