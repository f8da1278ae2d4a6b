import type { Manifest } from "@crowdfarm/spec";
import { Fragment } from "react";
import { Facts } from "../ui/facts.tsx";
import { figure, percent } from "../ui/format.ts";

const STEPS = [
  ["simulated", "Simulated"],
  ["inCamera", "In camera"],
  ["delivered", "Delivered"],
  ["prototypes", "Prototypes"],
] as const;

const pixels = (error: number) => `${error.toFixed(2)} px`;

/** How much of the crowd the optimiser spared the renderer. */
export function Funnel({ manifest: { stats, layers, frames, resolution } }: { manifest: Manifest }) {
  const shareOf = (count: number) => count / Math.max(1, stats.simulated);
  return (
    <>
      <section className="card stack" aria-label="Funnel">
        <h3>Agents</h3>
        <dl className="funnel">
          {STEPS.map(([step, label], index) => (
            <Fragment key={step}>
              <dt>{label}</dt>
              <dd className="number">
                <strong>{figure(stats[step])}</strong>
              </dd>
              <dd
                className="bar"
                style={{ width: `${100 * Math.min(1, shareOf(stats[step]))}%`, opacity: 0.4 + 0.2 * index }}
              />
              <dd className="number muted">{percent(shareOf(stats[step]))}</dd>
            </Fragment>
          ))}
        </dl>
        <Facts
          facts={{
            "Pose error at most": pixels(stats.maxPoseErrorPx),
            Frames: figure(frames.length),
            Resolution: resolution.join(" × "),
          }}
        />
        {stats.delivered > stats.inCamera && (
          <p className="muted">Some agents out of view are delivered too, for their shadows and reflections.</p>
        )}
      </section>
      <table aria-label="Layers">
        <thead>
          <tr>
            <th>Layer</th>
            {STEPS.map(([step, label]) => (
              <th key={step} className="number">
                {label}
              </th>
            ))}
            <th className="number" title="Delivered agents at each level of detail, finest first">
              By LOD
            </th>
          </tr>
        </thead>
        <tbody>
          {layers.map(({ name, stats: own, lods }) => (
            <tr key={name}>
              <td>{name}</td>
              {STEPS.map(([step]) => (
                <td key={step} className="number">
                  {figure(own[step])}
                </td>
              ))}
              <td className="number muted">{lods.map(figure).join("/")}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
