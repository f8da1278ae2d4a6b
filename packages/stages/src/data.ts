import type { BlobRef, JobContext, Outputs } from "@crowdfarm/farm/graph";
import { Packr } from "msgpackr";

// How stages hand data to one another. An output is either data, or a file of the run under `FILE`.

/**
 * Of the encoding; what a stage puts in it is covered by the stage's own version. Raise `PREPARE_VERSION` with it, which
 * gives every job a new key.
 */
const FORMAT = 1;
const FILE = "file:";

const packr = new Packr({ useRecords: false, moreTypes: true });

/** Plain data and typed arrays. A Map would come back as an object. */
export function writeData(context: JobContext, value: unknown): Promise<BlobRef> {
  // The packer writes into a buffer that it goes on to use again.
  return context.write(new Uint8Array(packr.pack([FORMAT, value])));
}

/** As `writeData`, for large values in turn. Told about how many bytes each takes, it encodes them all in one buffer. */
export function largeDataWriter(context: JobContext): (value: unknown, bytes: number) => Promise<BlobRef> {
  let buffer = Buffer.alloc(0);
  return (value, bytes) => {
    if (bytes > buffer.length) buffer = Buffer.allocUnsafeSlow(bytes);
    packr.useBuffer(buffer);
    const packed = packr.pack([FORMAT, value]);
    packr.useBuffer(Buffer.allocUnsafeSlow(8192));
    return context.write(packed);
  };
}

/** Some jobs' outputs by role, in a job or outside one. */
export type Source = Pick<JobContext, "inputs" | "read">;

/** One output of the input that has a role. */
export async function readData<T>(context: Source, role: string, name: string): Promise<T> {
  const blob = context.inputs[role]?.[name];
  if (!blob) throw new Error(`the input ${role} has no output ${name}`);
  const [format, value] = packr.unpack(await context.read(blob.sha256));
  if (format !== FORMAT) throw new Error(`the output ${name} of ${role} has format ${format}, not ${FORMAT}`);
  return value;
}

export async function writeFiles(context: JobContext, files: ReadonlyMap<string, Uint8Array>): Promise<Outputs> {
  const outputs: Outputs = {};
  for (const [path, bytes] of files) outputs[FILE + path] = await context.write(bytes);
  return outputs;
}

/** The files among a job's outputs, by path. */
export function filesIn(outputs: Outputs): [path: string, blob: BlobRef][] {
  return Object.entries(outputs).flatMap(([name, blob]) =>
    name.startsWith(FILE) ? [[name.slice(FILE.length), blob]] : [],
  );
}
