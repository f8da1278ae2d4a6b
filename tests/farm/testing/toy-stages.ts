// A stage-process entry. Each toy logs its process id first.
import { existsSync, writeFileSync } from "node:fs";
import { InputError } from "@crowdfarm/common";
import { serveJobs } from "@crowdfarm/worker/stage-process";

/** Holds the thread, with no turn of the event loop, until the test creates the file. */
function spinUntil(gate) {
  const cell = new Int32Array(new SharedArrayBuffer(4));
  while (!existsSync(gate)) Atomics.wait(cell, 0, 0, 5);
}

const hoard = [];

const TOYS = {
  join() {},
  spin: ({ params }) => spinUntil(params.gate),
  refuse() {
    throw new InputError('"knight" has no clip "Cheers".');
  },
  break() {
    throw new RangeError("out of bounds");
  },
  crashOnce({ params }) {
    if (existsSync(params.gate)) return;
    writeFileSync(params.gate, "");
    console.error("last words");
    process.kill(process.pid, "SIGKILL");
  },
  grow({ params }) {
    hoard.push(Buffer.alloc(params.megabytes * 2 ** 20, 1));
    const start = process.cpuUsage();
    while (process.cpuUsage(start).user < 100_000);
    if (params.gate) spinUntil(params.gate);
  },
  borrow({ params }) {
    const pages = params.megabytes * 16;
    new Uint8Array(new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true }).buffer).fill(1);
  },
  chatter({ log }) {
    for (let n = 0; n < 12_000; n++) log(`line ${n} ${"x".repeat(100)}`);
  },
  async blame({ write }) {
    await write(Buffer.from("x")).catch(() => {
      throw new InputError("Your file is broken.");
    });
  },
};

/** Every toy's output is its text followed by its inputs' in brackets, which spells out the graph. */
serveJobs(async (stage, context) => {
  context.log(String(process.pid));
  await TOYS[stage](context);
  const inputs = await Promise.all(Object.values(context.inputs).map(({ text }) => context.read(text.sha256)));
  const text = `${context.params.text}(${inputs.map((bytes) => Buffer.from(bytes)).join(" ")})`;
  return { text: await context.write(Buffer.from(text)) };
});
