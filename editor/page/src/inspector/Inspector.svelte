<script lang="ts">
  import { studio } from "../link/studio.svelte";
  import Prose from "../parts/Prose.svelte";
  import { sentence } from "../parts/words";
  import { controls } from "../recipe/controls";
  import { OUTPUTS } from "../recipe/recipe";
  import Entry from "./Entry.svelte";
  import NodeForm from "./NodeForm.svelte";
  import SubjectForm from "./SubjectForm.svelte";

  const HINTS = [
    ["Shape it", "Drag the sliders above, or click a node in the graph for its own."],
    ["Look inside", "Click a node's picture to see it on the map."],
    ["Draw", "Take a pen at the map's left, for ranges, rivers and coasts."],
    ["Add", "Press / for a node, or drag a wire from a dot."],
    ["Take it away", "Export writes files for engines, Blender and print."],
  ];

  const { recipe, world, subject } = $derived(studio);
  const nodes = $derived(studio.selected.filter((name) => recipe.nodes.has(name)));
  const own = $derived(controls(recipe));
  const about = $derived(/^\uFEFF?# ?(.*)/.exec(studio.state?.text ?? "")?.[1]);
  // An edit of what has been undone or deleted would lead nowhere.
  const isGone = $derived.by(() => {
    if (!subject) return false;
    const { kind, node, key } = subject;
    if (kind === "feature") return !recipe.at(["nodes", node, "features", key]);
    const isAdded = kind === "place" && !/^(\w+-)?\d+$/.test(key);
    return !recipe.at(isAdded ? ["nodes", node, "edits", key] : ["nodes", node]);
  });
</script>

<div class="stack">
  {#if subject && !isGone}
    <SubjectForm {subject} />
  {:else if nodes.length === 1}
    {#key nodes[0]}<NodeForm node={nodes[0]} />{/key}
  {:else if nodes.length}
    <h2>{nodes.length} nodes</h2>
    <p class="muted">Ctrl+C copies them, Ctrl+D duplicates them, and Delete removes them.</p>
  {:else if studio.selected.includes(OUTPUTS)}
    <h2>Outputs</h2>
    <p class="muted">Each is a file in every export. Drag a wire onto this card to add one.</p>
    <hr />
    {#each recipe.params(OUTPUTS) as { name } (name)}<Entry
        owner={["outputs"]}
        param={{ name, type: "text" }}
      />{/each}
  {:else}
    <h2>World</h2>
    {#if about}<p class="muted">{about}</p>{/if}
    {#each own as { places, param } (param.name)}<Entry {places} {param} />{/each}
    {#if own.some(({ places }) => places[0][0] === "world")}
      <!-- A control gives the size. -->
    {:else if world?.isPlanet}
      <Entry
        owner={["world"]}
        param={{ name: "planet", type: "number", unit: "m", required: true, doc: "Its radius." }}
      />
    {:else if recipe.at(["world", "tiles"]) && !recipe.at(["world", "extent"])}
      <Entry
        owner={["world"]}
        param={{ name: "tiles", type: "pair", required: true, doc: "The level's width and height." }}
      />
    {:else}
      <Entry
        owner={["world"]}
        param={{
          name: "extent",
          type: "pair",
          unit: "m",
          default: world?.extent,
          doc: "One number, or a width and a height.",
        }}
      />
    {/if}
    {#each studio.notes as note, index (index)}<p class="note"><Prose text={sentence(note)} /></p>{/each}
    <hr />
    <h3>Where to begin</h3>
    {#each HINTS as [act, how] (act)}<p><b>{act}</b><br /><span class="muted">{how}</span></p>{/each}
  {/if}
</div>

<style>
  .stack {
    padding: 12px 14px 24px;
  }
  .stack :global(hr) {
    width: 100%;
    margin: 2px 0;
    border: 0;
    border-top: 1px solid var(--line);
  }
  b {
    font-weight: 500;
  }
  .note {
    padding-left: 8px;
    border-left: 2px solid var(--accent);
  }
</style>
