import { constants } from "node:fs";
import { copyFile, lstat, mkdir, readdir } from "node:fs/promises";
import path from "node:path";
import { InputError, messageOf } from "@crowdfarm/common";
import { exampleFolder } from "../installation.ts";
import { unlessMissing } from "../system-error.ts";
import { print, printJson } from "../terminal/print.ts";
import { forShell } from "../terminal/words.ts";

export async function init(folder: string, { json }: { json?: boolean }): Promise<void> {
  const entries = await readdir(exampleFolder, { withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => path.join(folder, entry.name));
  for (const file of files) {
    if (await unlessMissing(lstat(file))) {
      throw new InputError(`${file} is already there, so nothing was written. Choose another folder.`);
    }
  }
  try {
    await mkdir(folder, { recursive: true });
    for (const file of files)
      await copyFile(path.join(exampleFolder, path.basename(file)), file, constants.COPYFILE_EXCL);
  } catch (error) {
    throw new InputError(`Cannot write to ${folder}: ${messageOf(error)}. Choose another folder.`);
  }
  const spec = path.join(folder, "shot.yaml");
  if (json) printJson({ spec, files });
  else
    print(
      `Wrote ${files.join(", ")}`,
      `Next: crowdfarm run ${forShell(spec)} --out ${forShell(path.join(folder, "out"))}`,
    );
}
