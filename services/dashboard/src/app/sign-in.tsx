import { Client } from "@crowdfarm/client";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import logo from "./logo.svg";

export function SignIn({ wasRefused, onToken }: { wasRefused: boolean; onToken: (token: string) => void }) {
  const [token, setToken] = useState("");
  const check = useMutation({
    mutationFn: async (given: string) => {
      // A header cannot carry anything else, and the browser's refusal would look like an outage.
      if (!/^[!-~]+$/.test(given)) throw new Error("A token has no spaces or accents. Paste it again.");
      await new Client({ url: location.origin, token: given }).me();
    },
    onSuccess: (_, given) => onToken(given),
  });
  const refusal = check.error?.message ?? (wasRefused && "Your token is no longer accepted. Sign in with another.");
  return (
    <form
      className="sign-in stack"
      onSubmit={(event) => {
        event.preventDefault();
        check.mutate(token.trim());
      }}
    >
      <title>Sign in · crowdfarm</title>
      <img src={logo} alt="" width={36} />
      <h1>Sign in to crowdfarm</h1>
      <p className="muted">
        This farm asks for a token. An admin makes one with <code>crowdfarm token create</code>. It is kept in this
        browser until you sign out.
      </p>
      <Field label="Token">
        <input
          type="password"
          autoComplete="current-password"
          // biome-ignore lint/a11y/noAutofocus: it is the page's only field.
          autoFocus
          required
          value={token}
          onChange={(event) => setToken(event.target.value)}
        />
      </Field>
      {refusal && <Notice tone="bad">{refusal}</Notice>}
      <Button type="submit" variant="primary" busy={check.isPending}>
        Sign in
      </Button>
    </form>
  );
}
