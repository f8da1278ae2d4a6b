import { existsSync } from "node:fs";
import path from "node:path";
import { describe, it } from "vitest";
import { root } from "../../scripts/root.mjs";
import { findServer, onPath } from "../../scripts/servers/programs.ts";

export { onPath, root };

/** Third-party characters, set pieces and shots, which are not in the repository. */
const sharedFiles = path.resolve(root, process.env.CROWDFARM_TEST_FILES ?? "../shared");

export function shared(file) {
  return path.join(sharedFiles, file);
}

const NEEDS = {
  files: { met: () => existsSync(shared("assets")), what: "the test files (set CROWDFARM_TEST_FILES)" },
  openusd: { met: () => onPath("usdchecker"), what: "OpenUSD on the PATH" },
  chromium: { met: () => onPath("chromium"), what: "Chromium" },
  xvfb: { met: () => onPath("xvfb-run"), what: "xvfb-run" },
  assimp: { met: () => onPath("assimp"), what: "assimp" },
  ffmpeg: { met: () => onPath("ffmpeg"), what: "ffmpeg" },
  postgres: { met: () => findServer("postgres"), what: "PostgreSQL" },
  redis: { met: () => findServer("redis"), what: "Redis" },
  promtool: { met: () => onPath("promtool"), what: "promtool, from Prometheus" },
  compose: { met: () => onPath("docker-compose"), what: "docker-compose" },
  systemd: { met: () => onPath("systemd-analyze"), what: "systemd-analyze" },
  s3: { met: () => findServer("s3"), what: "SeaweedFS" },
};

/** A suite that needs more than Node. Without it the suite says so and is skipped, or fails under CROWDFARM_TEST_NO_SKIP. */
export function describeWith(needs, name, suite) {
  const missing = needs.map((need) => NEEDS[need] ?? need).flatMap(({ met, what }) => (met() ? [] : [what]));
  if (missing.length === 0) return describe(name, suite);
  const reason = `"${name}" needs ${missing.join(", ")}`;
  if (process.env.CROWDFARM_TEST_NO_SKIP) {
    return it(name, () => {
      throw new Error(`${reason}, and skipping is forbidden`);
    });
  }
  process.stderr.write(`Skipped: ${reason}\n`);
  return it.skip(reason, () => {});
}
