import { readFile, realpath } from "node:fs/promises";
import path from "node:path";
import { decodeText, InputError, messageOf, quote, suggest, type Warn } from "@crowdfarm/common";
import { parseSpecText, parseWithFaults, rendererNameSchema, SpecError } from "@crowdfarm/spec";
import { z } from "zod";
import { findProgram } from "../programs.ts";
import { BUILT_IN_RENDERERS, PLACEHOLDERS, placeholdersIn, type Renderer } from "./command.ts";

/** A job's `settings`. */
export interface WorkerSettings {
  renderers: Record<string, Renderer>;
  /** Where the files that a rendered scene refers to may be. Anywhere, when absent. */
  referenceRoots?: string[];
}

const text = z
  .union([z.string(), z.int()], { error: "must be text. Put it in quotes" })
  .transform(String)
  .refine((value) => !value.includes("\0"), "must not hold a NUL");

const commandSchema = z
  .array(text, { error: "must be a list of a program and its arguments, since no shell reads it" })
  .superRefine((command, context) => {
    const fault = (message: string) => context.addIssue({ code: "custom", message });
    const used = placeholdersIn(command);
    for (const name of used.filter((name) => !PLACEHOLDERS.some((known) => known === name))) {
      fault(`there is no placeholder {${name}}. ${suggest(name, PLACEHOLDERS)}`);
    }
    for (const name of ["scene", "output"]) if (!used.includes(name)) fault(`must use {${name}}`);
    if (!used.includes("frame") && !used.includes("frames")) fault("must use {frame} or {frames}");
  });

const fileSchema = z.strictObject({
  renderers: z.record(
    rendererNameSchema,
    z.strictObject({
      command: commandSchema,
      display: z.boolean().optional(),
      env: z.record(z.string().regex(/^\w+$/, "must be the name of a variable"), text).optional(),
    }),
  ),
});

async function readProfiles(file: string): Promise<Record<string, Renderer>> {
  try {
    const { data, faults } = parseWithFaults(fileSchema, parseSpecText(decodeText(await readFile(file)), fileSchema));
    if (!data) throw new SpecError(faults);
    return data.renderers;
  } catch (error) {
    const causes = messageOf(error).replace(/^the spec is/gm, "it is");
    throw new InputError(`The renderer profiles in ${quote(file)} cannot be used:\n${causes}`);
  }
}

/** The renderers that this machine can run, each with the command that it will run: the file's, over the built-in ones. */
export async function findRenderers(file: string | undefined, warn: Warn, env = process.env) {
  const own = file === undefined ? {} : await readProfiles(file);
  const found: WorkerSettings["renderers"] = {};
  for (const [name, profile] of Object.entries<Renderer>({ ...BUILT_IN_RENDERERS, ...own })) {
    const [program, ...args] = profile.command;
    const { PATH, DISPLAY } = { ...env, ...profile.env };
    const located = await findProgram(program, PATH, path.dirname(file ?? "."));
    if (!located) {
      if (Object.hasOwn(own, name))
        warn(`The renderer ${quote(name)} is not offered: there is no program ${quote(program)}.`);
      continue;
    }
    const needsServer = profile.display && process.platform === "linux" && !DISPLAY;
    const xvfb = needsServer ? await findProgram("xvfb-run", PATH) : undefined;
    if (needsServer && !xvfb) {
      warn(`The renderer ${quote(name)} is not offered: it needs a DISPLAY, or xvfb-run on the PATH.`);
      continue;
    }
    found[name] = {
      command: [...(xvfb ? [xvfb, "-a"] : []), located].map((word) => word.replace(/[{}]/g, "$&$&")).concat(args),
      // usdrecord runs on the first Python of the PATH, which must be the one that was installed beside it.
      env: { ...profile.env, PATH: [path.dirname(await realpath(located)), PATH].join(path.delimiter) },
    };
  }
  return found;
}
