import { useEffect } from 'preact/hooks';
import { messageOf } from '../../runtime/errors.js';
import { sentence } from '../format.js';
import { Store, useStore } from '../store.js';

const SHOWN_MS = 8000;

export const toast = new Store<{ text: string; isProblem?: boolean; undo?(): void } | null>(null);

export function complain(error: unknown, prefix = ''): void {
  toast.set({ text: `${sentence(prefix + messageOf(error))}.`, isProblem: true });
}

export function Toast() {
  const shown = useStore(toast);
  useEffect(() => {
    // A failure stays until it has been seen.
    const timer = shown?.isProblem ? undefined : setTimeout(() => toast.set(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div class="toasts" role="status">
      {shown && (
        <div class={shown.isProblem ? 'toast problem' : 'toast'}>
          <span>{shown.text}</span>
          <button type="button" onClick={shown.undo ?? (() => toast.set(null))}>
            {shown.undo ? 'Undo' : 'Close'}
          </button>
        </div>
      )}
    </div>
  );
}
