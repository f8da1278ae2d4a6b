import { useCallback, useState } from "react";

const values = new Map<string, unknown>();

/** State that outlasts its component. Each edit opens a new run's page, where the work must go on as it was. */
export function useKept<Value>(key: string[], initial: Value): [Value, (value: Value) => void] {
  const name = JSON.stringify(key);
  const [value, setValue] = useState(() => (values.has(name) ? (values.get(name) as Value) : initial));
  const keep = useCallback(
    (next: Value) => {
      values.set(name, next);
      setValue(next);
    },
    [name],
  );
  return [value, keep];
}
