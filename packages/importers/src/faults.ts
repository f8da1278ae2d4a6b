import { InputError, messageOf, quote } from "@crowdfarm/common";

export function fileFault(file: string, cause: string): InputError {
  return new InputError(`${quote(file)}: ${cause}`);
}

export function lineFault(file: string, line: number, cause: string): InputError {
  return new InputError(`${quote(file)}, line ${line}: ${cause}`);
}

/** Runs a parser over bytes that are already in memory, so that whatever it throws is the fault of the file. */
export async function blamingFile<T>(file: string, parse: () => T | Promise<T>): Promise<T> {
  try {
    return await parse();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw fileFault(file, `it is damaged and cannot be read (${messageOf(error)}). Export it again.`);
  }
}
