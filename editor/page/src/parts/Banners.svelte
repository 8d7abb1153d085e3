<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { stringify } from "smol-toml";
  import { studio } from "../link/studio.svelte";
  import { OUTPUTS } from "../recipe/recipe";
  import FaultNote from "./FaultNote.svelte";

  const GOOD_NEWS_MS = 8000;
  const [fault, ...others] = $derived(studio.state?.text ? studio.faults : []);
  let dismissed: string[] = $state([]);
  const notes = $derived(studio.state?.notes.filter((note) => !dismissed.includes(note)) ?? []);

  function download(): void {
    const href = URL.createObjectURL(new Blob([studio.text ?? stringify(studio.recipe.tables)]));
    Object.assign(document.createElement("a"), { href, download: studio.state?.name }).click();
  }

  function show(keys: string[] = []): void {
    if (keys[0] === "nodes" && keys[2] === "features" && keys[3])
      studio.subject = { kind: "feature", node: keys[1], key: keys[3] };
    else if (keys[0] === "nodes" && studio.recipe.nodes.has(keys[1])) studio.select([keys[1]]);
    else if (keys[0] === "outputs" && keys[1]) studio.select([OUTPUTS]);
    else studio.tab = "Text";
  }

  $effect(() => {
    const timer = studio.notice?.isGood ? setTimeout(() => (studio.notice = null), GOOD_NEWS_MS) : 0;
    return () => clearTimeout(timer);
  });
</script>

<div class="banners">
  {#if studio.isOffline}
    <div class="float row">
      <FaultNote
        fault={{
          message: "the editor's program has stopped",
          help: `${studio.outbox.isAtRisk ? "only this page holds your latest changes, so keep it open" : "your work is kept"}. Run \`landwright edit --port ${location.port || 80}\` on the same recipe again, and this page goes on by itself.`,
        }}
      />
      <button onclick={download}>Download the recipe</button>
    </div>
  {:else if fault && studio.tab !== "Text"}
    <div class="float row">
      <FaultNote {fault} namesKeys />
      <button onclick={() => show(fault.keys)}>
        {others.length ? `Show the first of ${others.length + 1}` : "Show"}
      </button>
    </div>
  {/if}
  {#if studio.state?.isMissing}
    <div class="float row">
      <FaultNote
        fault={{
          message: `the file ${studio.state.name} has been moved or deleted, or cannot be read`,
          help: "the recipe is still here, and saving writes the file again",
        }}
      />
    </div>
  {/if}
  {#each notes as note (note)}
    <div class="float row">
      <span role="status">{note}</span>
      <button class="plain" aria-label="Dismiss" onclick={() => dismissed.push(note)}><X /></button>
    </div>
  {/each}
  {#if studio.state?.draftFault}
    <div class="float row">
      <FaultNote
        fault={{ message: `unsaved work would not outlast a crash: ${studio.state.draftFault}` }}
      /><button onclick={download}>Download the recipe</button>
    </div>
  {/if}
  {#if studio.notice}
    <div class="float row">
      {#if studio.notice.isGood}<span role="status">{studio.notice.message}</span>{:else}<FaultNote
          fault={studio.notice}
        />{/if}
      <button class="plain" aria-label="Dismiss" onclick={() => (studio.notice = null)}><X /></button>
    </div>
  {/if}
</div>

<style>
  .banners {
    position: absolute;
    z-index: 20;
    inset: 52px 60px auto 110px;
    display: grid;
    justify-items: center;
    gap: 6px;
    pointer-events: none;
  }
  .float {
    position: static;
    max-width: 640px;
    max-height: 160px;
    overflow: auto;
    gap: 14px;
    padding: 8px 8px 8px 14px;
    pointer-events: auto;
  }
</style>
