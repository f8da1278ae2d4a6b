import { useMutation } from "@tanstack/react-query";
import { toast } from "../ui/toasts.tsx";

/** A request that changes something. If it fails, a toast says why. */
export function useAction<Result, Input = void>(
  request: (input: Input) => Promise<Result>,
  onSuccess?: (result: Result, input: Input) => unknown,
) {
  return useMutation({ mutationFn: request, onSuccess, onError: (error) => toast(error.message, "bad") });
}
