import { THUMBNAIL } from "./pictures.ts";
import {
  COLOURS,
  escaped,
  failureLines,
  figuresOf,
  headline,
  labelOf,
  type Review,
  type ReviewedShot,
  verdictOf,
} from "./review.ts";

const STYLE = `
  body { margin: 20px; background: ${COLOURS.page}; color: ${COLOURS.text}; font: 14px/1.5 system-ui, sans-serif }
  h1 { margin: 0; font-size: 18px }
  p, ul { margin: 4px 0 16px; color: ${COLOURS.dim} }
  li { white-space: pre-wrap }
  main { display: grid; gap: 20px; grid-template-columns: repeat(auto-fill, minmax(min(100%, 440px), 1fr)) }
  figure { display: grid; gap: 4px; grid-template-columns: 1fr 1fr; align-content: start; margin: 0 }
  img, .none { width: 100%; aspect-ratio: ${THUMBNAIL.width} / ${THUMBNAIL.height}; background: ${COLOURS.empty} }
  figcaption { grid-column: span 2; white-space: pre-wrap; overflow-wrap: anywhere }
  small { display: block; color: ${COLOURS.dim}; font-size: inherit }`;

/** One page with its pictures inside it, and no script. */
export function reportHtml(review: Review): string {
  const notes = [
    ...failureLines(review).map((line) => `<li style="color: ${COLOURS.bad}">${escaped(line)}</li>`),
    ...review.skipped.map(({ shot, reason }) => `<li>${escaped(`${shot} was skipped: ${reason}`)}</li>`),
  ];
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>${escaped(review.title)}</title>
<style>${STYLE}
</style>
<h1>${escaped(headline(review))}</h1>
<p>Before on the left, after on the right. The most changed come first.</p>
${notes.length > 0 ? `<ul>${notes.join("\n")}</ul>` : ""}
<main>
${review.shots.map((shot) => figure(shot, review)).join("\n")}
</main>
</html>
`;
}

function figure(shot: ReviewedShot, review: Review): string {
  const pictures = (["before", "after"] as const).map((side) => {
    const jpeg = shot.pictures[side];
    return jpeg
      ? `<img alt="${side}" src="data:image/jpeg;base64,${jpeg.toString("base64")}">`
      : '<div class="none"></div>';
  });
  const { text, colour } = verdictOf(shot);
  const notes = [figuresOf(shot), ...shot.warnings.map((warning) => `Warning: ${escaped(warning)}`)];
  const caption = `${escaped(labelOf(shot, review))}   <span style="color: ${colour}">${text}</span><small>${notes.join("\n")}</small>`;
  return `<figure>${pictures.join("")}<figcaption>${caption}</figcaption></figure>`;
}
