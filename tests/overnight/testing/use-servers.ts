import { afterAll, beforeAll, onTestFailed, onTestFinished } from "vitest";
import { PROC } from "../../support/processes.ts";
import { startServers } from "./servers.ts";
import { openFarm } from "./test-farm.ts";

export const NEEDS = ["postgres", "redis", "s3", PROC];

/** Starts servers for a suite. Each farm lasts for one test, and a test that fails leaves its logs behind. */
export function useServers() {
  let servers;
  beforeAll(async () => {
    servers = await startServers();
  });
  afterAll(() => servers?.stop());

  return {
    servers: () => servers,
    async newFarm(options) {
      onTestFailed(({ task }) => {
        servers.keepsLogs = true;
        console.error(`The logs of "${task.name}" are in ${servers.directory}, under ${folder}.`);
      });
      const folder = `farm${servers.farms + 1}`;
      const farm = await openFarm(servers, options);
      onTestFinished(() => farm.close());
      return farm;
    },
  };
}
