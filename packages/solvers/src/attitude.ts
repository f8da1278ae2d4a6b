import type { CrowdFrame } from "@crowdfarm/crowd";

/** In radians: heading as in `setHeading`, then pitch with the nose up, then bank with the left (+X) side down. */
export function setAttitude(frame: CrowdFrame, agent: number, heading: number, pitch: number, bank: number): void {
  // The product of turns about Y by the heading, about X by minus the pitch, and about Z by minus the bank.
  const sy = Math.sin(heading / 2);
  const cy = Math.cos(heading / 2);
  const sx = -Math.sin(pitch / 2);
  const cx = Math.cos(pitch / 2);
  const sz = -Math.sin(bank / 2);
  const cz = Math.cos(bank / 2);
  frame.orientations[4 * agent] = cy * sx * cz + sy * cx * sz;
  frame.orientations[4 * agent + 1] = sy * cx * cz - cy * sx * sz;
  frame.orientations[4 * agent + 2] = cy * cx * sz - sy * sx * cz;
  frame.orientations[4 * agent + 3] = cy * cx * cz + sy * sx * sz;
}
