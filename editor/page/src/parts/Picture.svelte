<!-- A small picture from the server. The last one stays until the next arrives. -->
<script lang="ts">
  import { pixels, type PictureHead } from "../link/protocol";
  import { studio } from "../link/studio.svelte";

  const SHEET_PIXELS = 320;

  /** It is asked for again whenever `version` changes. */
  const { call, fields, version }: { call: string; fields: object; version?: string } = $props();
  const request = $derived(
    studio.isOffline || studio.isDragging ? null : JSON.stringify({ fields, version }),
  );
  let canvas: HTMLCanvasElement;
  let shown = $state("");

  $effect(() => {
    const [asked, abort] = [request, new AbortController()];
    if (!asked || asked === shown) return;
    // A fault here is another seed's or another preset's, and not that of the world that is shown.
    studio.link
      .call<PictureHead & { kind?: string }>(call, JSON.parse(asked).fields, { signal: abort.signal })
      .then(async (answer) => {
        const { head, bytes } = answer;
        const image = await (head.kind
          ? createImageBitmap(new Blob([bytes]), { resizeWidth: SHEET_PIXELS, resizeQuality: "high" })
          : createImageBitmap(pixels(answer)));
        if (abort.signal.aborted) return;
        [canvas.width, canvas.height, shown] = [image.width, image.height, asked];
        canvas.getContext("2d")?.drawImage(image, 0, 0);
      })
      .catch(() => {});
    return () => abort.abort();
  });
</script>

<canvas bind:this={canvas} class={{ stale: shown !== request }}></canvas>

<style>
  canvas {
    display: block;
    width: 100%;
    height: 100%;
    object-fit: cover;
    transition: opacity 0.2s;
  }
  .stale {
    opacity: 0.45;
  }
</style>
