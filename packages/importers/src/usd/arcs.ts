import { InputError, quote, shellQuote } from "@crowdfarm/common";
import { type Arc, type PrimSpec, specsUnder } from "./file/layer.ts";
import type { OpenLayer } from "./file/open-layer.ts";

/** The fault of a file that OpenUSD must flatten before it can be read. */
export class NeedsFlattening extends InputError {}

/** What `usdcat --flatten` leaves for each instance, and the only arc that is followed here. */
export function isInternalReference({ kind, source, retimed }: Arc): boolean {
  return kind === "reference" && source === undefined && !retimed;
}

/** Refuses the first arc that would change the stage and is not followed here. */
export function checkArcs({ file, root }: OpenLayer): void {
  for (const { path, arcs } of specsUnder(root)) {
    const arc = arcs.find((one) => !isInternalReference(one) && !isIdle(one, root));
    if (!arc) continue;
    const flat = `${file.replace(/\.\w+$/, "")}.flat.usdc`;
    throw new NeedsFlattening(
      `${quote(file)}: ${path === "" ? "it" : quote(path)} has ${described(arc)}, and only OpenUSD composes a stage. ` +
        `Flatten it with \`usdcat --flatten ${shellQuote(file)} -o ${shellQuote(flat)}\`. ` +
        "The crowdfarm command does so itself when usdcat is on the PATH.",
    );
  }
}

/** Assets often inherit from a class that is empty or absent, for a shot to fill. */
function isIdle({ kind, path = "" }: Arc, root: PrimSpec): boolean {
  if (kind !== "inherit" && kind !== "specialize") return false;
  let spec: PrimSpec | undefined = root;
  for (const name of path.split("/").slice(1)) spec = spec?.children.get(name);
  if (!spec) return true;
  return spec.type === "" && spec.arcs.length + spec.metadata.size + spec.properties.size + spec.children.size === 0;
}

function described({ kind, source, path, retimed }: Arc): string {
  const target = quote(source ?? path ?? "its default prim");
  if (kind === "value clip" || kind === "relocate") return `${kind}s`;
  if (kind === "sublayer" || kind === "variant set") return `the ${kind} ${target}`;
  if (kind === "inherit" || kind === "specialize")
    return `${kind === "inherit" ? "an" : "a"} ${kind}s arc to ${target}`;
  return `a ${kind}${retimed ? " with a time offset" : ""} to ${target}`;
}
