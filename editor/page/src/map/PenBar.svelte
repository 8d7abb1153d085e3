<script lang="ts">
  import Brush from "@lucide/svelte/icons/brush";
  import Castle from "@lucide/svelte/icons/castle";
  import Hand from "@lucide/svelte/icons/hand";
  import LandPlot from "@lucide/svelte/icons/land-plot";
  import Lasso from "@lucide/svelte/icons/lasso";
  import Mountain from "@lucide/svelte/icons/mountain";
  import Shovel from "@lucide/svelte/icons/shovel";
  import Spline from "@lucide/svelte/icons/spline";
  import type { Component } from "svelte";
  import type { World } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { title } from "../parts/words";
  import { PENS, type Pens } from "./pens.svelte";

  const ICONS: Record<string, Component> = {
    ridge: Mountain,
    valley: Shovel,
    river: Spline,
    coast: Lasso,
    brush: Brush,
    site: LandPlot,
    town: Castle,
  };
  const { pens, world }: { pens: Pens; world: World } = $props();
  const offered = $derived(
    PENS.filter(({ name }) =>
      name === "town" ? studio.recipe.first("settlements") : !world.isEndless && !world.isPlanet,
    ),
  );
</script>

{#if offered.length}
  <div class="float pens" role="toolbar" aria-label="Pens">
    <button
      class="plain"
      aria-label="Move"
      title="Move and select (Esc)"
      aria-pressed={!pens.pen}
      onclick={() => pens.take(null)}
    >
      <Hand />
    </button>
    {#each offered as pen (pen.name)}
      {const Icon = $derived(ICONS[pen.name])}
      <button
        class="plain"
        aria-label={title(pen.name)}
        title="{title(pen.name)}: {pen.hint.toLowerCase()}"
        aria-pressed={pens.pen === pen}
        onclick={() => pens.take(pen)}
      >
        <Icon />
      </button>
    {/each}
  </div>
{/if}
{#if pens.pen}
  <div class="float row settings">
    <b>{title(pens.pen.name)}</b>
    <span class="muted">
      {studio.stroke.length ? "Enter ends it, and Backspace takes a corner back" : pens.pen.hint}
    </span>
    {#if pens.pen.height}<label class="row">
        Height <input type="number" step="any" bind:value={pens.height} /> m
      </label>{/if}
    {#if pens.pen.isWide}<label class="row">
        Width <input type="number" step="any" min="0" bind:value={pens.width} /> m
      </label>{/if}
  </div>
{/if}

<style>
  .pens {
    top: 10px;
    left: 10px;
    display: grid;
    gap: 2px;
  }
  .settings {
    top: 10px;
    left: 54px;
    height: 36px;
    padding: 0 12px;
    gap: 12px;
  }
  label {
    gap: 5px;
  }
  input {
    width: 76px;
  }
</style>
