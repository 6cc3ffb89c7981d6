import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { revise } from '../live.js';
import { complain, toast } from './toast.js';

interface Props {
  /** Gives what to tell the user. */
  act(): Promise<string>;
  title?: string;
  isDanger?: boolean;
  children: ComponentChildren;
}

/** A button that changes something on the server. The second click of a double one would land on the next row's. */
export function Action({ act, title, isDanger, children }: Props) {
  const [isBusy, setBusy] = useState(false);
  async function press({ detail: clicks }: MouseEvent): Promise<void> {
    if (isBusy || clicks > 1) return;
    setBusy(true);
    await perform(act);
    setBusy(false);
  }
  return (
    <button type="button" class={isDanger ? 'bad' : undefined} title={title} aria-disabled={isBusy} onClick={press}>
      {children}
    </button>
  );
}

export async function perform(act: () => Promise<string>): Promise<void> {
  await act().then((text) => toast.set({ text }), complain);
  revise();
}
