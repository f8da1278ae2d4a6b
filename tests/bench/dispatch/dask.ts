import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/** A scheduler and two workers of one thread, on loopback. */
export function startDask() {
  const python = process.env.CROWDFARM_BENCH_DASK ?? "python3";
  if (spawnSync(python, ["-c", "import distributed"]).status !== 0) {
    throw new Error(
      'Dask is missing. Run "micromamba create -p DIR -c conda-forge distributed", and set CROWDFARM_BENCH_DASK=DIR/bin/python.',
    );
  }
  const child = spawn(python, [fileURLToPath(new URL("peer.py", import.meta.url))], { stdio: ["pipe", "pipe", 2] });
  const closed = once(child, "close");
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    pid: child.pid,
    async run(shots) {
      const graph = shots.map((jobs) => jobs.map(({ name, inputs }) => [name, Object.values(inputs)]));
      child.stdin.write(`${JSON.stringify(graph)}\n`);
      const { value, done } = await answers.next();
      if (done) throw new Error("Dask ended early.");
      return JSON.parse(value);
    },
    async stop() {
      child.stdin.end();
      await closed;
    },
  };
}
