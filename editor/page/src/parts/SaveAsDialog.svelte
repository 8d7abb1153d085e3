<script lang="ts">
  import type { Fault } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import FaultNote from "./FaultNote.svelte";
  import Modal from "./Modal.svelte";

  let name = $state(studio.state!.name.replace(/(\.toml)?$/i, "-copy.toml"));
  let fault: Fault | null = $state(null);

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    try {
      await studio.outbox.command("saveas", { name: name.trim() });
      studio.dialog = null;
    } catch (caught) {
      fault = caught as Fault;
    }
  }
</script>

<Modal title="Save as" width={440} onclose={() => (studio.dialog = null)}>
  <p class="muted">You go on in the new file, and {studio.state?.name} stays as it was last saved.</p>
  <form class="row" onsubmit={save}>
    <input
      class="grow"
      aria-label="File name"
      spellcheck="false"
      bind:value={name}
      {@attach (input) =>
        queueMicrotask(() => {
          input.focus();
          input.select();
        })}
    />
    <button class="primary">Save a new file</button>
  </form>
  {#if fault}<FaultNote {fault} />{/if}
</Modal>
