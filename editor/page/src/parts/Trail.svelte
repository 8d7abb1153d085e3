<!-- Where the editor is, with the way back out, and the way down to the graph. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import Workflow from "@lucide/svelte/icons/workflow";
  import type { Whereabouts } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { distance } from "./words";

  /** The outputs that are worth a button of their own. */
  const SHEETS = { preview: "Land", map: "Paper map", plan: "Plan", gazetteer: "Gazetteer" };

  const sheets = $derived(Object.entries(SHEETS).filter(([name]) => studio.layer(name)));
  const steps = $derived.by(() => {
    const { region, site } = studio.place;
    const steps: [string, Whereabouts][] = [["World", { region: null, site: null }]];
    if (region) steps.push([`Region of ${distance(region.extent)}`, { region, site: null }]);
    if (site) steps.push([studio.world?.title || site, { region, site }]);
    return steps;
  });
  const hint = $derived.by(() => {
    if (studio.isGoing) return "On the way…";
    if (studio.place.site)
      return studio.isInTown
        ? "Click a marked place to rename it."
        : "Click a room to read it, rename it or add a note.";
    if (studio.recipe.first("settlements"))
      return "Click a town (white) or a ruin or cave (dark) to rename it, or go inside.";
    return studio.world?.ground && !studio.world.isEndless && !studio.world.isPlanet
      ? "Shape it with the controls at the right, or the pens at the left."
      : "";
  });
</script>

<nav class="row" aria-label="Trail">
  {#each steps as [name, place], index (index)}
    {#if index + 1 < steps.length}<button class="plain" onclick={() => studio.go(place)}>
        {name}
      </button><ChevronRight />
    {:else}<b aria-current="location">{name}</b>{/if}
  {/each}
  <span class="grow muted clipped">{hint}</span>
  {#each sheets.length > 1 ? sheets : [] as [name, label] (name)}
    <button
      class="plain"
      aria-pressed={studio.viewing === name}
      onclick={() => ([studio.viewing, studio.tab] = [name, "Map"])}
    >
      {label}
    </button>
  {/each}
  <button
    class="plain"
    aria-pressed={studio.showsGraph}
    title="The nodes that make it (Ctrl+G)"
    onclick={() => {
      studio.showsGraph = !studio.showsGraph;
      studio.select([]);
    }}
  >
    <Workflow />Graph
  </button>
</nav>

<style>
  nav {
    grid-column: 1;
    height: 34px;
    padding: 0 8px;
    gap: 2px;
    border-bottom: 1px solid var(--line);
    white-space: nowrap;
  }
  b {
    padding: 0 14px 0 7px;
  }
  button:not([aria-pressed]) {
    color: var(--accent);
  }
</style>
