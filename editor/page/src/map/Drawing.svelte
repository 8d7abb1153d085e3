<!-- The drawn features, their handles, and the stroke under way. -->
<script lang="ts">
  import { set, type Point } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { features, isRing, type Feature } from "../recipe/drawing";
  import { drag, type Pan } from "./pan.svelte";
  import type { Pens } from "./pens.svelte";

  const COLOURS: Record<string, string> = {
    ridge: "#ff9d5c",
    valley: "#b8f08a",
    river: "#5cc8ff",
    coast: "#fff2b0",
    brush: "#e6a3ff",
    site: "#fff",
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
      if (held) await studio.change([set(["nodes", node, "features", key, "points"], held.points)]);
      held = null;
    });
  }
</script>

{#each drawn as feature (`${feature.node} ${feature.key}`)}
  {const isChosen = $derived(studio.subject?.kind === "feature" && same(studio.subject, feature))}
  {const d = $derived(trace(feature.points, isRing(feature)))}
  <g
    class={["feature", { chosen: isChosen }]}
    style:color={COLOURS[feature.kind]}
    role="button"
    tabindex="-1"
    aria-label={feature.key}
    onpointerdown={(event) => grab(event, feature)}
  >
    <path class="reach" {d} />
    <path class="line" {d} />
    {#each isChosen || feature.points.length === 1 ? feature.points : [] as point, corner (corner)}
      {const [cx, cy] = $derived(pan.toScreen(point))}
      <circle {cx} {cy} r="4" role="presentation" onpointerdown={(event) => grab(event, feature, corner)} />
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
