import { decodeText } from "@crowdfarm/common";
import type { AssetFiles } from "./asset-files.ts";
import { fileFault } from "./faults.ts";
import { mainBytes } from "./formats.ts";

/** Some exporters pad a file's end with NULs, so only its start tells whether it is text. */
const TELLING_LENGTH = 256;

export function mainText(files: AssetFiles): string {
  const text = decodeText(mainBytes(files));
  if (/\0[^\0]/.test(text.slice(0, TELLING_LENGTH)))
    throw fileFault(files.main, "it is not text, or is UTF-16 with no byte-order mark. Save it as UTF-8 text.");
  return text;
}

/** Those that are not empty, one at a time. They may end in LF, CRLF or CR, and are counted from 1. */
export function* linesOf(source: string): Generator<{ line: number; offset: number; text: string }> {
  const ends = /\r\n?|\n/g;
  for (let line = 1, offset = 0; offset < source.length; line++) {
    const end = ends.exec(source);
    const text = source.slice(offset, end?.index);
    if (text !== "") yield { line, offset, text };
    offset = end ? ends.lastIndex : source.length;
  }
}
