<!-- One layer of lines, areas or places over the map. -->
<script lang="ts">
  import { untrack } from "svelte";
  import {
    MOST_SIZE,
    set,
    type Layer,
    type Point,
    type Samples,
    type Shape,
    type World,
  } from "../link/protocol";
  import { studio, type Place } from "../link/studio.svelte";
  import { press } from "../parts/keys";
  import { shows } from "./layers";
  import { drag, type Pan } from "./pan.svelte";
  import { placeOf, subjectOf } from "./places";

  const SETTLE_MS = 200;
  /** The places within a town are named once a pixel is this small. */
  const NAMED_WITHIN_M = 0.6;
  const RADII: Record<string, number> = { capital: 6, town: 4.5, village: 3 };
  /** A name shows once the world is so many pixels across. */
  const NAMED_FROM: Record<string, number> = {
    capital: 0,
    town: 600,
    village: 1300,
    ruin: 1300,
    cave: 1300,
    hamlet: 2600,
  };
  /** The stroke and the fill of a layer whose name fits. */
  const INKS: [RegExp, string, number][] = [
    [/river|lake|coast/, "#4db8ff", 0.28],
    [/road/, "#5e3210", 0.28],
    [/street/, "#efe2c0", 0.28],
    [/building|footprint/, "#8c3f2b", 0.9],
    [/wall|works/, "#3a3633", 0.8],
  ];
  /** Among more, the keyboard reaches them through the gazetteer. */
  const MOST_STOPS = 40;

  const { layer, world, pan }: { layer: Layer; world: World; pan: Pan } = $props();
  let shapes: Shape[] = $state.raw([]);
  let held: { id: string; at: Point } | null = $state(null);
  const long = $derived(Math.max(...world.extent));
  const stamp = $derived(layer.stamp);
  const isPlaces = $derived(shows(layer, "points"));
  const chosen = $derived(studio.subject?.kind === "place" ? shapeOf(studio.subject)?.id : undefined);
  const [, colour, opacity] = $derived(
    INKS.find(([name]) => name.test(layer.name)) ?? [null, shows(layer, "mesh") ? "#0008" : "#fff", 0.28],
  );

  function shapeOf({ node, key }: Place): Shape | undefined {
    const named = shapes.filter(({ id, attributes }) =>
      [id, attributes.key, world.addedTowns[id]].includes(key),
    );
    return named.find((shape) => {
      const place = placeOf(shape, layer);
      return place?.node === node && place.key === key;
    });
  }

  /** The view, in at most 1024 samples a side. */
  function inView(): Samples | null {
    const [[west, south], [east, north]] = pan.bounds;
    const size = Math.min(
      MOST_SIZE,
      Math.max(1, 2 ** Math.floor(Math.log2((1020 * long) / Math.max(east - west, north - south)))),
    );
    const within = (metres: number, axis: number): number =>
      (size / long) * (world.isEndless ? metres : Math.min(Math.max(metres, 0), world.extent[axis]));
    const [x, y] = [within(west, 0), within(world.extent[1] - north, 1)].map(Math.floor);
    const [width, height] = [within(east, 0) - x, within(world.extent[1] - south, 1) - y].map(Math.ceil);
    return width > 0 && height > 0 ? { size, x, y, width, height } : null;
  }

  const request = $derived(
    studio.isOffline || studio.isDragging
      ? null
      : JSON.stringify({ stamp, window: isPlaces ? { size: 1, x: 0, y: 0, width: 1, height: 1 } : inView() }),
  );

  $effect(() => {
    const [fields, abort] = [JSON.parse(request ?? "{}"), new AbortController()];
    const load = async (): Promise<void> => {
      const answer = await studio.view<Shape[]>("shapes", fields, abort.signal);
      if (!answer) return;
      [shapes, held] = [answer.head, null];
      const shape = studio.subject?.kind === "place" ? shapeOf(studio.subject) : undefined;
      if (shape) studio.subject = placeOf(shape, layer)!;
    };
    const timer = fields.window ? setTimeout(load, untrack(() => isPlaces) ? 30 : SETTLE_MS) : 0;
    return () => {
      clearTimeout(timer);
      abort.abort();
    };
  });

  // Lines are traced once, about a point near them, and then only moved.
  const origin = $derived(shapes[0]?.lines[0]?.[0] ?? [0, 0]);
  const trace = ({ lines }: Shape): string =>
    lines
      .map(
        (line) =>
          `M${line.map(([x, y]) => [(x - origin[0]).toFixed(2), (origin[1] - y).toFixed(2)]).join(" ")}${shows(layer, "areas") ? "Z" : ""}`,
      )
      .join("");

  $effect(() => {
    const shape = isPlaces && shapes.find(({ id }) => id === studio.sought?.id);
    if (shape) queueMicrotask(() => ([studio.subject, studio.sought] = [subjectOf(shape, layer), null]));
  });

  /** A drag from here still moves the map. */
  function choose(event: PointerEvent, shape: Shape): void {
    if (!event.button) pan.grab(event, () => (studio.subject = subjectOf(shape, layer)));
  }

  function enter(event: Event, shape: Shape): void {
    const place = placeOf(shape, layer);
    event.stopPropagation();
    if (place) studio.go({ site: place.isSite ? place.key : shape.id });
  }

  function grab(event: PointerEvent, town: Shape): void {
    const place = placeOf(town, layer);
    if (event.button) return;
    if (!place) return choose(event, town);
    studio.subject = place;
    drag(
      event,
      (at) => (held = { id: town.id, at: pan.fromWindow(at) }),
      (hasMoved, at) =>
        hasMoved &&
        studio.change([
          set(["nodes", place.node, "edits", place.key, "at"], pan.fromWindow(at).map(Math.round)),
        ]),
    );
  }
