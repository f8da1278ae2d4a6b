import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { brotliCompressSync, constants } from "node:zlib";

/**
 * A new PGlite data directory, as a Brotli-compressed tar. Unpacking it takes a quarter of the time and half the
 * memory of `initdb`, so the build pays for that once and no first start does.
 */
export async function emptyCluster(root) {
  const { dependencies } = JSON.parse(readFileSync(path.join(root, "package.json"), "utf8"));
  const kept = path.join(root, "node_modules/.cache/crowdfarm", `pglite-${dependencies["@electric-sql/pglite"]}.br`);
  if (existsSync(kept)) return readFileSync(kept);

  const { PGlite } = await import("@electric-sql/pglite");
  const database = await PGlite.create();
  await database.exec("CHECKPOINT");
  const tar = await (await database.dumpDataDir("none")).arrayBuffer();
  await database.close();
  // The cluster holds three copies of one catalogue, which a wide window stores once.
  const params = { [constants.BROTLI_PARAM_QUALITY]: 5, [constants.BROTLI_PARAM_LGWIN]: 24 };
  const packed = brotliCompressSync(tar, { params });
  mkdirSync(path.dirname(kept), { recursive: true });
  writeFileSync(`${kept}.${process.pid}`, packed);
  renameSync(`${kept}.${process.pid}`, kept);
  return packed;
}
