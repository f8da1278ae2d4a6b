const MAGIC = "DRACO";
const EDGEBREAKER = 1;
const HAS_METADATA = 0x8000;

/** The counts at the head of a mesh in Draco's bitstream 2.2, which is the one that glTF allows. */
export function dracoCounts(bytes: Uint8Array): { faces: number; points: number } {
  let at = 0;
  const byte = () => {
    if (at >= bytes.length) throw new Error("a Draco stream is truncated");
    return bytes[at++];
  };
  const varint = () => {
    let value = 0;
    for (let scale = 1; scale < 2 ** 40; scale *= 128) {
      const next = byte();
      value += (next & 127) * scale;
      if (next < 128) return value;
    }
    throw new Error("a Draco stream holds a count that is too long");
  };
  const skip = (length: number) => {
    at += length;
  };
  const skipMetadata = () => {
    for (let entries = varint(); entries > 0; entries--) {
      skip(byte());
      skip(varint());
    }
    for (let children = varint(); children > 0; children--) {
      skip(byte());
      skipMetadata();
    }
  };

  const magic = String.fromCharCode(...Array.from(MAGIC, byte));
  const [major, minor, _geometry, method, low, high] = Array.from({ length: 6 }, byte);
  if (magic !== MAGIC || major !== 2 || minor !== 2) throw new Error("a mesh is not in Draco's bitstream 2.2");
  if ((low | (high << 8)) & HAS_METADATA) {
    for (let attributes = varint(); attributes > 0; attributes--) {
      varint();
      skipMetadata();
    }
    skipMetadata();
  }
  if (method !== EDGEBREAKER) return { faces: varint(), points: varint() };
  const _traversal = byte();
  return { points: varint(), faces: varint() };
}
