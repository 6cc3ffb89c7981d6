import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface Props {
  title: string;
  onClose(): void;
  /** With these it is a form. */
  submit?: {
    label: string;
    isDanger?: boolean;
    /** While this gives false, the dialog stays open. */
    isAgreed?(fields: FormData): Promise<boolean>;
    act(fields: FormData): void;
  };
  children: ComponentChildren;
}

/** The browser's own modal, which keeps the focus inside, closes on Escape, and gives the focus back. */
export function Dialog({ title, onClose, submit, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  function close(): void {
    dialog.current?.close();
    onClose();
  }
  return (
    <dialog ref={dialog} aria-labelledby="dialog-title" onCancel={close}>
      <form
        onSubmit={async (event) => {
          event.preventDefault();
          const fields = new FormData(event.currentTarget);
          if (submit?.isAgreed && !(await submit.isAgreed(fields))) return;
          close();
          submit?.act(fields);
        }}
      >
        <h2 id="dialog-title">{title}</h2>
        {children}
        <div class="buttons">
          <button type="button" onClick={close}>
            {submit ? 'Cancel' : 'Close'}
          </button>
          {submit && (
            <button type="submit" class={submit.isDanger ? 'solid bad' : 'solid'}>
              {submit.label}
            </button>
          )}
        </div>
      </form>
    </dialog>
  );
}

export const textOf = (fields: FormData, name: string) => String(fields.get(name) ?? '').trim();
