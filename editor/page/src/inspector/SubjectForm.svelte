<!-- A settlement, a site, a label or a drawn feature. -->
<script lang="ts">
  import Trash from "@lucide/svelte/icons/trash-2";
  import X from "@lucide/svelte/icons/x";
  import type { ComponentProps } from "svelte";
  import { set } from "../link/protocol";
  import { studio, type Subject } from "../link/studio.svelte";
  import FaultNote from "../parts/FaultNote.svelte";
  import { isTaken, press } from "../parts/keys";
  import { noteKeys } from "../map/places";
  import { amount, title } from "../parts/words";
  import { ownerOf } from "../recipe/drawing";
  import { withoutRoad } from "../recipe/inserting";
  import { isPaint } from "../recipe/painting";
  import Entry from "./Entry.svelte";

  interface Form {
    heading: string;
    owner: string[];
    params: ComponentProps<typeof Entry>["param"][];
  }
  const PIN = { name: "pin", type: "flag", doc: "Keeps it when the land changes." };
  const AT = { name: "at", type: "pair", unit: "m", doc: "East and north. You can drag it on the map." };
  const UNTOLD = [
    "id",
    "key",
    "seed",
    "preset",
    "color",
    "from",
    "to",
    "realm",
    "province",
    "capital",
    "landmass",
    "culture",
    "into",
  ];
  const HEIGHTS: Record<string, string> = {
    ridge: "Of its crest, above the sea. With none, it rises from the ground.",
    valley: "Of its floor, above the sea.",
    brush: "What it adds to the ground.",
    site: "Its level, above the sea. With none, that of the ground.",
    peak: "Of its summit, above the sea. With none, it rises from the ground.",
    raise: "What it adds to the ground.",
    flatten: "Its level, above the sea. With none, that of the ground.",
  };

  const { subject }: { subject: Subject } = $props();
  const { heading, owner, params } = $derived.by((): Form => {
    if (subject.kind === "thing") {
      const name = { name: "name", type: "text", default: subject.attributes.name ?? null };
      return { heading: subject.heading, owner: subject.named ?? [], params: subject.named ? [name] : [] };
    }
    if (subject.kind === "label")
      return {
        heading: "Label",
        owner: ["nodes", subject.node, "edits", subject.key],
        params: [
          { name: "name", type: "text", default: subject.text },
          { ...PIN, doc: "Keeps it on a crowded sheet." },
          AT,
        ],
      };
    if (subject.kind === "place") {
      const { node, key, isSite, attributes } = subject;
      const kinds = isSite ? ["ruin", "cave"] : ["capital", "town", "village"];
      const params = [
        { name: "name", type: "text", default: attributes.name ?? null },
        { name: "kind", type: "choice", choices: kinds, default: attributes.kind },
        ...(isSite ? [] : [{ name: "population", type: "integer", default: attributes.population ?? null }]),
      ];
      const heading = isSite ? title(String(attributes.kind)) : "Settlement";
      return {
        heading,
        owner: ["nodes", node, "edits", key],
        params: [...params, PIN, { ...AT, default: subject.at.map(Math.round) }],
      };
    }
    const owner = ownerOf(subject);
    if (!subject.key)
      return {
        heading: title(subject.node),
        owner,
        params: studio.recipe.params(subject.node).filter(({ type }) => type === "number"),
      };
    const [kind, long] = [
      String(studio.recipe.at([...owner, "kind"])),
      Math.max(...(studio.world?.extent ?? [1e4])),
    ];
    const params: Form["params"] = [
      {
        name: "kind",
        type: "choice",
        choices:
          studio.recipe.op(subject.node)?.op === "sculpt"
            ? ["peak", "ridge", "valley", "raise", "flatten", "smooth"]
            : ["coast", "ridge", "valley", "river", "brush", "site"],
        required: true,
        default: kind,
      },
    ];
    if (kind in HEIGHTS)
      params.push({
        name: "height",
        type: "number",
        unit: "m",
        usual: [["brush", "raise"].includes(kind) ? -1500 : 0, 4000],
        doc: HEIGHTS[kind],
      });
    if (kind !== "coast")
      params.push({
        name: "width",
        type: "number",
        unit: "m",
        usual: kind === "river" ? [2, 500] : [Math.round(long / 200), Math.round(long / 2)],
      });
    return isPaint(subject.node)
      ? { heading: title(subject.node), owner, params: params.slice(-1) }
      : { heading: title(subject.key), owner, params };
  });
  /** What `--site` calls it. A place that was just added has none until it is built. */
  const site = $derived(
    subject.kind === "place" && subject.attributes.id !== undefined
      ? subject.isSite
        ? subject.key
        : String(subject.attributes.id)
      : null,
  );
  const noted = $derived(subject.kind === "thing" ? subject.noted : site ? noteKeys(site) : undefined);
  const facts = $derived(
    Object.entries("attributes" in subject ? subject.attributes : {}).filter(
      ([key]) => !UNTOLD.includes(key) && params.every(({ name }) => name !== key),
    ),
  );

  /** What an edit has added just goes. Anything else is removed by an edit. */
  function remove(): void {
    if (subject.kind === "thing") return;
    const isOwn = subject.kind === "feature" || studio.recipe.at([...owner, "add"]) === true;
    const isRoad = subject.kind === "feature" && !subject.key;
    studio.change(
      isRoad
        ? withoutRoad(studio.recipe, subject.node)
        : [isOwn ? set(owner, null) : set([...owner, "remove"], true)],
    );
    studio.subject = null;
  }
