import { SvelteMap } from "svelte/reactivity";
import { accompanied } from "../recipe/labels";
import { fromSite, intoSite } from "../recipe/site";
import { foreseenTables, foreseenText } from "../recipe/foreseen";
import { Recipe } from "../recipe/recipe";
import { Link, type CallOptions } from "./link";
import { Outbox, STOPPED } from "./outbox.svelte";
import { checkFinite } from "./protocol";
import type {
  Answer,
  Catalogue,
  Change,
  Fault,
  Layer,
  Point,
  Progress,
  State,
  Table,
  Whereabouts,
} from "./protocol";

/** As the server's. A longer message would close the socket. */
const MOST_RECIPE_BYTES = 4 << 20;

/** A settlement, a ruin or a cave, with the node and the key of its edit. */
export interface Place {
  kind: "place";
  node: string;
  key: string;
  isSite: boolean;
  attributes: Table;
  at: Point;
}

/** What the inspector shows in place of a node. */
export type Subject =
  | Place
  | { kind: "label"; node: string; key: string; text: string }
  /** A stroke, under `features`. With no key, it is the line of a `road`. */
  | { kind: "feature"; node: string; key: string }
  /** Anything else on the map. It may have the keys of an edit that names it, and of one that holds its note. */
  | { kind: "thing"; heading: string; attributes: Table; named?: string[]; noted?: string[] };

/** A picture that an export makes. */
export interface Still {
  title: string;
  target: "render" | "uvtt";
  settings: Table;
}

function checkSize(fields: object): void {
  if (new Blob([JSON.stringify(fields)]).size > 3 * MOST_RECIPE_BYTES)
    throw { message: `a recipe may have ${MOST_RECIPE_BYTES >> 20} MiB` };
}

/** What all parts of the page share. The server holds the recipe; this holds its latest word. */
class Studio {
  link: Link = new Link({
    onCatalogue: (catalogue) => (this.catalogue = catalogue),
    onState: (state) => this.follow(state),
    onClose: () => {
      this.isOffline = true;
      this.outbox.onClose();
    },
  });
  outbox: Outbox = new Outbox(this.link, (fault) => (this.notice = fault));

  catalogue: Catalogue = $state.raw({ nodes: [], presets: [], targets: [] });
  state: State | null = $state.raw(null);
  isOffline = $state(false);
  world = $derived(this.state?.world ?? null);
  place: Whereabouts = $derived(this.state?.place ?? { region: null, site: null });
  private tables = $derived(
    this.place.site
      ? foreseenTables(this.state?.siteRecipe ?? {}, fromSite(this.outbox.edits))
      : foreseenTables(this.state?.recipe ?? {}, this.outbox.edits),
  );
  /** Whether the site is a town, whose land is the world's. */
  isInTown = $derived(this.place.site !== null && Boolean(this.world?.ground));
  recipe = $derived(new Recipe(this.tables, this.catalogue.nodes, this.world?.ports ?? []));
  text = $derived(foreseenText(this.state?.text ?? "", this.outbox.edits));
  isUnsaved = $derived(this.state?.isUnsaved || !this.outbox.isEmpty);

  /** The address holds a view only while the 3D tab is open. */
  tab: "Map" | "3D" | "Text" = $state(location.hash ? "3D" : "Map");
  showsGraph = $state(localStorage.getItem("showsGraph") === "true");
  dialog: "gallery" | "open" | "save" | "history" | "export" | "breed" | null = $state(null);
  still: Still | null = $state.raw(null);
  /** The one that the export dialog is to open with. */
  wantedTarget: string | null = null;
  /** What the map is to show next. */
  sought: { at: Point; id: string } | null = $state.raw(null);
  /** Whether it is on its way to another place. */
  isGoing = $state(false);
  selected: string[] = $state.raw([]);
  subject: Subject | null = $state.raw(null);
  /** The name of an output or a port. */
  viewing = $state("preview");
  /** The south-west and north-east corners of what the map shows. */
  mapBounds: [Point, Point] | null = $state.raw(null);
  /** The points of the stroke under way. */
  stroke: Point[] = $state.raw([]);
  /** While a slider is held, a picture under way is finished, or none would ever be. */
  isDragging = $state(false);
  /** Counts the recipes that have been shown. */
  starts = $state(0);

