<!-- Shows a generation of `evolve_terrain`, and breeds the lands that are picked. -->
<script lang="ts">
  import { set, whole, type World } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { settle } from "../recipe/changes";
  import { Recipe } from "../recipe/recipe";
  import FaultNote from "./FaultNote.svelte";
  import Modal from "./Modal.svelte";

  /** The cells of the sheet that the node draws. */
  const BROOD = 12;

  const { world, node }: { world: World; node: string } = $props();
  const keys = $derived(["nodes", node, "picks"]);
  const rounds = $derived(
    [studio.recipe.at(keys) ?? []].flat().flatMap((text) => String(text).split(",").filter(Boolean)),
  );
  const stamp = $derived(studio.layer(`${node}.brood`)?.stamp);
  const view = $derived(JSON.stringify(whole(world, 8)));
  let sheet = $state({ stamp: "", url: "" });
  let parents: number[] = $state([]);
  const isReady = $derived(sheet.stamp === stamp);

  $effect(() => {
    const [asked, abort] = [stamp, new AbortController()];
    parents = [];
    if (!asked) return;
    studio.view("document", { stamp: asked, window: JSON.parse(view) }, abort.signal).then((answer) => {
      if (!answer) return;
      URL.revokeObjectURL(sheet.url);
      sheet = { stamp: asked, url: URL.createObjectURL(new Blob([answer.bytes], { type: "image/png" })) };
    });
    return () => abort.abort();
  });
  $effect(() => () => URL.revokeObjectURL(sheet.url));

  function toggle(land: number): void {
    parents = parents.includes(land) ? parents.filter((other) => other !== land) : [...parents, land];
  }

  function record(picks: string[]): Promise<boolean> {
    return studio.change([set(keys, picks.length ? picks : null)]);
  }

  /** The node's winner is the first parent of the last round. */
  async function keep(): Promise<void> {
    if (parents[0] !== 1 && !(await record([...rounds, String(parents[0])]))) return;
    const asked = { stamp: studio.layer(`${node}.winner`)?.stamp, window: JSON.parse(view) };
    const text = (await studio.view<{ text: string }>("document", asked))?.head.text;
    const changes =
      text && settle(studio.recipe, node, text, (tables) => new Recipe(tables, studio.catalogue.nodes, []));
    if (changes && (await studio.change(changes))) studio.dialog = null;
  }
</script>

<Modal title="Breed by eye: round {rounds.length + 1}" width={960} onclose={() => (studio.dialog = null)}>
  <div class="sheet" aria-busy={!isReady}>
    {#if sheet.url}<img src={sheet.url} alt="" />{/if}
    <div class="cells">
      {#each { length: BROOD }, index}
        <button
          aria-label="Land {index + 1}"
          aria-pressed={parents.includes(index + 1)}
          disabled={!isReady}
          onclick={() => toggle(index + 1)}
        ></button>
      {/each}
    </div>
  </div>
  {#each studio.faults as fault, index (index)}<FaultNote {fault} />{/each}
  <footer class="row">
    <span class="grow muted">Pick the parents of the next round, or one land to keep.</span>
    <button disabled={!rounds.length} onclick={() => record(rounds.slice(0, -1))}>Back</button>
    <button disabled={parents.length !== 1} onclick={keep}>Keep as a formula</button>
    <button class="primary" disabled={!parents.length} onclick={() => record([...rounds, parents.join(" ")])}>
      Breed
    </button>
  </footer>
</Modal>

<style>
  .sheet {
    position: relative;
    align-self: center;
    min-width: 320px;
    min-height: 120px;
    transition: opacity 0.2s;
  }
  .sheet[aria-busy="true"] {
    opacity: 0.45;
  }
  img {
    display: block;
    max-width: 100%;
    max-height: calc(94vh - 140px);
    border-radius: 6px;
  }
  .cells {
    position: absolute;
    inset: 0;
    display: grid;
    grid-template: repeat(3, 1fr) / repeat(4, 1fr);
  }
  .cells button {
    border: 4px solid transparent;
    background: none;
  }
  .cells button:hover {
    border-color: #0003;
  }
  .cells button[aria-pressed="true"] {
    border-color: var(--accent);
  }
</style>
