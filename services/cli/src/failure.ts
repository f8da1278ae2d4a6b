import { ApiError } from "@crowdfarm/client";
import { counted, InputError, messageOf } from "@crowdfarm/common";
import type { Fault } from "@crowdfarm/spec";
import { faultText } from "@crowdfarm/spec";
import { CommanderError } from "commander";
import { Interrupted } from "./signals.ts";
import { note, printJson } from "./terminal/print.ts";

export const FAILED = 1;
const BAD_INPUT = 2;

/** The faults of a spec file, whether the service or this command found them. */
export class SpecFileError extends InputError {
  readonly faults: Fault[];

  constructor(file: string, faults: Fault[]) {
    const lines = faults.map((fault) => `  ${faultText(fault)}`);
    super([`${file} has ${counted(faults.length, "fault")}, and nothing was submitted:`, ...lines].join("\n"));
    this.faults = faults;
  }
}

/** The faults for which the service refused a request. Throws any other error again. */
export function faultsIn(error: unknown): Fault[] {
  if (error instanceof ApiError && error.problem.errors.length > 0) return error.problem.errors;
  throw error;
}

/** For `catch`: undefined for what the service does not have. */
export function unlessNotFound(error: unknown): undefined {
  if (!(error instanceof ApiError && error.problem.status === 404)) throw error;
}

function explain(error: unknown): { isInput: boolean; detail: string; errors?: Fault[] } {
  if (error instanceof SpecFileError) return { isInput: true, detail: error.message, errors: error.faults };
  if (error instanceof ApiError) {
    const { status, detail, errors } = error.problem;
    const wayOut = status === 401 ? " Set CROWDFARM_TOKEN to a token of this service." : "";
    return { isInput: status < 500, detail: detail + wayOut, errors };
  }
  if (error instanceof CommanderError) {
    const detail = error.code === "commander.help" ? "Name a command." : error.message.replace(/^error: /, "");
    return { isInput: true, detail };
  }
  return { isInput: error instanceof InputError, detail: messageOf(error) };
}

/** Says why a command ends without its result, and sets the exit status. */
export function reportFailure(error: unknown, json: boolean): void {
  const { isInput, detail, errors = [] } = explain(error);
  note(`crowdfarm: ${detail}`);
  if (json) printJson({ type: "about:blank", title: isInput ? "Bad input" : "Failure", detail, errors });
  // What was interrupted may still be waiting for an answer.
  if (error instanceof Interrupted) process.exit(error.exitStatus);
  process.exitCode = isInput ? BAD_INPUT : FAILED;
}
