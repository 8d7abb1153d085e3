<!-- The gazetteer as a table, whose names lead to the map. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { whole, type Layer, type World } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { amount, title } from "../parts/words";

  const COLUMNS = ["kind", "population", "realm", "province", "roads_to"];
  const MOST_ROWS = 500;

  const { world, layer }: { world: World; layer: Layer } = $props();
  const stamp = $derived(layer.stamp);
  let rows: Record<string, string>[] = $state.raw([]);
  let query = $state("");
  const found = $derived(
    rows.filter((row) => Object.values(row).join(" ").toLowerCase().includes(query.trim().toLowerCase())),
  );

  $effect(() => {
    const abort = new AbortController();
    if (studio.isOffline || studio.isDragging) return;
    studio
      .view<string[][]>("table", { stamp, window: untrack(() => whole(world, 256)) }, abort.signal)
      .then((answer) => {
        const [heads, ...lines] = answer?.head ?? [];
        if (heads) rows = lines.map((line) => Object.fromEntries(heads.map((head, at) => [head, line[at]])));
      });
    return () => abort.abort();
  });

  function seek({ id, x, y }: Record<string, string>): void {
    [studio.viewing, studio.sought] = ["preview", { id: id.split("-").at(-1)!, at: [Number(x), Number(y)] }];
  }
</script>

<div class="fill stack">
  <input type="search" aria-label="Find a place" placeholder="Find a place" bind:value={query} />
  <div class="rows">
    <table>
      <thead>
        <tr>
          <th>Name</th>{#each COLUMNS as column (column)}<th>{title(column)}</th>{/each}
        </tr>
      </thead>
      <tbody>
        {#each found.slice(0, MOST_ROWS) as row, index (index)}
          <tr>
            <td>
              {#if row.x}<button class="plain" title="Show it on the map" onclick={() => seek(row)}>
                  {row.name}
                </button>{:else}{row.name}{/if}
            </td>
            {#each COLUMNS as column (column)}<td>
                {column === "population" && row[column] ? amount(Number(row[column]), 9) : row[column]}
              </td>{/each}
          </tr>
        {/each}
      </tbody>
    </table>
    {#if found.length > MOST_ROWS}<p class="muted">
        Search to find the other {found.length - MOST_ROWS}.
      </p>{/if}
  </div>
</div>

<style>
  .stack {
    padding: 12px 16px 0;
  }
  input {
    flex: none;
    width: 260px;
  }
  .rows {
    overflow: auto;
  }
  table {
    width: 100%;
    border-collapse: collapse;
  }
  th {
    position: sticky;
    top: 0;
    background: var(--deep);
    color: var(--muted);
    text-align: left;
    padding-block: 6px;
  }
  td,
  th {
    padding-inline: 8px;
    border-bottom: 1px solid var(--line);
  }
  button.plain {
    margin-left: -7px;
    color: var(--accent);
  }
</style>
