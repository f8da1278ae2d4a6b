import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { readJson, root } from "../root.mjs";

/**
 * A new PGlite data directory with the schema in it, so that the build pays for `initdb` and the migrations once and no
 * first start does. `files` are each a path and a length, or a folder's path alone. `base64` holds their bytes end to
 * end, under Brotli.
 */
export async function emptyCluster(migrations) {
  const { dependencies } = readJson("package.json");
  const sources = JSON.stringify([dependencies["@electric-sql/pglite"], migrations]);
  const name = `cluster-${createHash("sha256").update(sources).digest("hex").slice(0, 16)}.json`;
  const kept = path.join(root, "node_modules/.cache/crowdfarm", name);
  if (fs.existsSync(kept)) return readJson(kept);

  const directory = fs.mkdtempSync(path.join(tmpdir(), "crowdfarm-cluster-"));
  try {
    await makeCluster(directory, migrations);
    const packed = pack(directory);
    fs.mkdirSync(path.dirname(kept), { recursive: true });
    fs.writeFileSync(`${kept}.${process.pid}`, JSON.stringify(packed));
    fs.renameSync(`${kept}.${process.pid}`, kept);
    return packed;
  } finally {
    fs.rmSync(directory, { recursive: true });
  }
}

async function makeCluster(dataDir, migrations) {
  const { PGlite } = await import("@electric-sql/pglite");
  const { tsImport } = await import("tsx/esm/api");
  const { migrate } = await tsImport("../../packages/database/src/migrate.ts", import.meta.url);
  const database = await PGlite.create({ dataDir });
  const query = async (sql, values) => (values ? database.query(sql, values) : (await database.exec(sql)).at(-1));
  await migrate({ connect: () => ({ query, release() {} }) }, migrations);
  // They are two thirds of the files, and no other database is ever made.
  await database.exec("UPDATE pg_database SET datistemplate = false");
  for (const template of ["template0", "template1"]) await database.exec(`DROP DATABASE ${template}`);
  await database.close();
}

function pack(directory) {
  const contents = [];
  const files = fs
    .readdirSync(directory, { recursive: true })
    .sort()
    .map((name) => {
      const [file, portable] = [path.join(directory, name), name.replaceAll(path.sep, "/")];
      if (fs.statSync(file).isDirectory()) return [portable];
      contents.push(fs.readFileSync(file));
      return [portable, contents.at(-1).length];
    });
  const params = { [constants.BROTLI_PARAM_QUALITY]: 5, [constants.BROTLI_PARAM_LGWIN]: 24 };
  return { files, base64: brotliCompressSync(Buffer.concat(contents), { params }).toString("base64") };
}
