<!-- The drawn features, their handles, and the stroke under way. -->
<script lang="ts">
  import { set, type Point } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { press } from "../parts/keys";
  import { features, isRing, ownerOf, type Feature } from "../recipe/drawing";
  import { drag, type Pan } from "./pan.svelte";
  import type { Pens } from "./pens.svelte";

  const COLOURS: Record<string, string> = {
    ridge: "#ff9d5c",
    valley: "#b8f08a",
    river: "#5cc8ff",
    coast: "#fff2b0",
    brush: "#e6a3ff",
    site: "#fff",
    peak: "#ff9d5c",
    road: "#ffd9a0",
    paint: "#c8ffb0",
  };
  const { pan, pens, cursor }: { pan: Pan; pens: Pens; cursor: Point | null } = $props();
  let held: Feature | null = $state.raw(null);

  const same = (a: Pick<Feature, "node" | "key">, b: Pick<Feature, "node" | "key">): boolean =>
    a.node === b.node && a.key === b.key;
  const drawn = $derived(
    features(studio.recipe).map((feature) => (held && same(held, feature) ? held : feature)),
  );

  function trace(points: Point[], isClosed = false): string {
    return points.length
      ? `M${points.map((point) => pan.toScreen(point)).join(" ")}${isClosed ? "Z" : "h0"}`
      : "";
  }

  /** A width or a height for each point would no longer fit. */
  function canRecount(feature: Feature): boolean {
    return (
      feature.points.length > 1 &&
      ["height", "width"].every((key) => !Array.isArray(studio.recipe.at([...ownerOf(feature), key])))
    );
  }

  function dropCorner(event: Event, feature: Feature, corner: number): void {
    event.stopPropagation();
    if (canRecount(feature) && feature.points.length > (isRing(feature) ? 3 : 2))
      studio.change([set([...ownerOf(feature), "points"], feature.points.toSpliced(corner, 1))]);
  }

  function isFaulty(feature: Feature): boolean {
    return studio.faults.some(({ keys }) => ownerOf(feature).every((key, at) => keys?.[at] === key));
  }

  /** Moves one corner, or all of them. */
  function grab(event: PointerEvent, feature: Feature, corner?: number): void {
    if (event.button) return;
    const { node, key, points } = feature;
    const from = pan.fromWindow([event.clientX, event.clientY]);
    studio.subject = { kind: "feature", node, key };
    const move = (at: Point): void => {
      const to = pan.fromWindow(at);
      const moved = (point: Point): Point =>
        point.map((along, axis) => Math.round(along + to[axis] - from[axis])) as Point;
      held = {
        ...feature,
        points: points.map((point, index) => ((corner ?? index) === index ? moved(point) : point)),
      };
    };
    drag(event, move, async () => {
      if (held) await studio.change([set([...ownerOf(feature), "points"], held.points)]);
      held = null;
    });
  }
</script>

{#each drawn as feature (`${feature.node} ${feature.key}`)}
  {const isChosen = $derived(studio.subject?.kind === "feature" && same(studio.subject, feature))}
  {const d = $derived(trace(feature.points, isRing(feature)))}
  <g
    class={["feature", { chosen: isChosen, faulty: isFaulty(feature) }]}
    style:color={isFaulty(feature) ? "#ff3b30" : (COLOURS[feature.kind] ?? "#fff")}
    role="button"
    tabindex="0"
    aria-label="The {feature.key || feature.node} that was drawn"
    onkeydown={(event) =>
      press(event, {
        enter: () => (studio.subject = { kind: "feature", node: feature.node, key: feature.key }),
      })}
    onpointerdown={(event) => grab(event, feature)}
  >
    <path class="reach" {d} />
    <path class="line" {d} />
    {#each isChosen || feature.points.length === 1 ? feature.points : [] as point, corner (corner)}
      {const [cx, cy] = $derived(pan.toScreen(point))}
      <circle
        {cx}
        {cy}
        r="4"
        role="presentation"
        onpointerdown={(event) => grab(event, feature, corner)}
        ondblclick={(event) => dropCorner(event, feature, corner)}
      />
    {/each}
    {#each isChosen && !held && canRecount(feature) ? feature.points.slice(1) : [] as point, before (before)}
      {const middle = $derived(
        point.map((along, axis) => Math.round((along + feature.points[before][axis]) / 2)) as Point,
      )}
      {const [cx, cy] = $derived(pan.toScreen(middle))}
      {#if Math.hypot(point[0] - middle[0], point[1] - middle[1]) > 12 * pan.unit}
        <circle
          class="new"
          {cx}
          {cy}
          r="3"
          role="presentation"
          onpointerdown={(event) =>
            grab(event, { ...feature, points: feature.points.toSpliced(before + 1, 0, middle) }, before + 1)}
        />
      {/if}
    {/each}
  </g>
{/each}
{#if pens.pen}
  {const d = $derived(trace([...studio.stroke, ...(cursor ? [cursor] : [])]))}
  <g class="chosen" style:color={COLOURS[pens.pen.name] ?? "#fff"}>
    {#if pens.pen.isWide}<path {d} stroke-width={pens.width / pan.unit} opacity="0.25" />{/if}
    <path class="line" {d} />
  </g>
{/if}

<style>
  path {
    fill: none;
    stroke: currentColor;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  .feature {
    cursor: move;
    outline: none;
  }
  .reach {
    stroke: transparent;
    stroke-width: 10;
  }
  .reach,
  circle {
    pointer-events: var(--handles);
  }
  .line {
    stroke-width: 1.3;
    stroke-dasharray: 4 4;
    opacity: 0.85;
  }
  .new {
    fill: currentColor;
    opacity: 0.6;
  }
  .faulty .line,
  .feature:focus-visible .line,
  .chosen .line,
  .feature:hover .line {
    stroke-width: 2;
    stroke-dasharray: none;
    opacity: 1;
  }
  circle {
    fill: var(--deep);
    stroke: currentColor;
    stroke-width: 1.5;
  }
</style>
