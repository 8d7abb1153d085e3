<script lang="ts">
  import { MOST_SIZE, type Fault, type Progress, type World } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import FaultNote from "./FaultNote.svelte";
  import Modal from "./Modal.svelte";
  import Prose from "./Prose.svelte";
  import { estimate, TARGETS } from "./targets";
  import { distance, sentence } from "./words";

  interface Report {
    folder: string;
    files: string[];
    exports: { target: string; folder: string; files: string[]; instructions: string }[];
    notes: string[];
  }
  const MOST_LISTED = 8;

  const { world }: { world: World } = $props();
  const { site, region } = studio.place;
  const memory = `export ${studio.state?.file} ${site ?? Boolean(region)}`;
  const last: { targets?: string[]; size?: number; folder?: string } = JSON.parse(
    localStorage.getItem(memory) ?? "{}",
  );
  const listed = studio.recipe.at(["build", "exports"]);
  let ticked = $state(
    studio.wantedTarget
      ? [studio.wantedTarget]
      : (last.targets ?? (Array.isArray(listed) ? listed.map(String) : [])),
  );
  studio.wantedTarget = null;
  let size = $state(last.size ?? studio.world!.size);
  let folder = $state(last.folder ?? (site ? `out-${site}` : region ? "out-region" : "out"));
  /** Those that can work for this world, at this size. */
  let offered: string[] | null = $state.raw(null);
  const targets = $derived(ticked.filter((target) => offered?.includes(target)));
  let isCropped = $state(false);
  let running: AbortController | null = $state(null);
  let progress: Progress | null = $state(null);
  let fault: Fault | null = $state(null);
  let report: Report | null = $state(null);

  const sizes = $derived(
    [...new Set([size, world.size, ...[256, 512, 1024, 2048, 4096, 8192, 16384]])].sort((a, b) => a - b),
  );
  /** What the map shows of the world, if anything: metres from the north-west corner, a width and a height. */
  const part = $derived.by(() => {
    if (!studio.mapBounds) return null;
    const [[west, south], [east, north]] = studio.mapBounds;
    return east > west && north > south ? [west, world.extent[1] - north, east - west, north - south] : null;
  });

  /** `size` samples along that part's longer side. A request counts them across the world's width. */
  const request = $derived.by(() => {
    if (!isCropped || !part) return { size, window: null };
    const columns = Math.min(MOST_SIZE, Math.ceil((size * world.extent[0]) / Math.max(part[2], part[3])));
    const spacing = world.extent[0] / columns;
    const span = (axis: number): number[] => {
      const [start, count, all] = [part[axis], part[axis + 2], world.extent[axis]].map((metres) =>
        Math.round(metres / spacing),
      );
      const kept = Math.max(1, Math.min(count, size));
      return [world.isEndless ? start : Math.max(0, Math.min(start, all - kept)), kept];
    };
    const [[x, width], [y, height]] = [span(0), span(1)];
    return { size: columns, window: [x, y, width, height] };
  });

  const samples = $derived(
    request.window
      ? request.window[2] * request.window[3]
      : size ** 2 * (world.area ? 1 : world.extent[1] / world.extent[0]),
  );
  $effect(() => localStorage.setItem(memory, JSON.stringify({ targets: ticked, size, folder })));
  $effect(() => {
    const [fields, abort] = [{ targets: [], folder: "", ...request }, new AbortController()];
    studio.outbox
      .flush()
      .then(() => studio.link.call<string[]>("targets", fields, { signal: abort.signal }))
      .then(
        ({ head }) => (offered = head),
        (caught: Fault) => caught.isCancelled || ([offered, fault] = [[], caught]),
      );
    return () => abort.abort();
  });

  const order = $derived({ targets, folder, ...request });
  /** The last that was tried. Another order may have other files in its way. */
  let tried = $state("");

  async function run(force: boolean): Promise<void> {
    [running, progress, fault, tried] = [new AbortController(), null, null, JSON.stringify(order)];
    const options = { signal: running.signal, onProgress: (now: Progress) => (progress = now) };
    try {
      await studio.outbox.flush();
      report = (await studio.link.call<Report>("export", { ...order, force }, options)).head;
    } catch (caught) {
      fault = (caught as Fault).isCancelled ? { message: "the export was stopped" } : (caught as Fault);
    }
    running = null;
  }

  function close(): void {
    running?.abort();
    studio.dialog = null;
  }
