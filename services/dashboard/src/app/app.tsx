import "./app.css";
import { Compass, WifiOff } from "lucide-react";
import { Link, Route, Switch, useLocation } from "wouter";
import { useIsOnline } from "../api/queries.ts";
import { BatchPage } from "../batches/batch-page.tsx";
import { BatchesPage } from "../batches/batches-page.tsx";
import { CatalogsPage } from "../catalogs/catalogs-page.tsx";
import { CharactersPage } from "../characters/characters-page.tsx";
import { EntriesPage } from "../rigs/entries-page.tsx";
import { RunPage } from "../run/run-page.tsx";
import { ShotsPage } from "../shots/shots-page.tsx";
import { SubmitPage } from "../submit/submit-page.tsx";
import { Notice } from "../ui/notice.tsx";
import { Empty } from "../ui/states.tsx";
import { Toasts } from "../ui/toasts.tsx";
import { WorkersPage } from "../workers/workers-page.tsx";
import { CrashGuard } from "./crash-guard.tsx";
import { SessionGate } from "./session-gate.tsx";
import { TopBar } from "./top-bar.tsx";
import { urls } from "./urls.ts";

export function App() {
  const isOnline = useIsOnline();
  const [path] = useLocation();
  return (
    <SessionGate>
      <TopBar />
      {!isOnline && (
        <Notice tone="warn" icon={WifiOff} banner>
          The service does not answer, so what you see may be out of date. Trying again…
        </Notice>
      )}
      <main>
        <CrashGuard path={path}>
          <Views />
        </CrashGuard>
      </main>
      <Toasts />
    </SessionGate>
  );
}

function Views() {
  return (
    <Switch>
      <Route path="/" component={ShotsPage} />
      <Route path="/ui/rigs">
        <EntriesPage key="rigs" kind="rigs" />
      </Route>
      <Route path="/ui/library">
        <EntriesPage key="library" kind="library" />
      </Route>
      <Route path="/ui/characters" component={CharactersPage} />
      <Route path="/ui/batches" component={BatchesPage} />
      <Route path="/ui/batches/:id/:tab?">{({ id, tab }) => <BatchPage key={id} id={id} tab={tab} />}</Route>
      <Route path="/ui/catalogs" component={CatalogsPage} />
      <Route path="/ui/catalogs/:id/:tab?">{({ id, tab }) => <RunPage key={id} id={id} tab={tab} />}</Route>
      <Route path="/ui/workers" component={WorkersPage} />
      <Route path="/ui/submit" component={SubmitPage} />
      <Route path="/ui/runs/:id/:tab?">{({ id, tab }) => <RunPage key={id} id={id} tab={tab} />}</Route>
      <Route>
        <Empty icon={Compass} title="There is no such page">
          <Link href={urls.shots()}>Go to the shots</Link>
        </Empty>
      </Route>
    </Switch>
  );
}
