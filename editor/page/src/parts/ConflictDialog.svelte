<script lang="ts">
  import type { Conflict, Fault } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import FaultNote from "./FaultNote.svelte";
  import Modal from "./Modal.svelte";

  const SIDES = [
    { keep: "editor", heading: "Changed in the editor", act: "Keep the editor's" },
    { keep: "disk", heading: "Changed on disk", act: "Take the file's" },
  ] as const;

  const { name, conflict }: { name: string; conflict: Conflict } = $props();
  let fault: Fault | null = $state(null);

  async function resolve(keep: string): Promise<void> {
    try {
      const { head } = await studio.outbox.command<string | null>("resolve", { keep });
      if (head) studio.notice = { message: `The other version is kept as ${head}`, isGood: true };
    } catch (caught) {
      fault = caught as Fault;
    }
  }
</script>

<Modal title="{name} has changed on disk" width={900}>
  <p class="muted">
    You have unsaved changes here too. Whichever you choose, the other is kept in a file beside it.
  </p>
  <div class="sides">
    {#each SIDES as { keep, heading, act } (keep)}
      <section class="stack" aria-label={heading}>
        <h3>{heading}</h3>
        <div class="hunks stack">
          {#each conflict[keep] as { header, lines }, index (index)}
            <div>
              {#if header}<pre class="muted">{header}</pre>{/if}
              {#each lines as { number, isAdded, text }, at (at)}
                <pre class={isAdded ? "added" : "removed"} title="Line {number}">{isAdded
                    ? "+"
                    : "−"} {text}</pre>
              {/each}
            </div>
          {:else}
            <p class="muted">Nothing.</p>
          {/each}
        </div>
        <button onclick={() => resolve(keep)}>{act}</button>
      </section>
    {/each}
  </div>
  {#if fault}<FaultNote {fault} />{/if}
</Modal>

<style>
  .sides {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 16px;
  }
  .hunks {
    height: 200px;
    padding: 8px;
    overflow: auto;
    border-radius: 6px;
    background: var(--deep);
  }
  .added {
    color: #9bd695;
  }
  .removed {
    color: var(--danger);
  }
</style>
