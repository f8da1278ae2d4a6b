import "./review.css";
import type { Agent, Frames, Run } from "@crowdfarm/spec/api";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Film, LoaderCircle } from "lucide-react";
import { useMemo, useState } from "react";
import { queries } from "../api/queries.ts";
import { isLive } from "../api/runs.ts";
import { useSession } from "../api/session.ts";
import { navigate, urls, useUrlState } from "../app/urls.ts";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { Empty, Loaded, Loading } from "../ui/states.tsx";
import { AgentFacts } from "./agent-facts.tsx";
import { COLOURINGS, groupsOf, isColouring } from "./colors.ts";
import { EditList } from "./edit-list.tsx";
import { FindAgents } from "./find-agents.tsx";
import { Flipbook } from "./flipbook.tsx";
import { agentsQuery, idsQuery, pictureQuery, type Shown, useAgents, useFrames } from "./frame-data.ts";
import { useKept } from "./kept.ts";
import { Legend } from "./legend.tsx";
import { coloured, SELECTED } from "./overlay.ts";
import { agentAt, Picture } from "./picture.tsx";
import { alone, type Combine, isSelected } from "./selection.ts";
import { SelectionPanel } from "./selection-panel.tsx";
import { useEditing } from "./use-editing.ts";
import type { Region } from "./use-gesture.ts";
import { usePictures } from "./use-pictures.ts";
import { useSelecting } from "./use-selecting.ts";
import { type View, ViewBar } from "./view-bar.tsx";

export function Review({ run }: { run: Run }) {
  return <Loaded query={useFrames(run.id, run.progress.done)}>{(frames) => <Desk run={run} frames={frames} />}</Loaded>;
}

