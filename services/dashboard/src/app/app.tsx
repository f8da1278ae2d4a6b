import "./app.css";
import { Compass, WifiOff } from "lucide-react";
import { Suspense } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import { useIsOnline } from "../api/queries.ts";
import { RunPage } from "../run/run-page.tsx";
import { Notice } from "../ui/notice.tsx";
import { Empty, Loading } from "../ui/states.tsx";
import { Toasts } from "../ui/toasts.tsx";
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
          <Suspense fallback={<Loading />}>
            <Views />
          </Suspense>
        </CrashGuard>
      </main>
      <Toasts />
    </SessionGate>
  );
}

function Views() {
  return (
    <Switch>
      <Route path="/ui/runs/:id/:tab?">{({ id, tab }) => <RunPage key={id} id={id} tab={tab} />}</Route>
      <Route>
        <Empty icon={Compass} title="There is no such page">
          <Link href={urls.shots()}>Go to the shots</Link>
        </Empty>
      </Route>
    </Switch>
  );
}
