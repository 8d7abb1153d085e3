<!-- The recipe's outputs, each of which is a file of that name. -->
<script lang="ts">
  import Trash from "@lucide/svelte/icons/trash-2";
  import { set } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { freeName, OUTPUTS } from "../recipe/recipe";
  import Entry from "./Entry.svelte";

  const names = $derived(studio.recipe.params(OUTPUTS).map(({ name }) => name));

  function add(list: HTMLSelectElement): void {
    const [node, port] = list.value.split(".");
    const name = freeName(studio.recipe.outputs(node)[0].name === port ? node : port, names);
    studio.change([set(["outputs", name], list.value)]);
    list.value = "";
  }

  /** Its formats go with it, and it stays on the port that its old name chose. */
  async function rename(old: string, field: HTMLInputElement): Promise<void> {
    const to = field.value.trim();
    const wire = studio.recipe.wires.find((wire) => wire.to === OUTPUTS && wire.input === old);
    const pinned = wire ? [set(["outputs", old], `${wire.from}.${wire.output}`)] : [];
    const renames = ["outputs", "formats"].map((owner) => ({
      do: "rename" as const,
      keys: [owner, old],
      to,
    }));
    if (!to || !(await studio.change([...pinned, ...renames]))) field.value = old;
  }
</script>

<h2>Outputs</h2>
<p class="muted">Each is a file of that name in every export.</p>
<select aria-label="Add an output" onchange={({ currentTarget }) => add(currentTarget)}>
  <option value="">Add an output…</option>
  {#each studio.world?.ports.filter(({ isWritable }) => isWritable) ?? [] as { name } (name)}<option>
      {name}
    </option>{/each}
</select>
{#each names as name (name)}
  <hr />
  <div class="row">
    <input
      class="grow"
      aria-label="The name of {name}"
      value={name}
      onchange={({ currentTarget }) => rename(name, currentTarget)}
    />
    <button
      class="plain"
      aria-label="Remove {name}"
      onclick={() => studio.change(["outputs", "formats"].map((owner) => set([owner, name], null)))}
    >
      <Trash />
    </button>
  </div>
  <Entry owner={["outputs"]} param={{ name, type: "text", required: true }} />
{/each}
