export { drawContactSheet } from "./contact-sheet.ts";
export { reportCsv } from "./csv.ts";
export { reportHtml } from "./html.ts";
export { type Comparison, comparePictures, decodeRgb, thumbnail, toPng } from "./pictures.ts";
export type { Review, ReviewedShot } from "./review.ts";
