import sharp from "sharp";

export const THUMBNAIL = { width: 320, height: 180 };

/** Of 255, in any channel. */
const VISIBLE = 8;

export interface Comparison {
  /** JPEG thumbnails, all of one size. */
  before?: Buffer;
  after?: Buffer;
  /** The share of the pixels that differ visibly. */
  change?: number;
}

/** If their sizes differ, the earlier picture is stretched to the later one's. */
export async function comparePictures(before?: Uint8Array, after?: Uint8Array): Promise<Comparison> {
  const thumbnails = { before: before && (await thumbnail(before)), after: after && (await thumbnail(after)) };
  if (!before || !after) return thumbnails;
  const { pixels: now, ...info } = await decodeRgb(after);
  const then = await rgb(before).resize(info.width, info.height, { fit: "fill" }).toBuffer();
  let changed = 0;
  for (let i = 0; i < now.length; i += 3) {
    const most = Math.max(
      Math.abs(now[i] - then[i]),
      Math.abs(now[i + 1] - then[i + 1]),
      Math.abs(now[i + 2] - then[i + 2]),
    );
    if (most > VISIBLE) changed++;
  }
  return { ...thumbnails, change: changed / (info.width * info.height) };
}

export async function decodeRgb(picture: Uint8Array) {
  const { data: pixels, info } = await rgb(picture).toBuffer({ resolveWithObject: true });
  return { pixels, width: info.width, height: info.height };
}

export function toPng(picture: Uint8Array): Promise<Buffer> {
  return sharp(picture).png().toBuffer();
}

function rgb(picture: Uint8Array) {
  return sharp(picture).toColourspace("srgb").removeAlpha().raw();
}

export function thumbnail(picture: Uint8Array): Promise<Buffer> {
  return sharp(picture)
    .resize({ ...THUMBNAIL, fit: "contain" })
    .jpeg({ quality: 88, chromaSubsampling: "4:4:4" })
    .toBuffer();
}
