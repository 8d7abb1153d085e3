<script lang="ts">
  import { untrack } from "svelte";
  import type { Layer, Point, World } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { amount, distance } from "../parts/words";
  import Drawing from "./Drawing.svelte";
  import { Pan } from "./pan.svelte";
  import PenBar from "./PenBar.svelte";
  import { Pens } from "./pens.svelte";
  import Readout from "./Readout.svelte";
  import Shapes from "./Shapes.svelte";
  import { Tiles } from "./tiles";
  import Zoom from "./Zoom.svelte";

  const {
    world,
    base,
    overlays,
    showsDrawing,
  }: { world: World; base?: Layer; overlays: Layer[]; showsDrawing: boolean } = $props();
  const SOUGHT_ZOOM = 4;
  /** Of a planet's equator. */
  const WIDEST_REGION = 0.1;

  const pan = new Pan();
  const pens = new Pens(pan);
  let canvas: HTMLCanvasElement;
  let cursor: Point | null = $state.raw(null);
  let range: Point | null = $state.raw(null);
  let status = $state({ shown: "", isComplete: false });
  let frame = 0;

  const tiles = new Tiles((head) => {
    if (head) [range, studio.notes] = [head.range, head.notes];
    paint();
  });
  const isInside = $derived(
    cursor &&
      (world.isEndless || (cursor as Point).every((along, axis) => along >= 0 && along < world.extent[axis])),
  );
  const bar = $derived.by(() => {
    const power = 10 ** Math.floor(Math.log10(110 * pan.unit));
    return power * [5, 2, 1].find((step) => step * power <= 110.01 * pan.unit)!;
  });

  function paint(): void {
    status = { shown: tiles.shown, isComplete: tiles.isComplete };
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      if (!canvas) return;
      [canvas.width, canvas.height] = [pan.width, pan.height].map((side) =>
        Math.round(side * devicePixelRatio),
      );
      tiles.paint(canvas.getContext("2d")!, pan);
    });
  }

  $effect.pre(() => {
    [pan.extent, pan.home] = [world.extent, world.area];
  });

  $effect(() => {
    if (studio.sought && pan.width) untrack(() => pan.goTo(studio.sought!.at, SOUGHT_ZOOM));
  });

  /** A flat map of what the view shows, as wide as a region may be. */
  function openRegion(): void {
    const [longitude, latitude] = pan.centre.map(
      (along, axis) => (360 * along) / world.extent[0] - [180, 90][axis],
    );
    const center = [longitude, Math.max(-80, Math.min(80, latitude))].map((angle) =>
      Number(angle.toFixed(2)),
    ) as Point;
    const extent = Number(Math.min(pan.height * pan.unit, WIDEST_REGION * world.extent[0]).toPrecision(2));
    studio.go({ region: { center, extent } });
  }

  $effect(() => {
    const isSeen = pan.width > 0 && pan.height > 0 && !studio.isOffline;
    const [bounds, stamp] = [pan.bounds, isSeen ? base?.stamp : undefined, studio.isDragging];
    untrack(() => {
      const within = (at: Point): Point =>
        at.map((along, axis) =>
          world.isEndless ? along : Math.min(Math.max(along, 0), world.extent[axis]),
        ) as Point;
      if (isSeen) studio.mapBounds = [within(bounds[0]), within(bounds[1])];
      tiles.want(stamp, world, pan);
      paint();
    });
  });
  $effect(() => () => tiles.want(undefined, world, pan));
</script>

<svelte:window onkeydowncapture={(event) => studio.tab === "Map" && pens.onkeydown(event)} />

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  class={["fill map", { drawing: pens.pen }]}
  role="application"
  aria-label="Map"
  tabindex="0"
  onkeydown={pan.keys}
  aria-busy={!status.isComplete}
  data-stamp={status.shown}
  bind:this={pan.element}
  bind:clientWidth={pan.width}
  bind:clientHeight={pan.height}
  onwheel={pan.wheel}
  onpointerdown={(event) =>
    pens.pen && event.button === 0 ? pens.press(event) : pan.grab(event, () => (studio.subject = null))}
  onpointermove={({ clientX, clientY }) => (cursor = pan.fromWindow([clientX, clientY]))}
  onpointerleave={() => (cursor = null)}
  ondblclick={() => (pens.pen ? pens.finish() : cursor && pan.zoom(2, cursor))}
  oncontextmenu={(event) => event.preventDefault()}
>
  <canvas class={["fill", { stale: !base }]} bind:this={canvas}></canvas>
  {#if pan.width && pan.height}
    <svg class="fill">
      {#each overlays as layer (layer.name)}<Shapes {layer} {world} {pan} />{/each}
      {#if showsDrawing || pens.pen}<Drawing {pan} {pens} {cursor} />{/if}
    </svg>
  {/if}
</div>
{#if base && !status.shown && !studio.faults.length}<p class="centre">Building the land…</p>{/if}
<PenBar {pens} {world} />
{#if world.isPlanet}<button class="float closer" onclick={openRegion}>Look closer at the middle</button>{/if}
{#if cursor && isInside}<Readout {world} viewed={base} {cursor} unit={pan.unit} />{/if}
{#if pan.width && pan.height}
  <div class="legend">
    {#if range}<div class="float row">{amount(range[0], 3)}<i></i>{amount(range[1], 3)}</div>{/if}
    <div class="scale" style:width="{bar / pan.unit}px">{distance(bar)}</div>
  </div>
{/if}
<Zoom {pan} />

<style>
  .map {
    --handles: visiblePainted;
    cursor: grab;
    touch-action: none;
    user-select: none;
  }
  .drawing {
    --handles: none;
    cursor: crosshair;
  }
  svg {
    pointer-events: none;
  }
  .closer {
    bottom: 10px;
    left: 50%;
    translate: -50%;
    padding: 0 12px;
  }
  .stale {
    opacity: 0.3;
  }
  .legend {
    position: absolute;
    right: 12px;
    bottom: 56px;
    display: grid;
    justify-items: end;
    gap: 6px;
    font-size: 11.5px;
    pointer-events: none;
  }
  .legend .float {
    position: static;
    padding: 2px 8px;
  }
  i {
    width: 90px;
    height: 8px;
    background: linear-gradient(90deg, #211c45, #334a80, #29808f, #54b07d, #b8d46b, #fcf2bf);
  }
  .scale {
    border-bottom: 2px solid #fff;
    text-align: center;
    filter: drop-shadow(0 0 1.5px #000) drop-shadow(0 0 1px #000);
  }
</style>
