import { quote } from "@crowdfarm/common";
import { fileFault } from "../../faults.ts";
import { Cursor } from "./cursor.ts";

const SIGNATURE = { entry: 0x02014b50, end: 0x06054b50 };
const END_BYTES = 22;
const LONGEST_COMMENT = 0xffff;

/**
 * The files of a package, the root layer first. A `.usdz` is a zip archive whose files are stored as they are, so these
 * are views of `bytes`, and nothing is ever inflated.
 */
export function unpackUsdz(file: string, bytes: Uint8Array): Map<string, Uint8Array> {
  const cursor = new Cursor(file, bytes);
  let end = bytes.length - END_BYTES;
  const earliest = Math.max(0, end - LONGEST_COMMENT);
  while (end >= earliest && cursor.seek(end).uint32() !== SIGNATURE.end) end--;
  if (end < earliest) throw cursor.damaged("it is cut short");

  const files = new Map<string, Uint8Array>();
  let entry = cursor.seek(end + 16).uint32();
  for (let left = cursor.seek(end + 10).uint16(); left > 0; left--) {
    if (cursor.seek(entry).uint32() !== SIGNATURE.entry) throw cursor.damaged("its list of files cannot be read");
    const isPacked = (cursor.seek(entry + 8).uint16() & 1) !== 0 || cursor.uint16() !== 0;
    const size = cursor.seek(entry + 24).uint32();
    const [nameBytes, extraBytes, commentBytes] = [cursor.uint16(), cursor.uint16(), cursor.uint16()];
    const header = cursor.seek(entry + 42).uint32();
    const name = new TextDecoder().decode(cursor.bytes(nameBytes));
    entry = cursor.at + extraBytes + commentBytes;
    if (name.endsWith("/")) continue;
    if (isPacked)
      throw fileFault(
        file,
        `${quote(name)} in it is compressed or encrypted, as no .usdz may be. Pack it with usdzip.`,
      );
    const start = header + 30 + cursor.seek(header + 26).uint16() + cursor.uint16();
    files.set(name, cursor.seek(start).bytes(size));
  }
  return files;
}