</script>

{#if isPlaces}
  {#each shapes as town (town.id)}
    {const [x, y] = $derived(pan.toScreen(held?.id === town.id ? held.at : town.lines[0][0]))}
    {const kind = $derived(String(town.attributes.kind))}
    <g
      class={["town", { site: "preset" in town.attributes }, { chosen: town.id === chosen }]}
      transform="translate({x} {y})"
      role="button"
      tabindex={shapes.length <= MOST_STOPS || kind === "capital" ? 0 : -1}
      onkeydown={(event) => press(event, { enter: () => (studio.subject = subjectOf(town, layer)) })}
      ondblclick={(event) => enter(event, town)}
      aria-label={String(town.attributes.name ?? kind)}
      onpointerdown={(event) => grab(event, town)}
    >
      <circle r="9" fill="transparent" />
      <circle class="dot" r={RADII[kind] ?? 3} />
      {#if town.id === chosen || (kind in NAMED_FROM ? long / pan.unit > NAMED_FROM[kind] : pan.unit < NAMED_WITHIN_M)}
        <text y="-10" class={kind}>{town.attributes.name}</text>
      {/if}
    </g>
  {/each}
{:else}
  <g
    transform="translate({pan.toScreen(origin)}) scale({1 / pan.unit})"
    stroke={colour}
    fill-opacity={opacity}
    stroke-width={shows(layer, "mesh") || opacity > 0.5 ? 0.6 : 1.4}
  >
    {#each shapes as shape, index (index)}
      <path
        d={trace(shape)}
        fill={shows(layer, "areas") ? String(shape.attributes.color ?? colour) : "none"}
        class={{ lane: shape.attributes.kind === "sea", area: shows(layer, "areas") }}
        role="presentation"
        onpointerdown={(event) => choose(event, shape)}
      />
      {#if shows(layer, "lines")}<path
          class="reach"
          d={trace(shape)}
          role="presentation"
          onpointerdown={(event) => choose(event, shape)}
        />{/if}
    {/each}
  </g>
{/if}

<style>
  path {
    vector-effect: non-scaling-stroke;
    fill-rule: evenodd;
    stroke-linejoin: round;
  }
  .reach {
    fill: none;
    stroke: transparent;
    stroke-width: 8;
  }
  .reach,
  .area {
    pointer-events: var(--handles);
    cursor: pointer;
  }
  .site .dot {
    fill: #2a2230;
    stroke: #f0d9ff;
  }
  .lane {
    stroke: #fff8;
    stroke-dasharray: 3 4;
  }
  .town {
    pointer-events: var(--handles);
    cursor: move;
    outline: none;
  }
  .dot {
    fill: #fff;
    stroke: #1b1e23;
    stroke-width: 1.5;
  }
  .town:focus-visible .dot,
  .chosen .dot,
  .town:hover .dot {
    fill: var(--accent);
  }
  text {
    font-size: 11.5px;
    text-anchor: middle;
    fill: #fff;
    stroke: #14171cd0;
    stroke-width: 3;
    stroke-linejoin: round;
    paint-order: stroke;
    pointer-events: none;
  }
  .capital {
    font-size: 13px;
    font-weight: 700;
  }
</style>
