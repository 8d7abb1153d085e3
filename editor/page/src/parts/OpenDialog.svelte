<script lang="ts">
  import FileUp from "@lucide/svelte/icons/file-up";
  import { studio } from "../link/studio.svelte";
  import FaultNote from "./FaultNote.svelte";
  import Modal from "./Modal.svelte";

  const { onfiles }: { onfiles: (files: File[]) => void } = $props();
  let chooser: HTMLInputElement;
  let recipes: string[] = $state([]);
  studio.view<string[]>("recipes", {}).then((answer) => (recipes = answer?.head ?? []));
</script>

<Modal title="Open a world" width={460} onclose={() => (studio.dialog = null)}>
  <h3>Recent, in this folder</h3>
  <div class="list">
    {#each recipes as name (name)}<button class="plain" onclick={() => studio.start("open", { name })}>
        {name}
      </button>
    {:else}<p class="muted">There is no other world here yet.</p>{/each}
  </div>
  <button onclick={() => chooser.click()}><FileUp />Copy a recipe or an elevation file from elsewhere</button>
  <input
    hidden
    type="file"
    multiple
    bind:this={chooser}
    onchange={() => onfiles([...(chooser.files ?? [])])}
  />
  {#if studio.notice && !studio.notice.isGood}<FaultNote fault={studio.notice} />{/if}
</Modal>
