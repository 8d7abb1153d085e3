<script lang="ts">
  import Eye from "@lucide/svelte/icons/eye";
  import { Handle, Position, useUpdateNodeInternals, type NodeProps } from "@xyflow/svelte";
  import { whole } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { isViewable, shows } from "../map/layers";
  import Picture from "../parts/Picture.svelte";
  import Prose from "../parts/Prose.svelte";
  import { OUTPUTS } from "../recipe/recipe";
  import { CARD, colour, shownPorts } from "./layout";

  const THUMBNAIL = 64;
  const { id, selected }: NodeProps = $props();
  const { inputs, outputs } = $derived(shownPorts(studio.recipe, id, selected));
  const layers = $derived(
    studio.recipe
      .outputs(id)
      .flatMap(({ name }) => studio.layer(`${id}.${name}`) ?? [])
      .filter(isViewable),
  );
  const pictured = $derived(layers.slice(0, 1).find((layer) => shows(layer, "raster", "thumbnail")));
  const isViewed = $derived(studio.viewing.startsWith(`${id}.`));
  const fault = $derived(
    studio.faults.find(({ keys = [] }) =>
      id === OUTPUTS ? keys[0] === "outputs" : keys[0] === "nodes" && keys[1] === id,
    ),
  );
  const handles = $derived(JSON.stringify([inputs, outputs]));
  const measure = useUpdateNodeInternals();

  let measured: string | undefined;

  // The graph measures a new card itself, together with all the others.
  $effect(() => {
    if (measured && measured !== handles) measure(id);
    measured = handles;
  });
</script>

<div
  class={["card", { selected, faulty: fault }]}
  style:width="{CARD.width}px"
  style:--row="{CARD.row}px"
  data-node={id}
>
  <header class="row" style:height="{CARD.head}px">
    {#if layers.length}
      <button
        class="thumbnail nodrag"
        aria-label="Show {id}"
        title={isViewed ? "Show the finished land" : "Show this on the map"}
        aria-pressed={isViewed}
        onclick={() => ([studio.viewing, studio.tab] = [isViewed ? "preview" : layers[0].name, "Map"])}
      >
        {#if pictured && studio.world}<Picture
            call="thumbnail"
            fields={{ stamp: pictured.stamp, window: whole(studio.world, THUMBNAIL) }}
          />{/if}
        <span class={{ bare: !pictured }}><Eye /></span>
      </button>
    {/if}
    <div class={["grow", { indented: !layers.length }]}>
      <b class="clipped">{id === OUTPUTS ? "Outputs" : id}</b>
      <small class="clipped muted">
        {id === OUTPUTS ? "what is written" : studio.recipe.nodes.get(id)?.op}
      </small>
    </div>
  </header>
  <div class="ports">
    {#each [inputs, outputs] as ports, side (side)}
      <div class={{ outputs: side }}>
        {#each ports as { name, type } (name)}
          {const isGap = $derived(!side && fault && studio.recipe.hasGap(id, name))}
          <div
            class={["port", { gap: isGap }]}
            title="{name}: {type}"
            style:--colour={isGap ? "var(--danger)" : colour(type)}
          >
            <Handle
              id={name}
              type={side ? "source" : "target"}
              position={side ? Position.Right : Position.Left}
            />
            <div class="clipped">{name}</div>
          </div>
        {/each}
      </div>
    {/each}
  </div>
  {#if fault}<p><Prose text={fault.message} /></p>{/if}
</div>

<style>
  .card {
    border: 1px solid #444a55;
    border-radius: 8px;
    background: var(--raised);
    box-shadow: 0 2px 8px #0006;
  }
  .faulty {
    border-color: var(--danger);
  }
  .selected {
    outline: 2px solid var(--accent);
  }
  header {
    padding: 0 5px;
    gap: 7px;
  }
  b,
  small {
    display: block;
    line-height: 1.25;
  }
  b {
    font-size: 15px;
    font-weight: 600;
  }
  small {
    font-size: 12px;
  }
  .indented {
    padding-left: 5px;
  }
  .thumbnail {
    position: relative;
    flex: none;
    width: 42px;
    height: 42px;
    padding: 0;
    border: 0;
    overflow: hidden;
    background: var(--deep);
  }
  .thumbnail span {
    position: absolute;
    inset: 0;
    display: grid;
    place-content: center;
    background: #0007;
    opacity: 0;
  }
  .thumbnail:hover span,
  .thumbnail .bare {
    opacity: 1;
  }
  .thumbnail[aria-pressed="true"] span {
    opacity: 1;
    color: var(--accent);
  }
  .ports {
    display: flex;
    justify-content: space-between;
    padding-bottom: 4px;
    font-size: 12px;
    color: #c3c8d0;
  }
  .ports > div {
    min-width: 0;
  }
  .outputs {
    text-align: right;
  }
  .port {
    position: relative;
    padding: 0 2px 0 9px;
    line-height: var(--row);
  }
  .gap {
    color: var(--danger);
  }
  .outputs .port {
    padding: 0 9px 0 2px;
  }
  .port :global(.svelte-flow__handle) {
    width: 11px;
    height: 11px;
    border: 2px solid var(--deep);
    background: var(--colour);
  }
  .port :global(.svelte-flow__handle::after) {
    content: "";
    position: absolute;
    inset: -5px -10px;
  }
  p {
    padding: 4px 8px 6px;
    font-size: 12px;
    color: var(--danger);
    overflow-wrap: anywhere;
  }
</style>
