<script lang="ts">
  import Dices from "@lucide/svelte/icons/dices";
  import Download from "@lucide/svelte/icons/download";
  import History from "@lucide/svelte/icons/history";
  import Redo from "@lucide/svelte/icons/redo-2";
  import Undo from "@lucide/svelte/icons/undo-2";
  import { set, type State } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import mark from "../mark.svg";
  import { randomSeed, sentence } from "./words";

  const { state }: { state: State } = $props();
  const task = $derived([...studio.tasks.values()][0]);
  const standing = $derived.by(() => {
    if (state.isMissing) return "File missing, not saved";
    if (studio.isUnsaved) return state.isRecovered ? "Recovered, not saved" : "Not saved";
    return state.text ? "Saved" : "";
  });

  /** A seed past JavaScript's whole numbers goes as text. */
  function setSeed(text: string): void {
    studio.change([set(["seed"], Number.isSafeInteger(Number(text)) ? Number(text) : text.trim())]);
  }
</script>

<header class="row">
  <div class="row side">
    <img src={mark} alt="Landwright" width="24" />
    <h1 class="clipped">{state.name}</h1>
    <span class="muted" role="status">{standing}</span>
    {#if task}<progress aria-label="Building" value={task.done}></progress><span class="muted clipped">
        {sentence(task.task)}
      </span>{/if}
  </div>
  <div class="row tabs" role="tablist">
    {#each ["Map", "3D", "Text"] as const as tab (tab)}
      <button class="plain" role="tab" aria-selected={studio.tab === tab} onclick={() => (studio.tab = tab)}>
        {tab}
      </button>
    {/each}
  </div>
  <div class="row side end">
    <button
      class="plain"
      aria-label="Undo"
      title="Undo (Ctrl+Z)"
      disabled={!studio.canUndo}
      onclick={() => studio.undo()}
    >
      <Undo />
    </button>
    <button
      class="plain"
      aria-label="Redo"
      title="Redo (Ctrl+Shift+Z)"
      disabled={!studio.canRedo}
      onclick={() => studio.redo()}
    >
      <Redo />
    </button>
    <button
      class="plain"
      aria-label="History"
      title="History"
      disabled={!state.canUndo}
      onclick={() => (studio.dialog = "history")}
    >
      <History />
    </button>
    <label class="row">
      <span class="muted">Seed</span><input
        inputmode="numeric"
        disabled={studio.isInTown}
        value={studio.recipe.at(["seed"]) ?? 0}
        onchange={({ currentTarget }) => setSeed(currentTarget.value)}
      />
    </label>
    <button
      class="plain"
      aria-label="Roll the dice"
      title="Another seed"
      disabled={studio.isInTown}
      onclick={() => setSeed(String(randomSeed()))}
    >
      <Dices />
    </button>
    <button onclick={() => (studio.dialog = "gallery")}>New</button>
    <button title="Open (Ctrl+O)" onclick={() => (studio.dialog = "open")}>Open</button>
    <button title="Save (Ctrl+S)" onclick={() => studio.command("save")}>Save</button>
    <button title="Save in a new file (Ctrl+Shift+S)" onclick={() => (studio.dialog = "save")}>
      Save as
    </button>
    <button
      class="primary"
      title="Export (Ctrl+E)"
      disabled={!state.world}
      onclick={() => (studio.dialog = "export")}
    >
      <Download />Export
    </button>
  </div>
</header>

<style>
  header {
    flex: none;
    height: 44px;
    padding: 0 10px;
    border-bottom: 1px solid var(--line);
    background: var(--panel);
    white-space: nowrap;
  }
  h1 {
    font-size: 14px;
    font-weight: 600;
  }
  .side {
    flex: 1;
    min-width: 0;
  }
  .end {
    justify-content: flex-end;
    gap: 6px;
    min-width: fit-content;
  }
  .tabs {
    gap: 2px;
    padding: 2px;
    border-radius: 8px;
    background: var(--deep);
  }
  .tabs button {
    width: 64px;
    font-weight: 600;
  }
  input {
    width: 68px;
  }
  progress {
    flex: none;
    width: 70px;
    margin-left: 10px;
  }
</style>
