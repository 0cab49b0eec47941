import { useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Query<Data> {
  /** The latest answer. It stays while the next loads, so that nothing flickers. */
  data?: Data;
  error?: unknown;
  isLoading: boolean;
  reload: () => void;
}

/**
 * Loads again whenever `inputs` change. One request is under way at a time, and then only the newest waiting one
 * is sent: a dragged slider neither floods the server nor shows answers out of order.
 */
export function useQuery<Data>(load: () => Promise<Data>, inputs: unknown): Query<Data> {
  const [attempt, setAttempt] = useState(0);
  const [answer, setAnswer] = useState<{ key?: string; data?: Data; error?: unknown }>({});
  const queue = useRef(Promise.resolve());
  const key = JSON.stringify([inputs, attempt]);

  useLayoutEffect(() => {
    let isWanted = true;
    queue.current = queue.current.then(async () => {
      if (!isWanted) return;
      try {
        setAnswer({ key, data: await load() });
      } catch (error) {
        setAnswer({ key, error });
      }
    });
    return () => {
      isWanted = false;
    };
  }, [key]);

  const isLoading = answer.key !== key;
  return {
    data: answer.data,
    error: isLoading ? undefined : answer.error,
    isLoading,
    reload: () => setAttempt((last) => last + 1),
  };
}
