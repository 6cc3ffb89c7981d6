import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../runtime/errors.js';
import { call, type Input, type Output, type Route } from './api.js';
import { revision } from './live.js';

export interface Answer<Data> {
  data?: Data;
  error?: string;
}

/** Asks now and after each change, one request at a time. The last answer stays until the next is in. */
export function useQuery<Name extends Route>(route: Name, input: Input<Name>, isLive = true): Answer<Output<Name>> {
  const [answer, setAnswer] = useState<Answer<Output<Name>>>({});
  useEffect(() => {
    let [isWanted, isAsking] = [true, false];
    async function ask(): Promise<void> {
      if (isAsking) return;
      isAsking = true;
      const asked = revision.value;
      const next = await call(route, input).then(
        (data) => ({ data, error: undefined }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      isAsking = false;
      if (!isWanted) return;
      setAnswer((earlier) => ({ ...earlier, ...next }));
      if (isLive && asked !== revision.value) await ask();
    }
    void ask();
    const stop = isLive ? revision.listen(ask) : null;
    return () => {
      isWanted = false;
      stop?.();
    };
  }, [route, JSON.stringify(input), isLive]);
  return answer;
}
