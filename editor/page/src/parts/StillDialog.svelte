<!-- A render or a battle map, as its export would make it. -->
<script lang="ts">
  import { set, type Fault, type Progress } from "../link/protocol";
  import { studio, type Still } from "../link/studio.svelte";
  import FaultNote from "./FaultNote.svelte";
  import Modal from "./Modal.svelte";

  /** Enough to judge a view by, in seconds. */
  const QUICK = { render: { pixels: 960, samples: 8 }, uvtt: { pixels: 50 } };

  const { still }: { still: Still } = $props();
  let picture = $state("");
  let progress: Progress | null = $state(null);
  let fault: Fault | null = $state(null);

  $effect(() => {
    const [{ target, settings }, abort] = [still, new AbortController()];
    const options = { signal: abort.signal, onProgress: (now: Progress) => (progress = now) };
    studio.link.call("still", { target, settings: { ...settings, ...QUICK[target] } }, options).then(
      ({ bytes }) => (picture = URL.createObjectURL(new Blob([bytes], { type: "image/png" }))),
      (caught: Fault) => (fault = caught.isCancelled ? null : caught),
    );
    return () => abort.abort();
  });
  $effect(() => () => URL.revokeObjectURL(picture));

  async function keep(): Promise<void> {
    const { target, settings } = still;
    if (
      !(await studio.change(
        Object.entries(settings).map(([key, value]) => set(["export", target, key], value)),
      ))
    )
      return;
    [studio.still, studio.dialog, studio.wantedTarget] = [null, "export", target];
  }
</script>

<Modal title={still.title} width={980} onclose={() => (studio.still = null)}>
  {#if picture}<img src={picture} alt={still.title} />
  {:else if fault}<FaultNote {fault} />
  {:else}<progress aria-label="Drawing it" value={progress?.done}></progress>{/if}
  <footer class="row">
    <button class="primary" disabled={!picture} onclick={keep}>Export it at full size…</button>
  </footer>
</Modal>

<style>
  img {
    min-height: 0;
    object-fit: contain;
  }
  progress {
    width: 100%;
    margin-block: 120px;
  }
  footer {
    justify-content: flex-end;
  }
</style>
