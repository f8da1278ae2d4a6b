import { once } from "node:events";
import { connect, createServer } from "node:net";
import { freePort, LOOPBACK } from "../../../scripts/servers/daemon.ts";

/** A network path to a loopback port, which can fail. */
export async function startProxy(targetPort) {
  const sockets = new Set();
  let state = "open";
  let lost = 0;

  function relay(from, to) {
    sockets.add(from);
    from.on("data", (bytes) => {
      if (state === "open") to.write(bytes);
      else lost++;
    });
    from.on("error", () => {});
    from.on("close", () => {
      sockets.delete(from);
      to.end();
    });
  }

  const server = createServer({ noDelay: true }, (client) => {
    if (state === "cut") {
      lost++;
      return client.resetAndDestroy();
    }
    const target = connect({ port: targetPort, host: LOOPBACK, noDelay: true });
    relay(client, target);
    relay(target, client);
  });
  const port = await freePort();
  await once(server.listen(port, LOOPBACK), "listening");

  function become(next) {
    // A stream that has lost bytes cannot go on.
    if (next !== "silent") for (const socket of sockets) socket.destroy();
    state = next;
    lost = 0;
  }
  return {
    url: `http://${LOOPBACK}:${port}`,
    /** Breaks every connection, and resets new ones. */
    cut: () => become("cut"),
    /** Swallows all that is sent. */
    silence: () => become("silent"),
    mend: () => become("open"),
    /** Whether anyone has tried to use it since it failed. */
    wasMissed: () => lost > 0,
    close() {
      become("cut");
      server.close();
    },
  };
}
