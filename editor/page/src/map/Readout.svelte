<!-- The place under the cursor, and each layer's value there. -->
<script lang="ts">
  import { MOST_SIZE, type Layer, type Point, type World } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { shows } from "./layers";
  import { amount } from "../parts/words";

  const SETTLE_MS = 60;
  const { world, viewed, cursor, unit }: { world: World; viewed?: Layer; cursor: Point; unit: number } =
    $props();
  let values: [string, number | string][] = $state.raw([]);
  let isStale = $state(true);

  $effect(() => {
    const layers = [...new Set([...(viewed ? [viewed] : []), ...world.outputs])]
      .filter((layer) => shows(layer, "readout"))
      .slice(0, 5);
    const long = Math.max(...world.extent);
    const size = Math.min(MOST_SIZE, Math.max(1, 2 ** Math.ceil(Math.log2((0.85 * long) / unit))));
    const [x, y] = [cursor[0], world.extent[1] - cursor[1]].map((metres) =>
      Math.floor((metres * size) / long),
    );
    isStale = true;
    const abort = new AbortController();
    const timer = setTimeout(async () => {
      const fields = {
        stamps: layers.map(({ stamp }) => stamp),
        window: { size, x, y, width: 1, height: 1 },
      };
      const answer = await studio.view<(number | string | null)[]>("probe", fields, abort.signal);
      if (!answer) return;
      values = answer.head.flatMap((value, at) => (value === null ? [] : [[layers[at].name, value]]));
      isStale = false;
    }, SETTLE_MS);
    return () => {
      clearTimeout(timer);
      abort.abort();
    };
  });
</script>

<div class="float row readout" data-testid="readout" aria-busy={isStale}>
  <span>{cursor.map((metres) => Math.round(metres).toLocaleString("en")).join(" E, ")} N</span>
  {#each values as [name, value] (name)}
    <span class={{ muted: isStale }}>
      <span class="muted">{name}</span>
      {typeof value === "number" ? amount(value) : value.replaceAll("_", " ")}
    </span>
  {/each}
</div>
