/** Where a rendered frame stands among the run's files. It is padded as `%04d` pads. */
export function imageFile(frame: number, extension: string): string {
  const digits = frame < 0 ? `-${`${-frame}`.padStart(3, "0")}` : `${frame}`.padStart(4, "0");
  return `render/frame.${digits}.${extension}`;
}

/** The frame and format of an image, however its number is padded. */
export function imageIn(file: string): { frame: number; extension: string } | undefined {
  const match = /(?:^|\/)frame\.(-?\d+)\.([a-z\d]+)$/i.exec(file);
  return match ? { frame: Number(match[1]), extension: match[2].toLowerCase() } : undefined;
}
