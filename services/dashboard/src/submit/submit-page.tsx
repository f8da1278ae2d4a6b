import "./submit.css";
import { toYaml } from "@crowdfarm/spec";
import { useQuery } from "@tanstack/react-query";
import { Lock } from "lucide-react";
import { useClient, useSession } from "../api/session.ts";
import { useUrlState } from "../app/urls.ts";
import { Empty, Loaded } from "../ui/states.tsx";
import { SubmitForm } from "./submit-form.tsx";

export function SubmitPage() {
  const { maySubmit } = useSession();
  const [{ run }] = useUrlState();
  if (!maySubmit) return <Empty icon={Lock} title="Your token is read-only" />;
  return run ? <EditSpec key={run} runId={run} /> : <SubmitForm name="new" start={{ text: "", folder: "." }} />;
}

function EditSpec({ runId }: { runId: string }) {
  const client = useClient();
  const query = useQuery({
    queryKey: ["spec", runId],
    queryFn: async () => {
      const { show, shot, revision } = await client.run(runId);
      const { spec } = await client.revision(show, shot, revision);
      return { text: toYaml(spec), folder: ".", base: { show, shot, revision } };
    },
    staleTime: Number.POSITIVE_INFINITY,
  });
  return <Loaded query={query}>{(start) => <SubmitForm name={runId} start={start} />}</Loaded>;
}
