import type { Batch } from "@crowdfarm/spec/api";
import { Ban, RotateCw } from "lucide-react";
import { queries } from "../api/queries.ts";
import { isLive } from "../api/runs.ts";
import { useClient, useSession } from "../api/session.ts";
import { useAction } from "../api/use-action.ts";
import { urls } from "../app/urls.ts";
import { Button } from "../ui/button.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { dayAndTime, elapsed, eta } from "../ui/format.ts";
import { PageHeader } from "../ui/page-header.tsx";
import { RUN_COLUMNS, RUN_ROW_HEIGHT } from "../ui/run-columns.tsx";
import { Loaded } from "../ui/states.tsx";
import { StateCounts } from "../ui/status.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { Setbacks } from "./setbacks.tsx";
import { Sheet } from "./sheet.tsx";
import { useLiveBatch } from "./use-live-batch.ts";

const { user: _, ...BATCH_COLUMNS } = RUN_COLUMNS;
const COLUMNS = Object.values(BATCH_COLUMNS);

export function BatchPage({ id, tab }: { id: string; tab?: string }) {
  const { maySubmit } = useSession();
  const isSheet = tab === "sheet";
  const tabs = [
    { label: "Shots", href: urls.batch(id), isCurrent: !isSheet },
    { label: "Before and after", href: urls.batch(id, "sheet"), isCurrent: isSheet },
  ];
  return (
    <Loaded query={useLiveBatch(id)}>
      {(batch) => (
        <>
          <PageHeader
            title={batch.title}
            trail={[{ label: "Batches", href: urls.batches() }]}
            work={batch}
            facts={factsOf(batch)}
          >
            {maySubmit && <BatchControls batch={batch} />}
          </PageHeader>
          <Tabs tabs={tabs} />
          <Setbacks {...batch} banner />
          {isSheet ? (
            <Sheet batch={batch} />
          ) : (
            <DataTable
              label="Runs"
              rows={batch.runs}
              columns={COLUMNS}
              rowHeight={RUN_ROW_HEIGHT}
              keyOf={(run) => run.id}
              open={{ href: (run) => urls.run(run.id) }}
            />
          )}
        </>
      )}
    </Loaded>
  );
}

function factsOf(batch: Batch) {
  return {
    Kind: batch.kind,
    By: batch.user,
    Submitted: dayAndTime(batch.createdAt),
    Took: batch.finishedAt && elapsed({ ...batch, startedAt: batch.createdAt }),
    ETA: batch.etaSeconds !== null && eta(batch),
    Shots: (
      <span className="row">
        <StateCounts counts={batch.counts} />
      </span>
    ),
  };
}

function BatchControls({ batch }: { batch: Batch }) {
  const client = useClient();
  async function send(control: "cancel" | "retry") {
    await client.controlBatch(batch.id, control);
    await queries.invalidateQueries({ queryKey: ["batch", batch.id] });
  }
  const retry = useAction(() => send("retry"));
  return (
    <>
      {batch.counts.failed + batch.counts.cancelled > 0 && (
        <Button icon={RotateCw} busy={retry.isPending} onClick={() => retry.mutate()}>
          Retry
        </Button>
      )}
      {isLive(batch) && (
        <ConfirmButton
          label="Cancel"
          icon={Ban}
          question="Cancel this batch?"
          answer="Cancel the batch"
          act={() => send("cancel")}
        >
          <p>Its unfinished runs are cancelled. Those that have succeeded stay.</p>
        </ConfirmButton>
      )}
    </>
  );
}
