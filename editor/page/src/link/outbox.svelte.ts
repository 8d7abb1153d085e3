import type { Link } from "./link";
import type { Answer, Edit, Fault, State, Unsent } from "./protocol";

/** Of the keys in the browser's storage, and of the locks that say whose page is still open. */
const PREFIX = "unsent ";

export const STOPPED: Fault = {
  message: "that must wait for the editor's program",
  help: "run `landwright edit` again",
};

/**
 * Sends edits and commands one at a time, in their order, and holds each edit until the server has it.
 * While there is no server, the edits also stand in the browser's storage, and so outlast the page.
 */
export class Outbox {
  /** Those that the server's last state may lack. */
  edits: Edit[] = $state.raw([]);
  /** Those taken back while there was no server. */
  undone: Edit[] = $state.raw([]);
  /** Those made under an earlier server, each with the recipe that it belongs to. */
  private stranded: Unsent[] = $state.raw([]);
  isEmpty = $derived(!this.edits.length && !this.stranded.length);
  /** Whether the browser has refused to store them. */
  isAtRisk = $state(false);

  private key = PREFIX + crypto.randomUUID();
  private shown: State | null = null;
  private isLinked = false;
  private last: Promise<unknown> = Promise.resolve();
  /** The newest edit, until it is sent or a command follows it. */
  private newest: Edit | null = null;

  constructor(
    private link: Link,
    private onFault: (fault: Fault) => void,
  ) {
    navigator.locks.request(this.key, () => new Promise(() => {}));
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.last.then(work);
    this.last = result.catch(() => {});
    return result;
  }

  /** An edit that is still waiting gives way to the next of the same gesture. It rejects with a `Fault`. */
  add(edit: Edit): Promise<void> {
    const passed = edit.gesture && edit.gesture === this.newest?.gesture ? this.newest : null;
    const file = this.shown?.file;
    this.edits = [...this.edits.filter((other) => other !== passed), edit];
    [this.newest, this.undone] = [edit, []];
    if (!this.isLinked) this.store();
    return this.inTurn(async () => {
      if (!this.isLinked || !this.edits.includes(edit)) return;
      if (this.newest === edit) this.newest = null;
      const fault = await this.faultOf("change", { file, ...edit });
      if (fault?.isCancelled) return;
      this.edits = this.edits.filter((other) => other !== edit);
      if (fault) throw fault;
    });
  }

  /** It rejects with a `Fault`. No command is kept for another server, which may hold another recipe. */
  command<Head>(call: string, fields: object): Promise<Answer<Head>> {
    this.newest = null;
    return this.inTurn(() => this.link.call<Head>(call, fields)).catch((fault: Fault) => {
      throw fault.isCancelled ? STOPPED : fault;
    });
  }

  /** Waits for all that has been asked so far. */
  async flush(): Promise<void> {
    await this.last;
  }

  undo(): void {
    [this.edits, this.undone] = [this.edits.slice(0, -1), [...this.undone, ...this.edits.slice(-1)]];
    this.newest = null;
    this.store();
  }

  redo(): void {
    [this.edits, this.undone] = [[...this.edits, ...this.undone.slice(-1)], this.undone.slice(0, -1)];
    this.store();
  }

  onClose(): void {
    if (!this.isLinked) return;
    this.isLinked = false;
    this.store();
  }

  onState(state: State): void {
    if (!this.isLinked) {
      [this.stranded, this.edits, this.undone, this.isLinked] = [this.unsent(), [], [], true];
      this.deliver();
      this.inherit();
    }
    this.shown = state;
  }

  private faultOf(call: string, fields: object): Promise<Fault | null> {
    return this.link.call(call, fields).then(
      () => null,
      (fault: Fault) => fault,
    );
  }

  private unsent(): Unsent[] {
    const { shown, edits, isLinked } = this;
    const isCutOff = shown && edits.length && !isLinked;
    return [...this.stranded, ...(isCutOff ? [{ file: shown.file, base: shown.text, edits }] : [])];
  }

  private store(): void {
    const unsent = this.unsent();
    try {
      if (unsent.length) localStorage.setItem(this.key, JSON.stringify(unsent));
      else localStorage.removeItem(this.key);
      this.isAtRisk = false;
    } catch {
      this.isAtRisk = unsent.length > 0;
    }
  }

  private deliver(): void {
    this.inTurn(async () => {
      for (const unsent of this.stranded) {
        const fault = await this.faultOf("unsent", unsent);
        if (fault?.isCancelled) return;
        if (fault) this.onFault(fault);
        else this.stranded = this.stranded.filter((other) => other !== unsent);
        this.store();
      }
    });
  }

  /** Takes over what other pages have stored, as soon as they are closed. */
  private async inherit(): Promise<void> {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX) && key !== this.key);
    for (const key of keys)
      navigator.locks.request(key, () => {
        this.stranded = [...this.stranded, ...JSON.parse(localStorage.getItem(key) ?? "[]")];
        localStorage.removeItem(key);
        this.store();
        this.deliver();
      });
  }
}