  notice: (Fault & { isGood?: boolean }) | null = $state.raw(null);
  notes: string[] = $state.raw([]);
  /** Those that only building finds. */
  private lateFaults: Fault[] = $state.raw([]);
  faults = $derived([...(this.state?.faults ?? []), ...this.lateFaults]);
  tasks = new SvelteMap<object, Progress>();

  canUndo = $derived(
    this.isPlacing || (this.isOffline ? this.outbox.edits.length > 0 : this.state?.canUndo === true),
  );
  canRedo = $derived(this.isOffline ? this.outbox.undone.length > 0 : this.state?.canRedo === true);

  private get isPlacing(): boolean {
    return this.tab !== "Text" && this.stroke.length > 0;
  }

  private follow(state: State): void {
    if (state.text !== this.state?.text) this.lateFaults = [];
    // Save As changes only the file.
    if (this.state && state.file !== this.state.file && (this.isOffline || state.text !== this.state.text))
      this.showAfresh();
    else if (this.state && JSON.stringify(state.place) !== JSON.stringify(this.place)) this.showAfresh();
    if (this.notice === STOPPED) this.notice = null;
    this.outbox.onState(state);
    [this.state, this.isOffline] = [state, false];
  }

  private showAfresh(): void {
    [this.dialog, this.still, this.viewing, this.stroke] = [null, null, "preview", []];
    this.select([]);
    history.replaceState(null, "", location.pathname);
    this.starts++;
  }

  layer(name: string): Layer | undefined {
    return this.world
      ? [...this.world.outputs, ...this.world.ports].find((layer) => layer.name === name)
      : undefined;
  }

  select(names: string[]): void {
    this.selected = names;
    this.subject = null;
  }

  /** Returns whether it went well. A fault is shown. */
  private async attempt(fields: object, work: () => Promise<unknown>): Promise<boolean> {
    try {
      checkSize(fields);
      await work();
      return true;
    } catch (fault) {
      this.notice = fault as Fault;
      return false;
    }
  }

  command(call: string, fields: object = {}): Promise<boolean> {
    return this.attempt(fields, () => this.outbox.command(call, fields));
  }

  change(changes: Change[], gesture?: string): Promise<boolean> {
    return this.attempt(changes, () => {
      checkFinite(changes);
      const all = accompanied(this.recipe, changes, this.subject);
      if (this.notice && !this.notice.isGood && this.notice !== STOPPED) this.notice = null;
      return this.outbox.add({
        changes: this.place.site ? intoSite(this.place.site, all, this.state?.recipe) : all,
        gesture,
      });
    });
  }

  /** Into a region or a site, or back out. */
  async go(place: Partial<Whereabouts>): Promise<void> {
    this.isGoing = true;
    if (await this.command("go", { ...this.place, ...place })) this.tab = "Map";
    this.isGoing = false;
  }

  undo(): void {
    if (this.isPlacing) this.stroke = this.stroke.slice(0, -1);
    else if (this.isOffline && this.canUndo) this.outbox.undo();
    else this.command("undo");
  }

  redo(): void {
    if (this.isOffline && this.canRedo) this.outbox.redo();
    else this.command("redo");
  }

  /** Goes to another recipe. The server spares this one. */
  async start(call: "preset" | "import" | "start" | "open", fields: object): Promise<void> {
    const starts = this.starts;
    if ((await this.command(call, fields)) && starts === this.starts) this.showAfresh();
  }

  /** Returns its path in the recipe's folder. */
  async upload(file: File): Promise<string | null> {
    const reply = await fetch(`files/${encodeURIComponent(file.name)}`, { method: "PUT", body: file }).catch(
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
