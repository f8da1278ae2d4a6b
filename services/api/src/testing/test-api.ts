import path from "node:path";
import { pathToFileURL } from "node:url";
import { openDatabase } from "@crowdfarm/database";
import { Farm, openQueue } from "@crowdfarm/farm";
import * as recipes from "@crowdfarm/stages/portrait";
import { probeAsset } from "@crowdfarm/stages/probe";
import { openStore } from "@crowdfarm/storage";
import pino from "pino";
import { expect } from "vitest";
import { scratchFolder } from "../../../../tests/support/cli.ts";
import { buildApp } from "../app.ts";

/** The API on a real database and blob store, with no worker: runs stay queued until a test moves them. */
export async function openTestApi() {
  const folder = scratchFolder();
  const logged = [];
  const log = pino({ level: "trace" }, { write: (line) => logged.push(line) });
  const db = await openDatabase({ directory: path.join(folder, "database") });
  const storageUrl = pathToFileURL(path.join(folder, "blobs")).href;
  const store = await openStore(storageUrl);
  const queue = await openQueue({ log });
  const studio = {
    db,
    store,
    recipes,
    prober: { probe: probeAsset },
    farm: new Farm({ db, queue, log, timing: { leaseMs: 3_600_000 } }),
  };
  const appWith = (access, options = {}) => buildApp({ studio, access, log, version: "0.0.0", ...options });
  const app = await appWith({ kind: "loopback" });
  const send = (route, payload, headers) => app.inject({ method: "POST", url: `/v1${route}`, payload, headers });
  return {
    app,
    appWith,
    studio,
    blobs: path.join(folder, "blobs"),

    logged,
    get: async (url) => (await app.inject(url)).json(),
    post: (payload, { query = "", headers = {} } = {}) =>
      app.inject({ method: "POST", url: `/v1/shots${query}`, payload, headers }),
    /** A POST to any route under /v1. */
    send,
    /** The answer to a `send` that must succeed. */
    async accepted(route, payload, headers) {
      const response = await send(route, payload, headers);
      expect(response.statusCode, response.body).toBeLessThan(300);
      return response.json();
    },
    /** Takes `[name, content]` pairs. */
    async upload(files, query = "") {
      const payload = new FormData();
      for (const [name, content] of files) payload.append("file", new Blob([content]), name);
      const encoded = new Response(payload);
      const headers = { "content-type": encoded.headers.get("content-type") };
      const body = Buffer.from(await encoded.arrayBuffer());
      return app.inject({ method: "POST", url: `/v1/assets${query}`, headers, payload: body });
    },
    /** So that the next test's worker finds only that test's jobs. */
    async cancelAll() {
      for (const { id, show } of await db.run.findMany({ where: { finishedAt: null } })) {
        await studio.farm.transaction(show, (tx) => tx.cancel(id));
      }
    },
    rowCounts: () => Promise.all([db.shot, db.revision, db.run, db.job, db.asset].map((table) => table.count())),
    async close() {
      await app.close();
      await queue.close();
      await db.$disconnect();
    },
  };
}
