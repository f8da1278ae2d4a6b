import { InputError } from "@crowdfarm/common";

/** A run's priority: the higher goes first. */
export const PRIORITY = { lowest: 0, normal: 50, highest: 100 };

export function checkPriority(priority: number): void {
  if (Number.isInteger(priority) && priority >= PRIORITY.lowest && priority <= PRIORITY.highest) return;
  throw new InputError(`Priority must be a whole number from ${PRIORITY.lowest} to ${PRIORITY.highest}.`);
}
