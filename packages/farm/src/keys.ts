import { canonicalJson, InputError, quote, sha256 } from "@crowdfarm/common";
import type { GraphJob } from "./graph.ts";
import { isStorable } from "./text.ts";

export interface KeyedJob extends GraphJob {
  /** The key: equal keys are one job. */
  id: string;
  /** Each input's key, by role. */
  inputIds: Record<string, string>;
}

/** Gives each job its key. Changing what is hashed here makes every farm run all its work again. */
export function keyGraph(show: string, graph: readonly GraphJob[]): KeyedJob[] {
  const ids = new Map<string, string>();
  return graph.map((job) => {
    for (const text of [job.name, ...Object.keys(job.inputs)]) checkName(text);
    if (ids.has(job.name)) throw new Error(`The graph has two jobs named ${quote(job.name)}.`);
    const inputIds = Object.fromEntries(
      Object.entries(job.inputs).map(([role, name]) => {
        const id = ids.get(name);
        if (!id) throw new Error(`Job ${quote(job.name)} needs ${quote(name)}, which does not come before it.`);
        return [role, id];
      }),
    );
    const salt = job.salt === undefined ? [] : [job.salt];
    const id = sha256(canonicalJson([show, job.stage, job.version, job.params, inputIds, ...salt]));
    ids.set(job.name, id);
    return { ...job, id, inputIds };
  });
}

export function checkName(name: string): void {
  if (!isStorable(name)) throw new InputError(`The name ${quote(name)} holds a NUL or a broken character. Remove it.`);
}
