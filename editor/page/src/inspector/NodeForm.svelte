<script lang="ts">
  import Trash from "@lucide/svelte/icons/trash-2";
  import { colour } from "../graph/layout";
  import type { Fault, Param } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { isViewable } from "../map/layers";
  import FaultNote from "../parts/FaultNote.svelte";
  import Prose from "../parts/Prose.svelte";
  import { remove, rename } from "../recipe/changes";
  import { takesWire } from "../recipe/recipe";
  import { reference } from "../recipe/wiring";
  import Entry from "./Entry.svelte";

  const { node }: { node: string } = $props();
  const { recipe } = $derived(studio);
  const op = $derived(recipe.op(node));
  const params = $derived(recipe.params(node));
  const layers = $derived(
    recipe
      .outputs(node)
      .flatMap(({ name }) => studio.layer(`${node}.${name}`) ?? [])
      .filter(isViewable),
  );
  const faults = $derived(
    studio.faults.filter(
      ({ keys = [] }) =>
        keys[0] === "nodes" && keys[1] === node && params.every(({ name }) => name !== keys[2]),
    ),
  );

  /** What it is given, to compare with what it makes of that. */
  const before = $derived.by(() => {
    const wire = recipe.wires.find(({ to, type }) => to === node && type === layers[0]?.type);
    return wire && studio.layer(`${wire.from}.${wire.output}`)?.name;
  });

  /** A field is typed, since it may be a formula. */
  function sources(param: Param): string[] | undefined {
    if (!takesWire(param) || ["field", "any"].includes(param.type)) return undefined;
    const upstream = [...recipe.nodes.keys()].filter((from) => !recipe.needs(from, node));
    if (param.type === "node") return upstream;
    return upstream.flatMap((from) =>
      recipe
        .outputs(from)
        .filter(({ type }) => type === param.type)
        .map(({ name }) => reference(recipe, from, name, node, param)),
    );
  }

  async function setName(input: HTMLInputElement): Promise<void> {
    const [old, name] = [node, input.value.trim()];
    try {
      if (await studio.change(rename(recipe, old, name))) return studio.select([name]);
    } catch (fault) {
      studio.notice = fault as Fault;
    }
    input.value = old;
  }
</script>

<header class="row">
  <input
    class="grow"
    aria-label="Node name"
    value={node}
    spellcheck="false"
    onchange={({ currentTarget }) => setName(currentTarget)}
  />
  <button
    class="plain"
    aria-label="Delete the node"
    title="Delete the node (Delete)"
    onclick={() => studio.change(remove(recipe, [node]))}
  >
    <Trash />
  </button>
</header>
{#if op}<p class="muted" title={op.doc}><b>{op.op}</b> · <Prose text={op.summary} /></p>{/if}
{#each faults as fault, index (index)}<FaultNote {fault} />{/each}
<div class="row layers">
  {#each layers as { name, type } (name)}
    <button
      class="plain"
      title="Show this {type} on the map"
      aria-pressed={studio.viewing === name}
      onclick={() => ([studio.viewing, studio.tab] = [studio.viewing === name ? "preview" : name, "Map"])}
    >
      <i style:background={colour(type)}></i>{name.slice(node.length + 1)}
    </button>
  {/each}
</div>
{#if before}
  <div class="row layers" role="group" aria-label="Compare">
    {#each [["Before", before], ["After", layers[0].name]] as [label, name] (label)}
      <button
        class="plain"
        aria-pressed={studio.viewing === name}
        onclick={() => ([studio.viewing, studio.tab] = [name, "Map"])}
      >
        {label}
      </button>
    {/each}
  </div>
{/if}
{#if op?.op === "evolve_terrain"}
  <button onclick={() => (studio.dialog = "breed")}>Breed by eye</button>
{/if}
<hr />
{#each params as param (param.name)}<Entry owner={["nodes", node]} {param} sources={sources(param)} />{/each}

<style>
  header input {
    font-size: 15px;
    font-weight: 600;
  }
  b {
    color: var(--text);
    font-weight: 500;
  }
  .layers {
    flex-wrap: wrap;
    gap: 4px;
  }
  .layers button {
    min-height: 24px;
    border-color: var(--line);
    border-radius: 11px;
    font-size: 12px;
  }
  i {
    width: 7px;
    height: 7px;
    border-radius: 50%;
  }
</style>
