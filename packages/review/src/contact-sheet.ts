import { createRequire } from "node:module";
import sharp, { type OverlayOptions } from "sharp";
import { THUMBNAIL } from "./pictures.ts";
import { COLOURS, escaped, failureLines, figuresOf, headline, labelOf, type Review, verdictOf } from "./review.ts";

/** More would make a picture that viewers choke on. The page has them all. */
const MOST_SHOTS = 240;
const MOST_FAILURES = 8;
const COLUMNS = 4;

/** In pixels. */
const GAP = 20;
const SEAM = 4;
const LINE = 22;
const CELL = { width: 2 * THUMBNAIL.width + SEAM, height: THUMBNAIL.height + 2 * LINE + 6 };

/** A farm's machines may have no font of their own. */
const FONT = { font: "DejaVu Sans Condensed 16", file: "dejavu-fonts-ttf/ttf/DejaVuSansCondensed.ttf" };

/** A PNG of each shot before and after, side by side, in the review's order. */
export async function drawContactSheet(review: Review): Promise<Buffer> {
  const shots = review.shots.slice(0, MOST_SHOTS);
  const columns = Math.max(2, Math.min(COLUMNS, Math.ceil(Math.sqrt(shots.length / 2))));
  const width = columns * (CELL.width + GAP) + GAP;
  const failures = failureLines(review);
  const scope =
    review.shots.length > shots.length ? ` These are the first ${shots.length} of ${review.shots.length}.` : "";
  const header = [
    span(headline(review), COLOURS.text),
    span(`Before on the left, after on the right. The most changed come first.${scope}`, COLOURS.dim),
    ...failures.slice(0, MOST_FAILURES).map((line) => span(line, COLOURS.bad)),
    ...(failures.length > MOST_FAILURES
      ? [span(`The report has ${failures.length - MOST_FAILURES} more.`, COLOURS.bad)]
      : []),
  ];
  const layers: OverlayOptions[] = [];
  for (const [i, markup] of header.entries()) layers.push(await line(markup, GAP, GAP + i * LINE, width - 2 * GAP));

  const start = 2 * GAP + header.length * LINE;
  const empty = { create: { ...THUMBNAIL, channels: 3, background: COLOURS.empty } } as const;
  for (const [i, shot] of shots.entries()) {
    const left = GAP + (i % columns) * (CELL.width + GAP);
    const top = start + Math.floor(i / columns) * (CELL.height + GAP);
    const { text, colour } = verdictOf(shot);
    const under = top + THUMBNAIL.height + 6;
    layers.push(
      { input: shot.pictures.before ?? empty, left, top },
      { input: shot.pictures.after ?? empty, left: left + THUMBNAIL.width + SEAM, top },
      await line(`${span(labelOf(shot, review), COLOURS.text, 55)}   ${span(text, colour)}`, left, under, CELL.width),
    );
    if (shot.after) layers.push(await line(span(figuresOf(shot), COLOURS.dim), left, under + LINE, CELL.width));
  }
  const height = start + Math.ceil(shots.length / columns) * (CELL.height + GAP);
  return sharp({ create: { width, height, channels: 3, background: COLOURS.page } })
    .composite(layers)
    .png()
    .toBuffer();
}

function span(text: string, colour: string, mostCharacters = 300): string {
  const characters = [...text];
  const shown = characters.length > mostCharacters ? `${characters.slice(0, mostCharacters - 1).join("")}…` : text;
  return `<span foreground="${colour}">${escaped(shown)}</span>`;
}

/** One line of Pango markup, cut off at the room that it has. */
async function line(markup: string, left: number, top: number, room: number): Promise<OverlayOptions> {
  const fontfile = createRequire(import.meta.url).resolve(FONT.file);
  // The picture is trimmed to its ink. A bar in the page's colour gives every line the same top.
  const text = span("|", COLOURS.page) + markup;
  const { data, info } = await sharp({ text: { text, font: FONT.font, fontfile, rgba: true } })
    .raw()
    .toBuffer({ resolveWithObject: true });
  const size = { width: Math.min(info.width, room), height: Math.min(info.height, LINE) };
  const input = await sharp(data, { raw: info })
    .extract({ left: 0, top: 0, ...size })
    .raw()
    .toBuffer();
  return { input, raw: { ...size, channels: info.channels }, left, top };
}
