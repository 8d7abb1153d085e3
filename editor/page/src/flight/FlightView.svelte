<script lang="ts">
  import { WebGLRenderer } from "three";
  import type { World } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { shows } from "../map/layers";
  import Globe from "./Globe.svelte";
  import Ground from "./Ground.svelte";
  import Solid from "./Solid.svelte";

  const { world }: { world: World } = $props();
  /** The layer that is looked at if it is a solid, or else the recipe's own. */
  const solid = $derived(
    [studio.layer(studio.viewing), ...(world.standing ? [] : world.outputs)].find((layer) =>
      shows(layer, "solid"),
    ),
  );
  let [width, height] = $state([0, 0]);
  /** `null` if the browser has no WebGL 2. */
  let renderer: WebGLRenderer | null | undefined = $state.raw();
  /** A lost context takes the tiles with it. */
  let restorations = $state(0);

  function start(canvas: HTMLCanvasElement): (() => void) | undefined {
    // Without a graphics card the browser draws on the CPU, and the view asks less of it.
    const trial = document.createElement("canvas").getContext("webgl2");
    const driver = String(
      trial?.getParameter(
        trial.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? trial.RENDERER,
      ),
    );
    trial?.getExtension("WEBGL_lose_context")?.loseContext();
    const own =
      trial &&
      new WebGLRenderer({ canvas, antialias: !/swiftshader|llvmpipe|software|basic render/i.test(driver) });
    canvas.addEventListener("webglcontextrestored", () => restorations++);
    renderer = own;
    return () => {
      own?.dispose();
      own?.forceContextLoss();
    };
  }

  const size = $derived.by(() => {
    renderer?.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    return [width, height];
  });
</script>

<div class="fill" bind:clientWidth={width} bind:clientHeight={height}>
  <canvas class="fill" {@attach start}></canvas>
  {#if renderer === null}
    <p class="centre">The 3D view needs WebGL 2, which this browser does not offer.</p>
  {:else if renderer && width && height}
    {#key [world.extent, world.isEndless, restorations].join()}
      {#if solid}<Solid {world} layer={solid} {renderer} {size} />{:else if world.isPlanet}<Globe
          {world}
          {renderer}
          {size}
        />{:else}<Ground {world} {renderer} {size} />{/if}
    {/key}
  {/if}
</div>
