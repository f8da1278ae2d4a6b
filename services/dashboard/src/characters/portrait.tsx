import { EXPRESSIONS, type Recipe } from "@crowdfarm/character/recipe";
import { builtinSummaries, HUMAN } from "@crowdfarm/spec";
import type { PortraitRequest } from "@crowdfarm/spec/api";
import { useEffect, useRef, useState } from "react";
import { usePicture } from "../api/files.ts";
import { useClient } from "../api/session.ts";
import { Notice } from "../ui/notice.tsx";
import { Loading } from "../ui/states.tsx";
import { Choice, Slider } from "./controls.tsx";

const CLIPS = builtinSummaries.get(HUMAN)?.clips.map(({ name }) => name) ?? [];
const DEGREES_PER_PIXEL = 0.6;

type View = Required<Pick<PortraitRequest, "clip" | "phase" | "lod" | "turn" | "framing">> &
  Pick<PortraitRequest, "expression">;

/** Asks for one picture at a time, and keeps the last on show, so that a dragged slider builds no queue. */
function useLivePicture(wanted: PortraitRequest) {
  const client = useClient();
  const text = JSON.stringify(wanted);
  const [asked, setAsked] = useState(text);
  const [shown, setShown] = useState<string>();
  const { url, error, isPending } = usePicture(["recipe", asked], "image/png", () =>
    client.recipes.picture(JSON.parse(asked)),
  );
  useEffect(() => {
    if (!isPending) setAsked(text);
  }, [isPending, text]);
  useEffect(() => setShown((last) => url ?? last), [url]);
  return { url: shown, error, isBehind: isPending || asked !== text };
}

export function Portrait({ recipe }: { recipe: Recipe }) {
  const [view, setView] = useState<View>({ clip: "idle", phase: 0, lod: 0, turn: 20, framing: "body" });
  const { url, error, isBehind } = useLivePicture({ recipe, ...view, resolution: [512, 640] });
  const look = (changes: Partial<View>) => setView((current) => ({ ...current, ...changes }));
  const grip = useRef({ x: 0, turn: 0 });
  return (
    <div className="fill portrait">
      {error && <Notice tone="bad">{error.message}</Notice>}
      <div
        className="portrait-stage"
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          grip.current = { x: event.clientX, turn: view.turn };
        }}
        onPointerMove={(event) => {
          if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
          const turn = grip.current.turn + DEGREES_PER_PIXEL * (event.clientX - grip.current.x);
          look({ turn: Math.round(turn - 360 * Math.round(turn / 360)) });
        }}
      >
        {url ? <img src={url} alt="The character" aria-busy={isBehind} draggable={false} /> : <Loading />}
      </div>
      <section aria-label="View">
        <div className="portrait-choices">
          <Choice label="Clip" value={view.clip} options={CLIPS} onChange={(clip) => look({ clip })} />
          <Choice
            label="Expression"
            value={view.expression ?? "none"}
            options={["none", ...EXPRESSIONS]}
            onChange={(name) => look({ expression: name === "none" ? undefined : name })}
          />
          <Choice label="Level of detail" value={view.lod} options={[0, 1, 2, 3]} onChange={(lod) => look({ lod })} />
          <Choice
            label="Framing"
            value={view.framing}
            options={["body", "face"]}
            onChange={(framing) => look({ framing })}
          />
        </div>
        <Slider
          label="Turn"
          unit="°"
          places={0}
          value={view.turn}
          range={[-180, 180]}
          onChange={(turn) => look({ turn })}
        />
        <Slider label="Phase" value={view.phase} range={[0, 1]} onChange={(phase) => look({ phase })} />
      </section>
    </div>
  );
}
