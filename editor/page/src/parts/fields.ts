// What is typed in a field and not yet entered. Only the field knows of it, so it must not be left behind.

type Field = HTMLInputElement | HTMLTextAreaElement;

/** The field that is being typed in, and what it held before. */
let typing: { field: Field; before: string } | null = null;

export function hasTyping(): boolean {
  return typing !== null && typing.field.isConnected && typing.field.value !== typing.before;
}

/** Leaving a field enters what is typed in it. */
export function enterTyping(): void {
  const field = hasTyping() ? typing?.field : undefined;
  field?.blur();
  field?.focus();
}

export function watchFields(): void {
  const options = { capture: true };
  const begin = ({ target: field }: Event): void => {
    const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
    if (isField && typing?.field !== field) typing = { field, before: field.value };
  };
  addEventListener("beforeinput", begin, options);
  for (const end of ["change", "focusout"]) addEventListener(end, () => (typing = null), options);
  // A press on the map can replace the form before the browser has left its field.
  const leave = ({ target }: Event): void => {
    if (target instanceof Element && !target.closest("[role=listbox]") && target !== typing?.field)
      typing?.field.blur();
  };
  addEventListener("pointerdown", leave, options);
}
