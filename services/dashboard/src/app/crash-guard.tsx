import { Component, type ReactNode } from "react";
import { ErrorState } from "../ui/states.tsx";

interface Props {
  /** Going elsewhere clears the error. */
  path: string;
  children: ReactNode;
}

/** Keeps the rest of the page when a view throws. */
export class CrashGuard extends Component<Props, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  override componentDidUpdate({ path }: Props) {
    if (path !== this.props.path && this.state.error) this.setState({ error: undefined });
  }

  override render() {
    const { error } = this.state;
    return error ? <ErrorState error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
