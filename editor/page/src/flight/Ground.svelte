<script lang="ts">
  import SlidersHorizontal from "@lucide/svelte/icons/sliders-horizontal";
  import { untrack } from "svelte";
  import type { WebGLRenderer } from "three";
  import type { Point, World } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { drag } from "../map/pan.svelte";
  import PenBar from "../map/PenBar.svelte";
  import { Pens } from "../map/pens.svelte";
  import { isTaken, press } from "../parts/keys";
  import { distance } from "../parts/words";
  import { QUALITIES } from "./lattice";
  import { FOCUS, MODES, Rig, type Mode } from "./rig";
  import { Terrain, type Settings } from "./terrain";

  const HINTS: Record<Mode, string> = {
    Orbit: "Drag to turn, right-drag to move, scroll to zoom",
    Fly: "Drag to look. W A S D move, E and Q rise and sink, Shift hurries",
    Walk: "Drag to look. W A S D walk, Shift runs",
  };
  /** A slow frame moves the eye no further than this. */
  const LONGEST_STEP_S = 1;
  /** Where the CPU draws, it has tiles to make too: the time between frames that only show new ones. */
  const THRIFTY_MS = 1500;
  /** There, frames are coarse until the view has been still for this long. */
  const STILL_MS = 250;

  const { world, renderer, size }: { world: World; renderer: WebGLRenderer; size: number[] } = $props();
  const rig = untrack(() => new Rig(world));
  const settings: Settings = $state({ frustum: true, occlusion: true, showsRings: false, sun: 250 });
  const isThrifty = untrack(() => !renderer.getContextAttributes()?.antialias);
  let quality = $state(isThrifty ? "Fast" : "Fine");
  let terrain: Terrain | undefined;
  let mode = $state(rig.mode);
  let status = $state({ triangles: 0, tiles: 0, copies: 0, clearance: 0, place: "", isBusy: true });
  let isOpen = $state(false);
  let element: HTMLElement;
  const pens = new Pens({
    get unit() {
      return (rig.distance || 10 * rig.clearance()) / FOCUS / size[1];
    },
    fromWindow([x, y]) {
      const { left, top, width, height } = element.getBoundingClientRect();
      return rig.pick([(x - left - width / 2) / height, (top + height / 2 - y) / height]);
    },
  });
  const stroke = $derived(
    status.place
      ? studio.stroke
          .map((point) => rig.project(point))
          .filter((point): point is Point => point !== null)
          .map(([right, up]) => [size[0] / 2 + right * size[1], (0.5 - up) * size[1]])
      : [],
  );
  let [frame, lastFrame, timer] = [0, 0, 0];

  function redraw(isSharp = !isThrifty): void {
    clearTimeout(timer);
    cancelAnimationFrame(frame);
    [frame, timer, status.isBusy] = [requestAnimationFrame((now) => draw(now, isSharp)), 0, true];
  }

  function onArrival(isFirst: boolean): void {
    if (!isThrifty || isFirst || terrain?.isComplete) redraw();
    else timer ||= setTimeout(redraw, THRIFTY_MS);
  }

  function draw(now: number, isSharp: boolean): void {
    if (!terrain) return;
    const seconds = lastFrame ? Math.min((now - lastFrame) / 1000, LONGEST_STEP_S) : 1 / 60;
    const ratio = isSharp ? Math.min(devicePixelRatio, 2) : 0.5;
    if (renderer.getPixelRatio() !== ratio) renderer.setDrawingBufferSize(size[0], size[1], ratio);
    rig.step(seconds);
    const clearance = rig.clearance();
    const triangles = terrain.draw(
      [world.ground, world.standing].map((stamp) => (studio.isOffline ? "" : (stamp ?? ""))),
      rig,
      settings,
      isThrifty ? LONGEST_STEP_S : seconds,
    );
    const isLive =
      rig.isMoving || terrain.rings.isGrowing || Math.abs(rig.clearance() / clearance - 1) > 0.01;
    const { store, standing, isComplete } = terrain;
    status = {
      triangles,
      tiles: store.count,
      copies: standing.copies,
      clearance,
      place: String(rig),
      isBusy: isLive || !isSharp || !isComplete,
    };
    lastFrame = isLive ? now : 0;
    if (isLive) redraw();
    else if (!isSharp && isComplete) timer = setTimeout(redraw, STILL_MS, true);
  }

  function restore(): void {
    rig.restore(location.hash.slice(1));
    mode = rig.mode;
    redraw();
  }

  function act(work: () => void): void {
    work();
    mode = rig.mode;
    redraw();
  }

  function onkeydown(event: KeyboardEvent): void {
    if (isTaken(event) || event.ctrlKey || event.metaKey || event.repeat) return;
    press(event, { f: () => rig.fit() });
    act(() => rig.held.add(event.code));
  }

  function grab(event: PointerEvent): void {
    if (pens.pen && event.button === 0) return pens.press(event);
    let [x, y] = [event.clientX, event.clientY];
    const move = ([toX, toY]: number[]): void => {
      act(() =>
        event.button || event.shiftKey
          ? rig.slide((toX - x) / size[1], (toY - y) / size[1])
          : rig.turn(toX - x, toY - y),
      );
      [x, y] = [toX, toY];
    };
    drag(event, move, () => {});
  }

  restore();
  $effect(() => {
    const own = new Terrain(
      renderer,
      untrack(() => world),
      QUALITIES[quality],
      onArrival,
    );
    [terrain, rig.ground] = [own, (x, z) => own.rings.height(x, z)];
    untrack(redraw);
    return () => {
      own.dispose();
      terrain = undefined;
    };
  });
  $effect(() => {
    void [world.ground, world.standing, size, studio.isOffline, studio.isDragging, { ...settings }];
    untrack(redraw);
  });
  // The address holds the view, so that a reload or a link returns to it.
  $effect(() => {
    const { place } = status;
    const timer = setTimeout(() => place && history.replaceState(null, "", `#${place}`), 300);
    return () => clearTimeout(timer);
  });
  $effect(() => () => history.replaceState(null, "", location.pathname));
