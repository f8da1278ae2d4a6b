import { mkdir, mkdtemp, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Client } from "@crowdfarm/client";
import { InputError, isRecord } from "@crowdfarm/common";
import {
  type AssetField,
  assetFields,
  paramAssetFields,
  type Rig,
  readLibraryName,
  rigAssetFields,
  rigUseSchema,
  toYaml,
} from "@crowdfarm/spec";
import type { Run } from "@crowdfarm/spec/api";
import { type Connection, withConnection } from "../connection.ts";
import { unlessNotFound } from "../failure.ts";
import type { Reference } from "../flags.ts";
import { writeOutput } from "../output/write-output.ts";
import { unlessMissing } from "../system-error.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { forShell, table } from "../terminal/words.ts";
import { uploadsAs, writeAsset } from "../work-area/asset-files.ts";
import { writeBase } from "../work-area/base.ts";
import { rigFileSchema, shotFileSchema } from "../work-area/schemas.ts";
import { startingShot } from "../work-area/starting-shot.ts";

interface Flags {
  show: string;
  shot: string;
  json?: boolean;
}

const ADVICE = {
  shot: ["Run it with: crowdfarm run shot.yaml --out out", "Each run or submit is the shot's next revision."],
  rig: [
    "Publish it with: crowdfarm rig publish rig.yaml",
    "shot.yaml uses a published version, so set its rig.version to try this one, or publish with --bless.",
  ],
};

export async function checkout(reference: Reference, folder: string, flags: Flags): Promise<void> {
  await checkEmpty(folder);
  const area = await withConnection(async (connection) => {
    const { spec, posted, rig, version, revision, run } = await connection.call((client) =>
      gather(client, reference, flags),
    );
    await mkdir(folder, { recursive: true });
    // Built aside, so that a failure leaves the folder empty for another try.
    const draft = await mkdtemp(path.join(folder, ".crowdfarm-checkout-"));
    try {
      const fields = [...assetFields(spec), ...paramAssetFields(spec, rig.params), ...rigAssetFields(rig)];
      const assets = await writeAssets(connection, fields, flags.show, draft);
      await writeDocument(draft, "shot", spec, shotFileSchema(rig.name, rig.params));
      await writeBase(path.join(draft, "shot.yaml"), flags, posted);
      await writeDocument(draft, "rig", rig, rigFileSchema());
      const hasScene = await writeScene(connection, run, path.join(draft, "out"));
      for (const name of await readdir(draft)) await rename(path.join(draft, name), path.join(folder, name));
      return { folder, rig: { name: rig.name, version }, revision, run: (hasScene && run?.id) || null, assets };
    } finally {
      await rm(draft, { recursive: true });
    }
  });
  if (flags.json) return printJson(area);
  const inside = (file: string) => path.join(folder, file);
  print(
    ...table([
      ["Shot", inside("shot.yaml"), area.revision === null ? "new" : `revision ${area.revision}`],
      ["Rig", inside("rig.yaml"), `from ${area.rig.name}@${area.rig.version}`],
      ...area.assets.map(({ asset, file }) => [
        "Asset",
        inside(file),
        asset.startsWith("lib:") ? `a copy of ${asset}` : "",
      ]),
      ...(area.run ? [["Scene", inside("out/scene.usda"), `of run ${area.run}`]] : []),
    ]),
    `Next: crowdfarm run ${forShell(inside("shot.yaml"))} --out ${forShell(inside("out"))}`,
  );
}

async function checkEmpty(folder: string): Promise<void> {
  const found = await unlessMissing(stat(folder));
  if (folder === "" || (found && (!found.isDirectory() || (await readdir(folder)).length > 0)))
    throw new InputError(`${folder} is not a new or empty folder, so nothing was written. Choose another.`);
}

/** The shot as it was last posted, on the rig, and the rig as its next version. */
async function gather(client: Client, { name, version: asked }: Reference, { show, shot }: Flags) {
  const entry = await client.rigs.get(name, show);
  const status = await client.shot(show, shot).catch(unlessNotFound);
  const latest = status && (await client.revision(show, shot, status.revision));
  const use = latest?.rig?.name === name ? rigUseSchema.safeParse(latest.spec.rig).data : undefined;
  // With nothing blessed, there is nothing to follow.
  const pin = asked ?? use?.version ?? (entry.blessed === null ? entry.latest : undefined);
  const version = pin ?? entry.blessed ?? entry.latest;
  const { params, needs, template, description } = await client.rigs.version(name, version, show);
  const about = {
    name,
    version: entry.latest + 1,
    show: entry.show ?? undefined,
    description: description ?? undefined,
  };
  const rig = { ...about, params, needs, template } as Rig;

  if (latest && (!use || latest.rig?.version !== version)) {
    const before = latest.rig ? `${latest.rig.name}@${latest.rig.version}` : "no rig";
    note(`The shot last ran on ${before}, and this work area is on ${name}@${version}.`);
  }
  if (version < entry.latest)
    note(`rig.yaml is from ${name}@${version}, so it lacks what is new in ${name}@${entry.latest}.`);
  const own = latest?.spec ?? startingShot(show, shot, rig);
  const kept = (use || !latest) && isRecord(own.rig) ? own.rig.params : undefined;
  const spec = { ...own, rig: { name, version: pin, params: kept } };
  return {
    spec,
    posted: structuredClone(latest?.spec),
    rig,
    version,
    revision: latest?.revision ?? null,
    run: status?.latestSucceededRun ?? undefined,
  };
}

/** Puts paths in place of uploads' ids. `lib:` names stay, so that the shot goes on following the library. */
async function writeAssets(connection: Connection, fields: AssetField[], show: string, area: string) {
  const files = new Map<string, string | undefined>();
  const written: { asset: string; file: string }[] = [];
  for (const asset of new Set(fields.map(({ value }) => value))) {
    const id = await connection.call((client) => uploadBehind(client, asset, show));
    if (id === undefined) continue;
    if (!files.has(id)) files.set(id, await writeAsset(connection, id, area));
    const file = files.get(id);
    if (file !== undefined) written.push({ asset, file });
    if (asset !== id) continue;
    if (file !== undefined && (await uploadsAs(path.join(area, file), id))) {
      for (const { value, replace } of fields) if (value === id) replace(`./${file}`);
    } else {
      note(`${id} stays an id, since its files cannot be laid out here as they were uploaded.`);
    }
  }
  return written;
}

async function uploadBehind({ library }: Client, asset: string, show: string): Promise<string | undefined> {
  const named = readLibraryName(asset);
  if (!named) return asset.startsWith("sha256:") ? asset : undefined;
  const version = named.version ?? (await library.get(named.name, show).catch(unlessNotFound))?.blessed;
  return version ? (await library.version(named.name, version, show).catch(unlessNotFound))?.asset : undefined;
}

async function writeDocument(area: string, kind: keyof typeof ADVICE, document: object, schema: object): Promise<void> {
  const comments = [`yaml-language-server: $schema=./${kind}.schema.json`, ...ADVICE[kind]].map(
    (line) => `# ${line}\n`,
  );
  await writeFile(path.join(area, `${kind}.yaml`), comments.join("") + toYaml(document));
  await writeFile(path.join(area, `${kind}.schema.json`), `${JSON.stringify(schema, null, 2)}\n`);
}

async function writeScene(connection: Connection, run: Run | undefined, folder: string): Promise<boolean> {
  if (!run || run.collectedAt) return false;
  await connection.call(async (client) =>
    writeOutput(folder, await client.manifest(run.id), (file) => client.file(run.id, file)),
  );
  return true;
}
