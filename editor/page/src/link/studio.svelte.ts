import { SvelteMap } from "svelte/reactivity";
import { Recipe } from "../recipe/recipe";
import { Link, type CallOptions } from "./link";
import type { Answer, Catalogue, Change, Fault, Layer, Point, Progress, Shape, State } from "./protocol";

/** As the server's. A longer message would close the socket. */
const MOST_RECIPE_BYTES = 4 << 20;

/** What the inspector shows in place of a node. */
export type Subject =
  | { kind: "town"; town: Shape }
  | { kind: "label"; node: string; key: string; text: string }
  | { kind: "feature"; node: string; key: string };

/** What all parts of the page share. The server holds the recipe; this holds its latest word. */
class Studio {
  catalogue: Catalogue = $state.raw({ nodes: [], presets: [], targets: [] });
  state: State | null = $state.raw(null);
  isOffline = $state(false);
  world = $derived(this.state?.world ?? null);
  recipe = $derived(new Recipe(this.state?.recipe ?? {}, this.catalogue.nodes, this.world?.ports ?? []));

  tab: "Map" | "3D" | "Text" = $state("Map");
  dialog: "gallery" | "export" | "breed" | null = $state(null);
  selected: string[] = $state.raw([]);
  subject: Subject | null = $state.raw(null);
  /** The name of an output or a port. */
  viewing = $state("preview");
  /** The south-west and north-east corners of what the map shows. */
  mapBounds: [Point, Point] | null = $state.raw(null);
  /** Text that the server has not taken yet. */
  typed: string | null = $state(null);
  /** While a slider is held, a picture under way is finished, or none would ever be. */
  isDragging = $state(false);
  /** Counts the recipes that have been started. */
  starts = $state(0);

  notice: (Fault & { isGood?: boolean }) | null = $state.raw(null);
  notes: string[] = $state.raw([]);
  /** Those that only building finds. */
  private lateFaults: Fault[] = $state.raw([]);
  faults = $derived([...(this.state?.faults ?? []), ...this.lateFaults]);
  tasks = new SvelteMap<object, Progress>();

  private nextStep: (() => Promise<unknown>) | null = null;
  private isStepping = false;

  link = new Link({
    onCatalogue: (catalogue) => (this.catalogue = catalogue),
    onState: (state) => {
      if (state.text !== this.state?.text) this.lateFaults = [];
      this.state = state;
      this.isOffline = false;
    },
    onClose: () => (this.isOffline = true),
  });

  layer(name: string): Layer | undefined {
    return this.world
      ? [...this.world.outputs, ...this.world.ports].find((layer) => layer.name === name)
      : undefined;
  }

  select(names: string[]): void {
    this.selected = names;
    this.subject = null;
  }

  /** A fault is shown, and gives `null`. */
  async command<Head>(call: string, fields: object = {}): Promise<Answer<Head> | null> {
    try {
      if (new Blob([JSON.stringify(fields)]).size > 3 * MOST_RECIPE_BYTES)
        throw { message: `a recipe may have ${MOST_RECIPE_BYTES >> 20} MiB` };
      return await this.link.call<Head>(call, fields, { isKept: true });
    } catch (fault) {
      this.notice = fault as Fault;
      return null;
    }
  }

  async change(changes: Change[], gesture?: string): Promise<boolean> {
    return (await this.command("change", { changes, gesture })) !== null;
  }

  /** One of a run of changes. Those that come faster than the server answers are passed over. */
  async step(work: () => Promise<unknown>): Promise<void> {
    this.nextStep = work;
    if (this.isStepping) return;
    this.isStepping = true;
    while (this.nextStep) {
      const next = this.nextStep;
      this.nextStep = null;
      await next();
    }
    this.isStepping = false;
  }

  /** Replaces the recipe. */
  async start(call: "preset" | "import", fields: object): Promise<void> {
    if (!(await this.command(call, fields))) return;
    this.dialog = null;
    this.viewing = "preview";
    this.select([]);
    history.replaceState(null, "", "/");
    this.starts++;
  }

  /** Returns its path in the recipe's folder. */
  async upload(file: File): Promise<string | null> {
    const reply = await fetch(`/files/${encodeURIComponent(file.name)}`, { method: "PUT", body: file }).catch(
      () => null,
    );
    if (reply?.ok) return reply.text();
    this.notice = {
      message: (await reply?.text()) ?? `${file.name} did not arrive`,
      help: reply ? null : "a dropped file may have 1 GiB; copy a larger one into the recipe's folder",
    };
    return null;
  }

  /** Asks for something to show. Gives `null` if that is cancelled, or fails. */
  async view<Head>(call: string, fields: object, signal?: AbortSignal): Promise<Answer<Head> | null> {
    const options: CallOptions = { signal, onProgress: (progress) => this.tasks.set(options, progress) };
    try {
      return await this.link.call<Head>(call, fields, options);
    } catch (caught) {
      const fault = caught as Fault;
      if (!fault.isCancelled && this.faults.every(({ message }) => message !== fault.message))
        this.lateFaults = [...this.lateFaults, fault];
      return null;
    } finally {
      this.tasks.delete(options);
    }
  }
}

export const studio = new Studio();
