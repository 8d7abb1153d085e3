/** Whether a key or a paste belongs to a field, a dialog or an earlier listener, and not to the view behind. */
export function isTaken({ target, defaultPrevented }: Event): boolean {
  const fields = 'dialog, textarea, select, input:not([type="range"], [type="checkbox"])';
  return defaultPrevented || (target instanceof Element && target.closest(fields) !== null);
}

/** Such as `mod+shift+z`. */
export function chord(event: KeyboardEvent): string {
  return `${event.ctrlKey || event.metaKey ? "mod+" : ""}${event.shiftKey && event.key.length === 1 && event.key !== "/" ? "shift+" : ""}${event.key.toLowerCase()}`;
}

export function press(event: KeyboardEvent, acts: Record<string, () => unknown>): void {
  const act = acts[chord(event)];
  if (!act) return;
  event.preventDefault();
  act();
}
