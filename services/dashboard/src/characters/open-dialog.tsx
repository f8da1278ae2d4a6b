import type { Entry } from "@crowdfarm/spec/api";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useClient } from "../api/session.ts";
import { navigate, urls } from "../app/urls.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Loaded } from "../ui/states.tsx";
import { Choice } from "./controls.tsx";

export function OpenDialog({ onClose }: { onClose: () => void }) {
  const client = useClient();
  const [index, setIndex] = useState(0);
  const [picked, setPicked] = useState<number>();
  const entries = useQuery({ queryKey: ["library"], queryFn: () => client.library.list() });
  const entry = entries.data?.at(index);
  const versions = useQuery({
    queryKey: ["library", entry?.name, entry?.show],
    queryFn: () => (entry ? client.library.versions(entry.name, entry.show ?? undefined) : []),
  });
  const version = picked ?? entry?.latest;
  function open() {
    if (entry) navigate(urls.characters({ name: entry.name, version, show: entry.show }));
    onClose();
  }
  const fields = (list: Entry[]) => (
    <>
      <Field label="Library asset">
        <select
          value={index}
          onChange={(event) => {
            setIndex(event.target.selectedIndex);
            setPicked(undefined);
          }}
        >
          {list.map(({ name, show }, i) => (
            <option key={`${show}/${name}`} value={i}>
              {name} ({show ?? "studio"})
            </option>
          ))}
        </select>
      </Field>
      <Choice
        label="Version"
        value={version ?? 0}
        options={versions.data?.map((one) => one.version) ?? []}
        onChange={setPicked}
      />
    </>
  );
  return (
    <Dialog
      title="Open a recipe"
      onClose={onClose}
      onSubmit={open}
      actions={
        <Button type="submit" variant="primary" disabled={!entry}>
          Open it
        </Button>
      }
    >
      <Loaded query={entries}>{(list) => (list.length > 0 ? fields(list) : <p>The library is empty.</p>)}</Loaded>
    </Dialog>
  );
}
