<!-- Chooses the layers, and the view that suits them. -->
<script lang="ts">
  import Layers from "@lucide/svelte/icons/layers";
  import type { Layer, World } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { isViewable, OVERLAYS, shows } from "./layers";
  import Gazetteer from "./Gazetteer.svelte";
  import LevelView from "./LevelView.svelte";
  import MapView from "./MapView.svelte";
  import SheetView from "./SheetView.svelte";

  const USUAL = [
    "roads",
    "settlements",
    "sites",
    "streets",
    "walls",
    "works",
    "buildings",
    "places",
    "drawing",
  ];
  /** A broken recipe leaves the last picture, dimmed. */
  let world: World | null = $state.raw(null);
  $effect.pre(() => {
    if (studio.world) world = studio.world;
  });
  const outputs = $derived(studio.world?.outputs ?? []);
  const ground = $derived(
    outputs.find(({ name }) => name === "preview") ??
      outputs.find((layer) => shows(layer, "raster") && layer.name !== "nothing"),
  );
  const viewed = $derived(
    studio.layer(studio.viewing) ?? outputs.find(({ type }) => type === "level") ?? ground,
  );
  const shaped = $derived(outputs.filter((layer) => shows(layer, ...OVERLAYS)));
  const isShown: Record<string, boolean> = $state(Object.fromEntries(USUAL.map((name) => [name, true])));
  const overlays = $derived.by(() => {
    const layers = [
      ...shaped.filter(({ name }) => isShown[name]),
      ...(viewed && shows(viewed, ...OVERLAYS) ? [viewed] : []),
    ];
    const order = (layer: Layer): number => OVERLAYS.findIndex((view) => shows(layer, view));
    return [...new Set(layers)].sort((a, b) => order(a) - order(b));
  });
  const choices = $derived([
    ...new Set([
      ...outputs.filter((layer) => isViewable(layer) && !shaped.includes(layer)),
      ...(viewed ? [viewed] : []),
    ]),
  ]);
  const toggles = $derived([
    ...shaped.map(({ name }) => name),
    ...(studio.recipe.first("draw", "sculpt", "road") ? ["drawing"] : []),
  ]);
  const isSheet = $derived(shows(viewed, "sheet"));
  let isOpen = $state(false);
</script>

{#if world}
  <div class="fill" hidden={isSheet}>
    <MapView
      {world}
      base={shows(viewed, "raster") ? viewed : ground}
      {overlays}
      showsDrawing={isShown.drawing && !studio.place.site && !studio.place.region}
    />
  </div>
  {#if viewed && isSheet}
    {#key viewed.name}
      {#if viewed.type === "level"}<LevelView layer={viewed} />
      {:else if viewed.type === "gazetteer"}<Gazetteer {world} layer={viewed} />
      {:else}<SheetView {world} layer={viewed} />{/if}
    {/key}
  {/if}
  {#if viewed && shows(viewed, "solid") && !isSheet}
    <div class="float solid">
      <button onclick={() => (studio.tab = "3D")}>Show {viewed.name} in 3D</button>
    </div>
  {/if}
  <div class="float">
    <div class="row">
      <select
        class="grow"
        aria-label="Layer"
        value={viewed?.name}
        onchange={({ currentTarget }) => (studio.viewing = currentTarget.value)}
      >
        {#each choices as { name } (name)}<option>{name}</option>{/each}
      </select>
      {#if toggles.length && !isSheet}<button
          class="plain"
          aria-label="Overlays"
          title="Overlays"
          aria-pressed={isOpen}
          onclick={() => (isOpen = !isOpen)}
        >
          <Layers />
        </button>{/if}
    </div>
    {#each isOpen && !isSheet ? new Set(toggles) : [] as name (name)}
      <label class="row"><input type="checkbox" bind:checked={isShown[name]} />{name}</label>
    {/each}
  </div>
{/if}

<style>
  .float {
    top: 10px;
    right: 10px;
  }
  .solid {
    top: 56px;
  }
  .float > .row {
    gap: 3px;
  }
  select {
    min-width: 110px;
    height: 28px;
  }
  label {
    padding: 3px 2px;
  }
</style>