</script>

<svelte:window
  {onkeydown}
  onkeydowncapture={(event) => pens.onkeydown(event)}
  onkeyup={({ code }) => rig.held.delete(code)}
  onblur={() => rig.held.clear()}
  onhashchange={restore}
/>

<div
  class={["fill ground", { drawing: pens.pen }]}
  bind:this={element}
  ondblclick={() => pens.finish()}
  role="application"
  aria-label="3D view"
  aria-busy={status.isBusy}
  data-triangles={status.triangles}
  data-tiles={status.tiles}
  data-copies={status.copies}
  data-place={status.place}
  onpointerdown={grab}
  onwheel={(event) => act(() => rig.zoom(event.deltaY / 600))}
  oncontextmenu={(event) => event.preventDefault()}
>
  <svg class="fill"><polyline points={stroke.join(" ")} /></svg>
</div>
<PenBar {pens} {world} />
{#if !status.triangles && !status.tiles}<p class="centre">
    {world.ground ? "Building the land…" : "The 3D view shows the output named height. This recipe has none."}
  </p>{/if}
<div class="float row modes">
  {#each MODES as name (name)}<button
      class="plain"
      aria-pressed={mode === name}
      onclick={() => act(() => rig.setMode(name))}
    >
      {name}
    </button>{/each}
  <button class="plain" title="Show it all (F)" onclick={() => act(() => rig.fit())}>Show it all</button>
  <button onclick={() => (studio.still = { title: "Picture", target: "render", settings: rig.shot() })}>
    Render this view
  </button>
</div>
<div class="float settings">
  <button
    class="plain"
    aria-label="View settings"
    title="View settings"
    aria-pressed={isOpen}
    onclick={() => (isOpen = !isOpen)}
  >
    <SlidersHorizontal />
  </button>
  {#if isOpen}
    <div class="stack">
      <label class="row">
        Sun <input class="grow" type="range" min="0" max="360" bind:value={settings.sun} />
      </label>
      <label class="row">
        Detail <select class="grow" bind:value={quality}>
          {#each Object.keys(QUALITIES) as name (name)}<option>{name}</option>{/each}
        </select>
      </label>
      <label class="row"><input type="checkbox" bind:checked={settings.frustum} />Frustum culling</label>
      <label class="row"><input type="checkbox" bind:checked={settings.occlusion} />Occlusion culling</label>
      <label class="row">
        <input type="checkbox" bind:checked={settings.showsRings} />Tint the levels of detail
      </label>
      <span class="muted">{status.triangles.toLocaleString("en")} triangles, {status.tiles} tiles</span>
    </div>
  {/if}
</div>
<div class="float row readout">
  <span>{distance(status.clearance)} up</span><span class="muted">{HINTS[mode]}</span>
</div>

<style>
  .ground {
    cursor: grab;
    touch-action: none;
  }
  .readout {
    max-width: calc(100% - 440px);
  }
  .centre {
    color: var(--deep);
  }
  .drawing {
    cursor: crosshair;
  }
  polyline {
    fill: none;
    stroke: var(--accent);
    stroke-width: 3;
    stroke-linejoin: round;
  }
  .modes {
    bottom: 10px;
    right: 10px;
    gap: 2px;
  }
  .modes button {
    padding: 0 10px;
  }
  .settings {
    top: 10px;
    right: 10px;
    display: grid;
    justify-items: end;
  }
  .stack {
    width: 220px;
    padding: 4px 8px 8px;
    gap: 6px;
  }
</style>
