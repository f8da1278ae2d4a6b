import "./facts.css";
import type { ReactNode } from "react";

/** Named values in a line. One that is null, undefined or false is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          (value ?? false) !== false && (
            <div key={name}>
              <dt>{name}</dt>
              <dd className="clip">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
