<script lang="ts">
  import Landmark from "@lucide/svelte/icons/landmark";
  import MountainSnow from "@lucide/svelte/icons/mountain-snow";
  import PaintBucket from "@lucide/svelte/icons/paint-bucket";
  import Route from "@lucide/svelte/icons/route";
  import Trees from "@lucide/svelte/icons/trees";
  import Wind from "@lucide/svelte/icons/wind";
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
    peak: MountainSnow,
    smooth: Wind,
    road: Route,
    forest: Trees,
    material: PaintBucket,
    ruin: Landmark,
  };
  const MATERIALS = ["grass", "dirt", "sand", "gravel", "rock", "mud", "snow"];
  const { pens, world }: { pens: Pens; world: World } = $props();
  const offered = $derived(
    // Land is drawn in the world's own metres. A region has others, and a town only borrows its land.
    studio.place.site || studio.place.region
      ? []
      : PENS.filter(({ needs }) =>
          needs ? studio.recipe.first(needs) : world.ground && !world.isEndless && !world.isPlanet,
        ),
  );
</script>

{#if offered.length}
  <div class="float pens" role="toolbar" aria-label="Pens">
    <button
      class="plain"
      title="Move and select (Esc)"
      aria-pressed={!pens.pen}
      onclick={() => pens.take(null)}
    >
      <Hand />Move
    </button>
    {#each offered as pen (pen.name)}
      {const Icon = $derived(ICONS[pen.name])}
      <button
        class="plain"
        title="{title(pen.name)}: {pen.hint.toLowerCase()}"
        aria-pressed={pens.pen === pen}
        onclick={() => pens.take(pen)}
      >
        <Icon />{title(pen.name)}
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
    {#if pens.pen.name === "material"}<select aria-label="Layer to paint" bind:value={pens.material}>
        {#each MATERIALS as name (name)}<option>{name}</option>{/each}
      </select>{/if}
    {#if pens.pen.height}<label class="row">
        Height <input type="number" step="any" placeholder="auto" bind:value={pens.height} /> m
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
    max-height: calc(100% - 56px);
    overflow: hidden auto;
  }
  .pens button {
    justify-content: start;
    min-height: 27px;
  }
  .settings {
    top: 10px;
    left: 110px;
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