function Desk({ run, frames }: { run: Run; frames: Frames }) {
  const { client, maySubmit } = useSession();
  const [url, setUrl] = useUrlState();
  const [view, setView] = useKept<View>(["view", run.show, run.shot], { tool: "box", zoom: 1 });
  const [isPlaying, setPlaying] = useState(false);
  const [hovered, setHovered] = useState<Agent>();
  const book = usePictures(run, frames, url);
  const { shown } = book;
  const colouring = isColouring(url.colour) ? url.colour : undefined;
  const { ids, agents, error } = useAgents(shown ?? NO_PICTURE, run, !isPlaying);
  const { selected, current, select, search, clear, leaveKeys } = useSelecting(run, agents);
  const open = (runId: string, from?: string) => navigate(urls.run(runId, "review", { ...url, from }));
  // Only an edit is sure to keep the simulation, so only then may the earlier picture be picked from.
  const { editing, later } = useEditing(run, (runId) => open(runId, shown?.runId));
  const mayEdit = maySubmit && !run.wedge ? editing : undefined;
  const picture = useQuery({ ...pictureQuery(client, shown ?? NO_PICTURE), enabled: shown !== undefined });
  const edits = useQuery({
    queryKey: ["edits", run.id, run.progress.done],
    queryFn: () => client.review.edits(run.id),
    placeholderData: keepPreviousData,
  }).data;

  const groups = useMemo(() => (colouring ? groupsOf(agents, colouring) : []), [agents, colouring]);
  const marks = useMemo(() => {
    const colours = new Map(groups.flatMap(({ color, agents: own }) => own.map((agent) => [agent, coloured(color)])));
    return agents.map((agent) => (isSelected(selected, agent) ? SELECTED : colours.get(agent)));
  }, [agents, groups, selected]);

  function selectRegion(region: Region, how: Combine) {
    if (!shown || !ids) return;
    leaveKeys();
    if (!region.point) return search.mutate({ runId: shown.runId, request: { frame: shown.frame, ...region }, how });
    const agent = agentAt(ids, agents, region.point);
    select(agent ? alone(agent) : [], how);
  }

  /** While it plays, the ids are fetched only if they show. */
  function load(frame: number) {
    const page = book.pages.get(frame) as Shown;
    const isMarked = page.hasIds && (colouring !== undefined || selected.size > 0);
    const marking = isMarked
      ? [queries.prefetchQuery(idsQuery(client, page)), queries.prefetchQuery(agentsQuery(client, page, run))]
      : [];
    return Promise.all([queries.prefetchQuery(pictureQuery(client, page)), ...marking]);
  }

  const failure = picture.error ?? error;
  const stale = edits?.edits.filter(({ state }) => state === "stale").length ?? 0;
  const pointed = hovered && agents.includes(hovered) ? hovered : undefined;
  return (
    <div className="split">
      <div className="fill">
        {later && (
          <Notice tone="warn" banner>
            <span className="row">
              <span className="grow">Edits build on the shot's latest revision, which is {later.revision}.</span>
              <Button onClick={() => open(later.id)}>Open revision {later.revision}</Button>
            </span>
          </Notice>
        )}
        {stale > 0 && (
          <Notice tone="warn" banner>
            {stale === 1 ? "1 edit is" : `${stale} edits are`} stale. The list of edits says why.
          </Notice>
        )}
        {failure && (
          <Notice tone="bad" banner>
            {failure.message}
          </Notice>
        )}
        {shown ? (
          <>
            <ViewBar {...{ view, colouring }} kind={book.kind} kinds={book.kinds} onView={setView} onUrl={setUrl} />
            <div className="review-stage">
              <Picture
                {...{ ...frames, ...view, ids, agents, marks }}
                picture={picture.data}
                label={`Frame ${shown.frame} of ${shown.runId === run.id ? `revision ${run.revision}` : "an earlier revision"}`}
                hovered={pointed ?? current}
                tip={pointed && <AgentFacts agent={pointed} />}
                onHover={setHovered}
                onRegion={selectRegion}
              />
              {picture.isPending && !isPlaying && <Loading />}
              {shown.runId !== run.id && <Earlier run={run} />}
              {colouring && (
                <Legend groups={groups} what={COLOURINGS[colouring].label.toLowerCase()} onSelect={select} />
              )}
            </div>
            <Flipbook
              {...{ isPlaying, load }}
              frames={book.frames}
              frame={shown.frame}
              fps={frames.fps}
              onPlay={setPlaying}
              onFrame={(frame) => setUrl({ frame })}
            />
          </>
        ) : (
          <NoPicture run={run} isPlanned={frames.frames.length > 0} />
        )}
      </div>
      <aside className="side-panel review-panel">
        <SelectionPanel
          {...{ run, selected, agents, current }}
          characters={edits?.characters ?? []}
          editing={mayEdit}
          onClear={clear}
        />
        <FindAgents
          layers={edits?.layers ?? []}
          frame={shown?.hasIds ? shown.frame : undefined}
          busy={search.isPending}
          onFind={(request) =>
            search.mutate({ runId: (request.frame !== undefined && shown?.runId) || run.id, request })
          }
        />
        {edits && <EditList run={run} edits={edits.edits} editing={mayEdit} onSelect={select} />}
      </aside>
    </div>
  );
}

const NO_PICTURE: Shown = { runId: "", frame: 0, kind: "preview", hasIds: false };

function Earlier({ run }: { run: Run }) {
  return (
    <div className="review-earlier row" role="status">
      {isLive(run) && <LoaderCircle size={14} className="spin" />}
      {isLive(run) ? `Drawing revision ${run.revision}` : `Revision ${run.revision} is ${run.state}`}. This is the
      picture from before.
    </div>
  );
}

function NoPicture({ run, isPlanned }: { run: Run; isPlanned: boolean }) {
  if (isPlanned && isLive(run)) {
    return (
      <Empty icon={Film} title="The pictures are on their way">
        <p>Each shows here as soon as it is drawn.</p>
      </Empty>
    );
  }
  return (
    <Empty icon={Film} title="This run has no picture to show">
      <p>
        {run.state === "succeeded" || !isPlanned
          ? "Name some frames under preview.frames in its spec."
          : `It is ${run.state}.`}
      </p>
    </Empty>
  );
}
