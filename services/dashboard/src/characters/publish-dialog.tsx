import type { Recipe } from "@crowdfarm/character/recipe";
import { useState } from "react";
import { queries } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { useAction } from "../api/use-action.ts";
import { navigate, urls } from "../app/urls.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { versionName } from "../ui/format.ts";
import { toast } from "../ui/toasts.tsx";
import { Choice } from "./controls.tsx";
import { recipeFile, type Source } from "./source.ts";

export function PublishDialog({ recipe, source, onClose }: { recipe: Recipe; source?: Source; onClose: () => void }) {
  const { client, shows } = useSession();
  const [name, setName] = useState(source?.name ?? "");
  const [show, setShow] = useState(source?.show ?? shows?.at(0) ?? "");
  const [description, setDescription] = useState("");
  const publish = useAction(
    async () => {
      const { main, bytes } = recipeFile(name, recipe);
      const owner = show || undefined;
      const { id } = await client.uploadAsset({ main, files: new Map([[main, bytes]]) }, owner);
      return client.library.publish({ name, show: owner, asset: id, description: description || undefined });
    },
    (made) => {
      toast(`Published lib:${versionName(made)}.`);
      void queries.invalidateQueries({ queryKey: ["library"] });
      onClose();
      navigate(urls.characters({ name: made.name, version: made.version, show: made.show }));
    },
  );
  return (
    <Dialog
      title="Publish to the library"
      onClose={onClose}
      onSubmit={() => publish.mutate()}
      actions={
        <Button type="submit" variant="primary" busy={publish.isPending}>
          Publish it
        </Button>
      }
    >
      <Field label="Name">
        <input required value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
      {shows ? (
        <Choice label="Show" value={show} options={shows} onChange={setShow} />
      ) : (
        <Field label="Show">
          <input value={show} placeholder="The whole studio" onChange={(event) => setShow(event.target.value)} />
        </Field>
      )}
      <Field label="Description">
        <input value={description} onChange={(event) => setDescription(event.target.value)} />
      </Field>
      <p className="muted">It becomes the name's next version, which can never be changed.</p>
    </Dialog>
  );
}
