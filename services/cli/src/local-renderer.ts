import { InputError } from "@crowdfarm/common";
import type { Run } from "@crowdfarm/spec/api";
import { wantsRemote } from "./settings.ts";

/** A farm may yet get a worker that has the renderer. This machine's only worker never will, so waiting is no use. */
export function checkLocalRenderer(liveRuns: Pick<Run, "waitingFor">[], waitCommand: string): void {
  const lacking = liveRuns.map(
    ({ waitingFor }) => /: no worker (?:with tag .* )?has (the renderer "[^"]+")$/.exec(waitingFor ?? "")?.[1],
  );
  const [renderer] = lacking;
  if (lacking.includes(undefined) || wantsRemote()) return;
  throw new InputError(
    `This machine does not have ${renderer}. Put its program on the PATH, or give it a profile in the file that ` +
      `CROWDFARM_RENDERERS names, and restart "crowdfarm serve" if it is running. ` +
      `Then "crowdfarm ${waitCommand} --out DIR" carries on. A spec with no "render" gives the scene alone.`,
  );
}
