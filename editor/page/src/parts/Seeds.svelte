<!-- The same recipe with other seeds. -->
<script lang="ts">
  import Dices from "@lucide/svelte/icons/dices";
  import { set } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import Picture from "./Picture.svelte";

  const COUNT = 7;
  let first = $state(1);
  /** It changes with all that shapes the pictures, but the seed. */
  const version = $derived(
    JSON.stringify([{ ...studio.recipe.tables, seed: 0, layout: 0, sites: 0 }, studio.place]),
  );
</script>

{#if studio.world && !studio.isInTown && !studio.recipe.first("import")}
  <div class="row">
    {#each Array.from({ length: COUNT }, (_, index) => first + index) as seed (seed)}
      <button
        class="seed"
        aria-label="Take seed {seed}"
        aria-pressed={studio.recipe.at(["seed"]) === seed}
        onclick={() => studio.change([set(["seed"], seed)])}
      >
        <Picture call="seed" fields={{ seed }} {version} />
        <span>{seed}</span>
      </button>
    {/each}
    <button class="plain" onclick={() => (first += COUNT)}><Dices />More seeds</button>
  </div>
{/if}

<style>
  .row {
    justify-content: center;
    padding: 8px;
    background: var(--panel);
  }
  .seed {
    position: relative;
    width: 96px;
    height: 76px;
    padding: 0;
    overflow: hidden;
    background: var(--deep);
  }
  .seed[aria-pressed="true"] {
    outline: 2px solid var(--accent);
  }
  span {
    position: absolute;
    left: 0;
    bottom: 0;
    padding: 0 6px;
    border-top-right-radius: 6px;
    background: var(--deep);
    font-size: 11.5px;
  }
</style>