</script>

<svelte:window
  onkeydown={(event) =>
    isTaken(event) ||
    press(event, { delete: remove, backspace: remove, escape: () => (studio.subject = null) })}
/>

<header class="row">
  <h2 class="grow clipped">{heading}</h2>
  {#if subject.kind !== "thing"}<button
      class="plain"
      aria-label="Remove it"
      title="Remove it (Delete)"
      onclick={remove}
    >
      <Trash />
    </button>{/if}
  <button
    class="plain"
    aria-label="Back to the world's controls"
    title="Back to the world's controls (Esc)"
    onclick={() => (studio.subject = null)}
  >
    <X />
  </button>
</header>
{#if site && subject.kind === "place"}
  <div class="row">
    <button class="primary grow" onclick={() => studio.go({ site })}> Go inside </button>
    {#if !studio.world?.isPlanet}<button
        class="grow"
        onclick={() => (studio.still = { title: "Battle map", target: "uvtt", settings: { around: site } })}
      >
        Battle map
      </button>{/if}
  </div>
{:else if subject.kind === "feature" && studio.tab === "Map"}
  <p class="muted">Drag it, or its points. The small dots add a point, and a double click removes one.</p>
{/if}
{#each subject.kind === "feature" ? studio.faults.filter( ({ keys }) => owner.every((key, at) => keys?.[at] === key) ) : [] as fault, index (index)}<FaultNote
    {fault}
  />{/each}
<hr />
{#key [owner, noted].join()}
  {#each params as param (param.name)}<Entry {owner} {param} />{/each}
  {#if noted}
    <Entry owner={noted} param={{ name: "note", type: "note", doc: "Your own words on it." }} />
    {#if studio.recipe.op(noted[1])?.op === "history"}<Entry
        owner={noted}
        param={{ name: "secret", type: "note", doc: "The players' guide leaves it out." }}
      />{/if}
  {/if}
{/key}
{#if facts.length}
  <dl>
    {#each facts as [key, value] (key)}
      <dt class="muted">{title(key)}</dt>
      <dd>
        {key === "port" ? (value ? "yes" : "no") : typeof value === "number" ? amount(value) : String(value)}
      </dd>
    {/each}
  </dl>
{/if}

<style>
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 3px 14px;
    margin: 0;
  }
  dd {
    margin: 0;
    white-space: pre-line;
  }
</style>
