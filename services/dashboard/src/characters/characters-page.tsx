import "./characters.css";
import { type PaletteName, type Recipe, settleRecipe } from "@crowdfarm/character/recipe";
import type { Client } from "@crowdfarm/client";
import { useQuery } from "@tanstack/react-query";
import { Dices, Download, FileText, FolderOpen, Upload } from "lucide-react";
import { useState } from "react";
import { blobOf, saveFile } from "../api/files.ts";
import { useClient, useSession } from "../api/session.ts";
import { useAction } from "../api/use-action.ts";
import { useUrlState } from "../app/urls.ts";
import { Button } from "../ui/button.tsx";
import { versionName } from "../ui/format.ts";
import { Loaded } from "../ui/states.tsx";
import { BodyControls } from "./body-controls.tsx";
import { ColorControls } from "./color-controls.tsx";
import { OpenDialog } from "./open-dialog.tsx";
import { Portrait } from "./portrait.tsx";
import { PublishDialog } from "./publish-dialog.tsx";
import { recipeFile, type Source } from "./source.ts";
import { WardrobeControls } from "./wardrobe-controls.tsx";

async function recipeOf(client: Client, source: Source): Promise<Recipe> {
  const { asset } = await client.library.version(source.name, source.version, source.show);
  const summary = (await client.findAsset(asset))?.summary;
  if (summary?.kind !== "recipe") throw new Error(`${versionName(source)} is not a recipe.`);
  return settleRecipe(summary.recipe);
}

export function CharactersPage() {
  const client = useClient();
  const [{ name, version, show }] = useUrlState();
  const source = name === undefined ? undefined : { name, version: Number(version), show };
  const query = useQuery({
    queryKey: ["recipe", source],
    queryFn: () => (source ? recipeOf(client, source) : settleRecipe()),
    staleTime: Number.POSITIVE_INFINITY,
  });
  return (
    <>
      <title>Characters · crowdfarm</title>
      <Loaded query={query}>
        {(recipe) => <Editor key={JSON.stringify(source)} source={source} opened={recipe} />}
      </Loaded>
    </>
  );
}

/** The recipe lives in the page until it is published, so any token may try things out. */
function Editor({ source, opened }: { source?: Source; opened: Recipe }) {
  const { client, maySubmit } = useSession();
  const [recipe, setRecipe] = useState(opened);
  const [dialog, setDialog] = useState<"open" | "publish">();
  const [palette, setPalette] = useState<PaletteName>("everyday");
  const name = source?.name ?? "character";
  const change = (changes: Partial<Recipe>) => setRecipe((current) => ({ ...current, ...changes }));
  const roll = useAction(
    () => client.recipes.random({ seed: Math.floor(Math.random() * 2 ** 31), palette }),
    (drawn) => setRecipe(settleRecipe(drawn)),
  );
  const saveGltf = useAction(async () =>
    saveFile(`${name}.glb`, blobOf([await client.recipes.gltf({ name, recipe })])),
  );
  const saveRecipe = () => {
    const { main, bytes } = recipeFile(name, recipe);
    void saveFile(main, blobOf([bytes]));
  };
  const close = () => setDialog(undefined);
  return (
    <>
      <div className="toolbar">
        <h1 className="clip">{source ? versionName(source) : "New character"}</h1>
        {source && recipe !== opened && <span className="tag">changed</span>}
        <span className="grow" />
        <Button icon={Dices} busy={roll.isPending} onClick={() => roll.mutate()}>
          Random
        </Button>
        <Button icon={FolderOpen} onClick={() => setDialog("open")}>
          Open
        </Button>
        <Button icon={FileText} onClick={saveRecipe}>
          Recipe
        </Button>
        <Button icon={Download} busy={saveGltf.isPending} onClick={() => saveGltf.mutate()}>
          glTF
        </Button>
        {maySubmit && (
          <Button variant="primary" icon={Upload} onClick={() => setDialog("publish")}>
            Publish
          </Button>
        )}
      </div>
      <div className="split">
        <Portrait recipe={recipe} />
        <div className="recipe-controls">
          <BodyControls recipe={recipe} change={change} />
          <div className="stack">
            <WardrobeControls recipe={recipe} change={change} />
            <ColorControls recipe={recipe} change={change} palette={palette} setPalette={setPalette} />
          </div>
        </div>
      </div>
      {dialog === "open" && <OpenDialog onClose={close} />}
      {dialog === "publish" && <PublishDialog recipe={recipe} source={source} onClose={close} />}
    </>
  );
}
