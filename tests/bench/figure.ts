/**
 * A row of the table. `ours` and `beside` are in `unit`, and `beside` is the `peer`'s. A higher ratio is always better:
 * it is `beside / ours`, or the other way up for a rate. `holds` is whatever else the target asks for.
 */
export function figure({ name, ours, beside, unit, peer, target, isRate = false, holds = true, details }) {
  const ratio = isRate ? ours / beside : beside / ours;
  return { name, ratio, target, met: holds && ratio >= target, ours, beside, unit, peer, details };
}

/** The least CPU time of a few runs, in milliseconds. */
export function leastCpuMs(work, runs = 5) {
  const times = Array.from({ length: runs }, () => {
    const start = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return Math.min(...times);
}
