/**
 * A fault of the user's input. Running again cannot help, and the message is shown as it is, so it names the thing,
 * the cause and the way out. Any other error is a fault of the machine or of crowdfarm.
 */
export class InputError extends Error {
  override name = "InputError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Tells the user of something that does not stop the work. */
export type Warn = (message: string) => void;
