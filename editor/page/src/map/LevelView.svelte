<!-- One floor of a level at a time, with rooms to click. -->
<script lang="ts">
  import type { Layer } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { press } from "../parts/keys";
  import { Pan } from "./pan.svelte";
  import { maker } from "./places";
  import Zoom from "./Zoom.svelte";

  interface Room {
    id: number;
    kind: string;
    name: string;
    description: string;
    bounds: { x: number; y: number; width: number; height: number; floor: number };
  }
  interface Level {
    width: number;
    height: number;
    floors: number;
    rooms: Room[];
  }

  const { layer }: { layer: Layer } = $props();
  const pan = new Pan();
  pan.limits.finest = 0.01;
  let floor = $state(1);
  let level: Level | null = $state.raw(null);
  let [picture, shown] = $state(["", ""]);
  let chosen = $state(0);
  const request = $derived(JSON.stringify({ stamp: layer.stamp, floor: floor - 1 }));
  const [left, top] = $derived(pan.toScreen([0, pan.extent[1]]));

  function choose({ id, name, description }: Room): void {
    const node = maker("stock", layer);
    const keys = node ? ["nodes", node, "edits", String(id)] : undefined;
    [chosen, studio.subject] = [
      id,
      { kind: "thing", heading: `Room ${id}`, attributes: { name, description }, named: keys, noted: keys },
    ];
  }

  $effect(() => {
    const [asked, abort] = [request, new AbortController()];
    if (studio.isOffline) return;
    studio
      .view<{ level: Level; notes: string[] }>("floor", JSON.parse(asked), abort.signal)
      .then((answer) => {
        if (!answer) return;
        URL.revokeObjectURL(picture);
        [picture, shown] = [URL.createObjectURL(new Blob([answer.bytes], { type: "image/png" })), asked];
        [level, studio.notes] = [answer.head.level, answer.head.notes];
        [pan.extent, floor] = [[level.width, level.height], Math.min(floor, level.floors)];
        const room = studio.subject && level.rooms.find(({ id }) => id === chosen);
        if (room) choose(room);
      });
    return () => abort.abort();
  });
  $effect(() => () => URL.revokeObjectURL(picture));
</script>

{#if level}
  <div
    class="fill desk"
    role="application"
    aria-label="Sheet"
    aria-busy={shown !== request}
    bind:this={pan.element}
    bind:clientWidth={pan.width}
    bind:clientHeight={pan.height}
    onwheel={pan.wheel}
    onpointerdown={(event) => pan.grab(event, () => (studio.subject = null))}
  >
    {#if pan.width}
      <svg
        style:left="{left}px"
        style:top="{top}px"
        width={level.width / pan.unit}
        height={level.height / pan.unit}
        viewBox="0 0 {level.width} {level.height}"
      >
        <image href={picture} width={level.width} height={level.height} />
        {#each level.rooms.filter(({ kind, bounds }) => kind !== "corridor" && bounds.floor === floor) as room (room.id)}
          {const { x, y, width, height } = $derived(room.bounds)}
          <rect
            {x}
            {y}
            {width}
            {height}
            class={{ chosen: studio.subject && room.id === chosen }}
            role="button"
            tabindex="0"
            aria-label="{room.id}. {room.name}"
            onpointerdown={(event) => pan.grab(event, () => choose(room))}
            onkeydown={(event) => press(event, { enter: () => choose(room) })}
          >
            <title>{room.name}</title>
          </rect>
        {/each}
      </svg>
    {/if}
  </div>
  {#if level.floors > 1}
    <div class="float floors" role="group" aria-label="Floors">
      {#each { length: level.floors }, index (index)}
        <button class="plain" aria-pressed={floor === index + 1} onclick={() => (floor = index + 1)}>
          Floor {index + 1}
        </button>
      {/each}
    </div>
  {/if}
  <Zoom {pan} />
{:else}
  <p class="centre">Drawing the level…</p>
{/if}

<style>
  .desk {
    cursor: grab;
    touch-action: none;
    user-select: none;
  }
  svg {
    position: absolute;
  }
  rect {
    fill: transparent;
    cursor: pointer;
    outline: none;
  }
  rect:hover,
  rect:focus-visible,
  .chosen {
    fill: #e0a84955;
  }
  .floors {
    top: 10px;
    left: 10px;
    display: grid;
    max-height: calc(100% - 20px);
    overflow: auto;
  }
</style>
