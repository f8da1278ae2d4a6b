import "./changes.css";
import type { Difference } from "@crowdfarm/spec";

/** What differs between two specs or rigs, field by field. */
export function Changes({ changes }: { changes: Difference[] }) {
  if (changes.length === 0) return <p className="muted">No field differs.</p>;
  return (
    <table className="changes mono" aria-label="Changes">
      <tbody>
        {changes.map(({ field, from, to }) => (
          <tr key={field}>
            <td>{field}</td>
            <td>{from !== undefined && <del data-tone="bad">{spell(from)}</del>}</td>
            <td>{to !== undefined && <ins data-tone="good">{spell(to)}</ins>}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** JSON on one line, with spaces at which it can wrap. */
function spell(value: unknown): string {
  return JSON.stringify(value, null, 1)
    .replace(/(?<=,)\n */g, " ")
    .replace(/\n */g, "");
}
