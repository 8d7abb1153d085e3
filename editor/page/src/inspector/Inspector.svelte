<script lang="ts">
  import { set, table } from "../link/protocol";
  import { inserted } from "../recipe/inserting";
  import { studio } from "../link/studio.svelte";
  import Prose from "../parts/Prose.svelte";
  import { sentence } from "../parts/words";
  import { controls } from "../recipe/controls";
  import { ownerOf } from "../recipe/drawing";
  import { OUTPUTS } from "../recipe/recipe";
  import Entry from "./Entry.svelte";
  import OutputsForm from "./OutputsForm.svelte";
  import NodeForm from "./NodeForm.svelte";
  import SubjectForm from "./SubjectForm.svelte";

  /** With detail, an export has so many times the file's samples a side, up to this size. */
  const DETAIL = { times: 4, size: 8192 };

  const { recipe, world, subject } = $derived(studio);
  const nodes = $derived(studio.selected.filter((name) => recipe.nodes.has(name)));
  // The world's own controls would change the land under this one town alone.
  const own = $derived(
    controls(recipe).filter(
      ({ param }) => !studio.isInTown || !(param.name in table(studio.state?.recipe?.parameters)),
    ),
  );
  const isBareImport = $derived(recipe.first("import") && !recipe.first("amplify") && world?.ground);

  /** The ladder goes right after the file, so that its rivers and all else get the detail. */
  async function addDetail(): Promise<void> {
    const file = recipe.first("import")!;
    await studio.change([
      ...inserted(recipe, file, recipe.outputs(file)[0].name, { op: "amplify" }).changes,
      set(["build", "size"], Math.max(world!.size, Math.min(DETAIL.times * world!.size, DETAIL.size))),
    ]);
  }
  const about = $derived(/^\uFEFF?# ?(.*)/.exec(studio.state?.text ?? "")?.[1]);
  // An edit of what has been undone or deleted would lead nowhere.
  const isGone = $derived.by(() => {
    if (!subject || subject.kind === "thing") return false;
    const { kind, node, key } = subject;
    if (kind === "feature") return !recipe.at(ownerOf(subject));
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
    <OutputsForm />
  {:else}
    <h2>{studio.place.site ? (studio.isInTown ? "This town" : "This level") : "World"}</h2>
    {#if studio.place.site}<p class="muted">
        What you change here stays with this place, in the world's recipe.
      </p>
    {:else if about}<p class="muted">{about}</p>{/if}
    {#if isBareImport}<button onclick={addDetail}>Add finer detail</button>{/if}
    {#each own as { places, param } (param.name)}<Entry {places} {param} />{/each}
    {#if studio.isInTown || studio.place.region || own.some(({ places }) => places[0][0] === "world")}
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
  .note {
    padding-left: 8px;
    border-left: 2px solid var(--accent);
  }
</style>