</script>

{#snippet written(folder: string, files: string[])}
  <p class="row">
    <span class="grow">The files are in <b>{folder}</b></span><button
      onclick={() => studio.link.call("reveal", { folder }).catch((caught) => (fault = caught))}
    >
      Show the folder
    </button>
  </p>
  <pre class="muted">{files.slice(0, MOST_LISTED).join("   ")}{files.length > MOST_LISTED
      ? ` and ${files.length - MOST_LISTED} more`
      : ""}</pre>
{/snippet}

<Modal title={report ? "Exported" : "Export"} width={760} onclose={close}>
  {#if report}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <div class="stack results" tabindex="0">
      {#each report.notes as note, index (index)}<p><Prose text={sentence(note)} /></p>{/each}
      {#each report.exports as { target, folder, files, instructions } (target)}
        <section class="stack" aria-label={TARGETS[target]?.name ?? target}>
          <h3>{TARGETS[target]?.name ?? target}</h3>
          {@render written(folder, files)}
          <pre>{instructions}</pre>
        </section>
      {/each}
      {#if report.exports.length}<h3>The recipe's own outputs</h3>{/if}
      {@render written(report.folder, report.files)}
    </div>
    {#if fault}<FaultNote {fault} />{/if}
    <footer class="row"><button class="primary" onclick={close}>Done</button></footer>
  {:else}
    <p class="muted">
      This saves the recipe and writes its outputs: {world.outputs.map(({ name }) => name).join(", ")}.
    </p>
    <fieldset class="stack" disabled={running !== null}>
      <h3>Also make files for</h3>
      <div class="targets">
        {#each offered ?? [] as target (target)}
          <label class="row">
            <input type="checkbox" value={target} bind:group={ticked} /><b>
              {TARGETS[target]?.name ?? target}
            </b><span class="muted">{TARGETS[target]?.about}</span>
          </label>
        {/each}
      </div>
      <div class="row">
        <label class="row" hidden={!world.ground}>
          Size <select bind:value={size}>
            {#each sizes as choice (choice)}<option value={choice}>{choice}</option>{/each}
          </select>
        </label>
        <span class="muted grow">
          {#if world.ground}{distance((request.window ? world.extent[0] : world.builtWidth) / request.size)} a sample{/if}
        </span>
        <label class="row">Folder <input bind:value={folder} /></label>
      </div>
      <label class="row" hidden={!world.ground}>
        <input type="checkbox" bind:checked={isCropped} disabled={!part} />Only the part that the map shows
      </label>
    </fieldset>
    {#if fault}<div class="results"><FaultNote {fault} /></div>{/if}
    <footer class="row">
      {#if running}
        <span class="muted">{sentence(progress?.task ?? "starting")}</span>
        <progress aria-label="Exporting" class="grow" value={progress?.done ?? 0}></progress>
        <button onclick={() => running?.abort()}>Cancel</button>
      {:else}
        <span class="muted grow">{world.ground ? estimate(targets, samples) : ""}</span>
        {#if fault?.canForce && tried === JSON.stringify(order)}
          <button onclick={() => run(true)}>Replace them and export</button>
        {/if}
        <button class="primary" disabled={!offered} onclick={() => run(false)}>Save and export</button>
      {/if}
    </footer>
  {/if}
</Modal>

<style>
  fieldset {
    margin: 0;
    padding: 0;
    border: 0;
  }
  .targets {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 6px;
  }
  .targets label {
    padding: 8px;
    border: 1px solid var(--line);
    border-radius: 6px;
    cursor: pointer;
  }
  .targets label:has(:checked) {
    border-color: var(--accent);
  }
  section {
    margin-bottom: 12px;
  }
  .results {
    overflow: auto;
  }
  footer {
    justify-content: flex-end;
  }
</style>
