<script lang="ts">
  import Dices from "@lucide/svelte/icons/dices";
  import FileUp from "@lucide/svelte/icons/file-up";
  import { studio } from "../link/studio.svelte";
  import FaultNote from "./FaultNote.svelte";
  import Modal from "./Modal.svelte";
  import Picture from "./Picture.svelte";
  import { title } from "./words";

  const SEEDS = 6;
  const pictures = import.meta.glob<string>("../presets/*.jpg", { eager: true, import: "default" });

  const { onfiles }: { onfiles: (files: File[]) => void } = $props();
  const isEmpty = $derived(!studio.state?.text);
  let name = $state("island");
  let first = $state(1);
  let chooser: HTMLInputElement;
  let recipes: string[] = $state([]);
  studio.view<string[]>("recipes", {}).then((answer) => (recipes = answer?.head ?? []));

  /** Behind it, an empty recipe has only its text to show. */
  function close(): void {
    studio.dialog = null;
    if (isEmpty) studio.tab = "Text";
  }
</script>

<Modal title="Start a world" width={1120} onclose={close}>
  <div class="halves">
    <section class="stack">
      <h3>1. Choose a kind of land</h3>
      <div class="presets">
        {#each studio.catalogue.presets as preset (preset.name)}
          <button
            class="card"
            title={preset.summary}
            aria-pressed={preset.name === name}
            onclick={() => (name = preset.name)}
            ondblclick={() => studio.start("preset", { name, seed: first })}
          >
            <img src={pictures[`../presets/${preset.name}.jpg`]} alt="" />
            <span>{title(preset.name)}</span>
          </button>
        {/each}
        <button class="card own" onclick={() => chooser.click()}>
          <FileUp />Your elevation file<small class="muted">or drop it here</small>
        </button>
        <input
          hidden
          type="file"
          multiple
          bind:this={chooser}
          onchange={() => onfiles([...(chooser.files ?? [])])}
        />
      </div>
    </section>
    <section class="stack">
      <h3>2. Open the one you like</h3>
      <div class="seeds">
        {#each Array.from({ length: SEEDS }, (_, index) => first + index) as seed (`${name} ${seed}`)}
          <button class="card" onclick={() => studio.start("preset", { name, seed })}>
            <Picture call="sample" fields={{ name, seed }} />
            <span>Seed {seed}</span>
          </button>
        {/each}
      </div>
      <button onclick={() => (first += SEEDS)}><Dices />More seeds</button>
      {#if recipes.length}<button onclick={() => (studio.dialog = "open")}>Open a recent world</button>{/if}
    </section>
  </div>
  {#if studio.notice && !studio.notice.isGood}<FaultNote fault={studio.notice} />{/if}
  <p class="row muted">
    <span class="grow">{studio.catalogue.presets.find((preset) => preset.name === name)?.summary}</span>
    {#if !isEmpty}Your work on {studio.state?.name} is kept.{/if}
  </p>
</Modal>

<style>
  .halves {
    display: grid;
    min-height: 0;
    grid-template-columns: 1fr 270px;
    gap: 24px;
  }
  .presets,
  .seeds {
    display: grid;
    grid-template-columns: repeat(7, 1fr);
    gap: 8px;
    flex: 1;
  }
  .seeds {
    grid-template-columns: 1fr 1fr;
    flex: none;
  }
  .card {
    position: relative;
    min-width: 0;
    padding: 0;
    overflow: hidden;
    border-radius: 8px;
    background: var(--deep);
  }
  .seeds .card {
    aspect-ratio: 1;
  }
  .card[aria-pressed="true"] {
    outline: 3px solid var(--accent);
    outline-offset: 0;
  }
  img {
    position: absolute;
    width: 100%;
    height: 100%;
    object-fit: cover;
  }
  .card span {
    position: absolute;
    inset: auto 0 0;
    padding: 18px 7px 5px;
    font-size: 12px;
    text-align: left;
    font-weight: 600;
    background: linear-gradient(transparent, #000c);
  }
  .own {
    grid-column: span 2;
    flex-direction: column;
    border-style: dashed;
  }
</style>
