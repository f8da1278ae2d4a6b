import { messageOf, withDeadline } from "@crowdfarm/common";
import { findRenderers } from "@crowdfarm/stages";
import type { Check, Finding } from "../doctor/check.ts";
import { databaseCheck, redisCheck, storageCheck } from "../doctor/farm.ts";
import { homeCheck, localDatabaseCheck } from "../doctor/home.ts";
import { serviceCheck, tokenCheck } from "../doctor/service.ts";
import { FAILED } from "../failure.ts";
import { secretHider } from "../secrets.ts";
import { checkSettings, renderersFile, wantsFarm, wantsRemote } from "../settings.ts";
import { print, printJson } from "../terminal/print.ts";
import { table } from "../terminal/words.ts";

const hideSecrets = secretHider(process.env);

/** SeaweedFS holds writes for 15 s after it starts. */
const PATIENCE_MS = 20_000;

const settingsCheck: Check = {
  name: "settings",
  fix: "Correct that variable, or unset it.",
  async run() {
    checkSettings();
    return {
      detail: wantsFarm() ? "The farm profile" : wantsRemote() ? "A client of CROWDFARM_URL" : "The local profile",
    };
  },
};

const renderersCheck: Check = {
  name: "renderers",
  fix: "Correct the file that CROWDFARM_RENDERERS names.",
  async run() {
    const warnings: string[] = [];
    const names = Object.keys(await findRenderers(renderersFile(), (warning) => warnings.push(warning)));
    return { detail: names.join(", "), warning: warnings.join(" ") || undefined };
  },
};

function selectChecks(): Check[] {
  return [
    settingsCheck,
    ...(wantsFarm() ? [databaseCheck, redisCheck, storageCheck] : []),
    ...(wantsRemote() ? [serviceCheck, tokenCheck] : []),
    // A client keeps nothing, and a farm's worker keeps only its cache there.
    ...(wantsFarm() || !wantsRemote() ? [homeCheck] : []),
    ...(wantsFarm() || wantsRemote() ? [] : [localDatabaseCheck]),
    ...(renderersFile() ? [renderersCheck] : []),
  ];
}

async function examine({ name, run, fix }: Check): Promise<Finding> {
  try {
    const { detail, warning } = await withDeadline(run(), PATIENCE_MS);
    return { name, status: warning ? "warning" : "ok", detail: hideSecrets(detail), fix: warning ?? null };
  } catch (error) {
    const detail = hideSecrets(messageOf(error));
    return { name, status: "failed", detail, fix: typeof fix === "string" ? fix : fix(detail) };
  }
}

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const checks = await Promise.all(selectChecks().map(examine));
  const ok = checks.every(({ status }) => status !== "failed");
  const rows = checks.flatMap(({ name, status, detail, fix }) => [
    [status === "failed" ? "FAILED" : status, name, detail],
    ...(fix ? [["", "", fix]] : []),
  ]);
  if (json) printJson({ ok, checks });
  else print(...table(rows));
  // A check that ran out of time still holds its connection.
  process.stdout.write("", () => process.exit(ok ? 0 : FAILED));
}
