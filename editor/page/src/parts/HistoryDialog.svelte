<!-- The latest steps, to go back to any. -->
<script lang="ts">
  import type { Hunk } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import Modal from "./Modal.svelte";

  let steps: Hunk[][] = $state.raw([]);
  studio.outbox
    .flush()
    .then(() => studio.view<Hunk[][]>("history", {}))
    .then(
      (answer) => (steps = answer?.head ?? []),
      () => {},
    );

  function told([{ header, lines }, ...others]: Hunk[]): string {
    const line = lines.find(({ isAdded, text }) => isAdded && text.trim()) ?? lines[0];
    const owner = header.replace(/^\[(nodes\.)?|\].*/g, "");
    return `${line.isAdded ? "" : "Removed "}${owner && `${owner}: `}${line.text.trim()}${others.length ? " and more" : ""}`;
  }

  async function undo(count: number): Promise<void> {
    studio.dialog = null;
    while (count--) await studio.command("undo");
  }
</script>

<Modal title="History" width={620} onclose={() => (studio.dialog = null)}>
  <p class="muted">The latest step comes first. Click one to undo it, and all after it.</p>
  <div class="list">
    {#each steps as step, index (index)}
      <button class="plain" onclick={() => undo(index + 1)}>
        <span class="clipped">{step.length ? told(step) : "A change of line ends"}</span>
      </button>
    {:else}<p>Nothing has changed yet.</p>{/each}
  </div>
</Modal>
