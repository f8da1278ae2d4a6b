import "./changes.css";
import type { Difference } from "@crowdfarm/spec";

/** What differs between two specs or rigs, field by field. */
export function Changes({ changes }: { changes: Difference[] }) {
  if (changes.length === 0) return <p className="muted">No field differs.</p>;
  return (
    <ul className="changes mono" aria-label="Changes">
      {changes.map(({ field, from, to }) => (
        <li key={field}>
          <span>{field}</span>
          <span>
            {from !== undefined && <del data-tone="bad">{spell(from)}</del>}
            {from !== undefined && to !== undefined && <span className="muted"> → </span>}
            {to !== undefined && <ins data-tone="good">{spell(to)}</ins>}
          </span>
        </li>
      ))}
    </ul>
  );
}

/** JSON on one line, with spaces at which it can wrap. */
function spell(value: unknown): string {
  return JSON.stringify(value, null, 1)
    .replace(/(?<=,)\n */g, " ")
    .replace(/\n */g, "");
}
