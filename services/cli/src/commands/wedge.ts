import { InputError } from "@crowdfarm/common";
import { isPath, rigUseSchema } from "@crowdfarm/spec";
import { type BatchFlags, makeBatch } from "../batches/make-batch.ts";
import { readParam, splitValues } from "../param-text.ts";
import { Uploader, uploadIfNew } from "../uploader.ts";

type Flags = BatchFlags & { show: string; shot: string; param: Record<string, string>; rigVersion?: number };

export function wedge({ show, shot, param, rigVersion: version, ...flags }: Flags): Promise<void> {
  return makeBatch(flags, async (connection) => {
    const { spec } = await connection.call(async (client) =>
      client.revision(show, shot, (await client.shot(show, shot)).revision),
    );
    const use = rigUseSchema.safeParse(spec.rig).data;
    const declared = use
      ? await new Uploader(connection).paramsOf({ ...use, version: version ?? use.version }, show)
      : {};
    const params: Record<string, unknown[]> = {};
    for (const [name, text] of Object.entries(param)) {
      const texts = splitValues(text);
      if (texts.length === 0) throw new InputError(`--param ${name} has no values. Write them as ${name}=A,B.`);
      const values: unknown[] = [];
      for (const value of texts) {
        const isFile = declared[name]?.type === "asset" && isPath(value);
        values.push(isFile ? (await uploadIfNew(connection, value, show)).id : readParam(value, declared, name));
      }
      params[name] = values;
    }
    return { send: (client, options) => client.wedge(show, shot, { params, version }, options) };
  });
}
