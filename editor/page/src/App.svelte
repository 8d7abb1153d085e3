<script lang="ts">
  import { SvelteFlowProvider } from "@xyflow/svelte";
  import Graph from "./graph/Graph.svelte";
  import Inspector from "./inspector/Inspector.svelte";
  import { studio } from "./link/studio.svelte";
  import Viewer from "./map/Viewer.svelte";
  import Banners from "./parts/Banners.svelte";
  import BreedDialog from "./parts/BreedDialog.svelte";
  import ConflictDialog from "./parts/ConflictDialog.svelte";
  import ExportDialog from "./parts/ExportDialog.svelte";
  import { enterTyping, hasTyping } from "./parts/fields";
  import Gallery from "./parts/Gallery.svelte";
  import { press } from "./parts/keys";
  import HistoryDialog from "./parts/HistoryDialog.svelte";
  import OpenDialog from "./parts/OpenDialog.svelte";
  import Seeds from "./parts/Seeds.svelte";
  import StillDialog from "./parts/StillDialog.svelte";
  import Trail from "./parts/Trail.svelte";
  import SaveAsDialog from "./parts/SaveAsDialog.svelte";
  import TextView from "./parts/TextView.svelte";
  import TopBar from "./parts/TopBar.svelte";

  let graphShare = $state(0.34);

  $effect(() => localStorage.setItem("showsGraph", String(studio.showsGraph)));

  function onkeydown(event: KeyboardEvent): void {
    const entered = (act: () => unknown) => () => {
      enterTyping();
      act();
    };
    press(event, {
      "mod+s": entered(() => studio.command("save")),
      "mod+shift+s": entered(() => (studio.dialog = "save")),
      "mod+o": entered(() => (studio.dialog = "open")),
      "mod+g": () => (studio.showsGraph = !studio.showsGraph),
      "mod+e": entered(() => (studio.dialog = "export")),
    });
    // A field undoes its own typing, until that is entered.
    if (hasTyping() || (event.target as Element).closest("dialog")) return;
    const redo = (): void => studio.redo();
    press(event, { "mod+z": () => studio.undo(), "mod+shift+z": redo, "mod+y": redo });
  }

  function onbeforeunload(event: BeforeUnloadEvent): void {
    enterTyping();
    if (!studio.outbox.isEmpty) event.preventDefault();
  }

  /** What lies beside elevation, with the world files that end in w, and what other nodes read. */
  const NO_LAND = /\.(prj|hdr|xml|msk|wld|(?!raw)\w+w|(geo)?json|svg|txt|csv|tm[xj]|[ot]tf)$/i;

  /** Elevation files that come together are tiles of one land. */
  async function open(files: File[]): Promise<void> {
    const paths: string[] = [];
    for (const file of files) {
      if (/\.toml$/i.test(file.name)) {
        await studio.start("start", { name: file.name, text: await file.text() });
        continue;
      }
      const path = await studio.upload(file);
      if (!path) continue;
      if (await isLand(file)) paths.push(path);
      else studio.notice = { message: `Kept as ${path}, for a node's path.`, isGood: true };
    }
    if (paths.length) await studio.start("import", { paths });
  }

  async function isLand(file: File): Promise<boolean> {
    const start = await file.slice(0, 1024).text();
    if (/^\W*ncols\s/i.test(start) || start.includes("Fantasy Map Generator output")) return true;
    return !NO_LAND.test(file.name);
  }

  async function ondrop(event: DragEvent): Promise<void> {
    event.preventDefault();
    enterTyping();
    await open([...(event.dataTransfer?.files ?? [])]);
  }

  function resize(event: PointerEvent & { currentTarget: HTMLElement }): void {
    if (event.currentTarget.hasPointerCapture(event.pointerId))
      graphShare = Math.min(0.8, Math.max(0, 1 - event.clientY / innerHeight));
  }
</script>

<svelte:head>
  <title>{studio.isUnsaved ? "• " : ""}{studio.state?.name} – Landwright</title>
</svelte:head>
<svelte:window {onkeydown} {ondrop} ondragover={(event) => event.preventDefault()} {onbeforeunload} />

{#if studio.state}
  {const state = $derived(studio.state)}
  {const world = $derived(studio.world)}
  <TopBar {state} />
  <main style:grid-template-rows="auto 1fr 1px {studio.showsGraph ? `${100 * graphShare}vh` : 'auto'}">
    <Trail />
    {#key studio.starts}
      <section aria-label="View">
        <div class="fill" hidden={studio.tab !== "Map"}><Viewer /></div>
        {#if studio.tab === "Text"}
          <TextView />
        {:else if studio.tab === "3D" && world}
          {#await import("./flight/FlightView.svelte") then { default: FlightView }}<FlightView
              {world}
            />{/await}
        {/if}
        <Banners />
      </section>
      <div
        class={["splitter", { fixed: !studio.showsGraph }]}
        role="separator"
        onpointerdown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onpointermove={resize}
      ></div>
      <section aria-label={studio.showsGraph ? "Graph" : "Seeds"}>
        {#if !state.text}
          <!-- The gallery is open. -->
        {:else if studio.showsGraph}<SvelteFlowProvider><Graph /></SvelteFlowProvider>
        {:else}<Seeds />{/if}
      </section>
    {/key}
    <aside aria-label="Controls"><Inspector /></aside>
  </main>
  {#if state.conflict !== null}
    <ConflictDialog name={state.name} conflict={state.conflict} />
  {:else if studio.dialog === "open"}
    <OpenDialog onfiles={open} />
  {:else if studio.dialog === "gallery" || (!state.text && studio.tab !== "Text")}
    <Gallery onfiles={open} />
  {:else if studio.still}
    <StillDialog still={studio.still} />
  {:else if studio.dialog === "history"}
    <HistoryDialog />
  {:else if studio.dialog === "save"}
    <SaveAsDialog />
  {:else if studio.dialog === "export" && world}
    <ExportDialog {world} />
  {:else if studio.dialog === "breed" && world}
    <BreedDialog {world} node={studio.selected[0]} />
  {/if}
{/if}

<style>
  main {
    flex: 1;
    min-height: 0;
    display: grid;
    grid-template-columns: minmax(0, 1fr) clamp(300px, 19vw, 360px);
  }
  section {
    position: relative;
    grid-column: 1;
    overflow: hidden;
  }
  aside {
    grid-area: 1 / 2 / 5;
    overflow: hidden auto;
    border-left: 1px solid var(--line);
    background: var(--panel);
  }
  .splitter {
    position: relative;
    z-index: 10;
    background: var(--line);
    cursor: row-resize;
  }
  .fixed {
    pointer-events: none;
  }
  .splitter::after {
    content: "";
    position: absolute;
    inset: -6px 0 -3px;
  }
</style>
