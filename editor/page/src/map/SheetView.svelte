<!-- A paper map with labels that can be moved, another printed picture, or a text. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { set, whole, type Layer, type Point, type World } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { drag, Pan } from "./pan.svelte";
  import Zoom from "./Zoom.svelte";

  /** The SVG's units along the longer side of a paper map's land. */
  const LAND_UNITS = 1400;

  const { world, layer }: { world: World; layer: Layer } = $props();
  const pan = new Pan();
  let picture = $state("");
  let text = $state("");
  let shown = $state("");
  const stamp = $derived(layer.stamp);
  const node = $derived(
    layer.name.includes(".")
      ? layer.name.split(".")[0]
      : studio.recipe.wires.find(({ input, type }) => input === layer.name && type === "map")?.from,
  );
  const [left, top] = $derived(pan.toScreen([0, pan.extent[1]]));

  $effect(() => {
    const [asked, abort] = [stamp, new AbortController()];
    if (studio.isOffline || studio.isDragging) return;
    const window = untrack(() => whole(world, Math.min(world.size, 1024)));
    studio
      .view<{ kind?: string; text?: string; notes?: string[] }>(
        "document",
        { stamp: asked, window },
        abort.signal,
      )
      .then((answer) => {
        if (!answer) return;
        const { head, bytes } = answer;
        URL.revokeObjectURL(picture);
        picture = head.kind ? URL.createObjectURL(new Blob([bytes], { type: head.kind })) : "";
        [text, shown, studio.notes] = [head.text ?? "", asked, head.notes ?? studio.notes];
      });
    return () => abort.abort();
  });
  $effect(() => () => URL.revokeObjectURL(picture));

  function grab(event: PointerEvent): void {
    const label = event.button ? null : (event.target as Element).closest<SVGTextElement>("text[id^=label-]");
    if (!label || !node) return pan.grab(event, () => (studio.subject = null));
    const key = label.id.slice("label-".length);
    const { x, y, width, height } = label.getBBox();
    const scale = label.getScreenCTM()!.a;
    const shift = (at: Point): Point => [(at[0] - event.clientX) / scale, (at[1] - event.clientY) / scale];
    studio.subject = { kind: "label", node, key, text: label.textContent };
    drag(
      event,
      (at) => label.setAttribute("transform", `translate(${shift(at)})`),
      (hasMoved, at) => {
        const [east, south] = [x + width / 2 + shift(at)[0], y + height / 2 + shift(at)[1]].map(
          (units) => (units * Math.max(...world.extent)) / LAND_UNITS,
        );
        if (hasMoved)
          studio.change([
            set(["nodes", node, "edits", key, "at"], [east, world.extent[1] - south].map(Math.round)),
          ]);
      },
    );
  }
</script>

{#if picture}
  <div
    class="fill desk"
    role="application"
    aria-label="Sheet"
    aria-busy={shown !== stamp}
    bind:this={pan.element}
    bind:clientWidth={pan.width}
    bind:clientHeight={pan.height}
    onwheel={pan.wheel}
    onpointerdown={grab}
  >
    <div
      class="sheet"
      style:left="{left}px"
      style:top="{top}px"
      style:width="{pan.extent[0] / pan.unit}px"
      style:height="{pan.extent[1] / pan.unit}px"
    >
      <img
        class="fill"
        src={picture}
        alt={layer.name}
        draggable="false"
        onload={({ currentTarget: image }) =>
          (pan.extent = [
            (image as HTMLImageElement).naturalWidth,
            (image as HTMLImageElement).naturalHeight,
          ])}
      />
      {#if text}
        <div
          class="fill labels"
          {@attach (box) =>
            box.replaceChildren(new DOMParser().parseFromString(text, "image/svg+xml").documentElement)}
        ></div>
      {/if}
    </div>
  </div>
  <Zoom {pan} />
{:else if text}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <pre class="fill" tabindex="0">{text}</pre>
{:else}
  <p class="centre">Drawing the sheet…</p>
{/if}

<style>
  .desk {
    cursor: grab;
    touch-action: none;
    user-select: none;
  }
  .sheet {
    position: absolute;
    background: #fff;
  }
  .labels :global(svg) {
    width: 100%;
    height: 100%;
    visibility: hidden;
  }
  .labels :global(text[id^="label-"]) {
    visibility: visible;
    opacity: 0;
    cursor: move;
  }
  .labels :global(text:hover) {
    outline: 1px solid #b3261e;
    fill: transparent;
    stroke: none;
    opacity: 1;
  }
  .labels :global(text[transform]) {
    fill: #b3261e;
    opacity: 1;
  }
  pre {
    padding: 16px 20px;
    overflow: auto;
    white-space: pre-wrap;
  }
</style>
