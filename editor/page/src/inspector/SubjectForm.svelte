<!-- A settlement, a site, a label or a drawn feature. -->
<script lang="ts">
  import Trash from "@lucide/svelte/icons/trash-2";
  import type { ComponentProps } from "svelte";
  import { set } from "../link/protocol";
  import { studio, type Subject } from "../link/studio.svelte";
  import { isTaken, press } from "../parts/keys";
  import { title } from "../parts/words";
  import Entry from "./Entry.svelte";

  interface Form {
    heading: string;
    owner: string[];
    params: ComponentProps<typeof Entry>["param"][];
  }
  const PIN = { name: "pin", type: "flag", doc: "Keeps it when the land changes." };
  const AT = { name: "at", type: "pair", unit: "m", doc: "East and north. You can drag it on the map." };
  const HEIGHTS: Record<string, string> = {
    ridge: "Of its crest.",
    valley: "Of its floor.",
    brush: "What it adds to the ground.",
    site: "Its level.",
    peak: "Of its summit.",
    raise: "What it adds to the ground.",
    flatten: "Its level.",
  };

  const { subject }: { subject: Subject } = $props();
  const { heading, owner, params } = $derived.by((): Form => {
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
      return { heading, owner: ["nodes", node, "edits", key], params: [...params, PIN, AT] };
    }
    const owner = ["nodes", subject.node, "features", subject.key];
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
    return { heading: title(subject.key), owner, params };
  });

  /** What an edit has added just goes. Anything else is removed by an edit. */
  function remove(): void {
    const isOwn = subject.kind === "feature" || studio.recipe.at([...owner, "add"]) === true;
    studio.change([isOwn ? set(owner, null) : set([...owner, "remove"], true)]);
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
  <button class="plain" aria-label="Remove it" title="Remove it (Delete)" onclick={remove}><Trash /></button>
</header>
<p class="muted">Changes stand in the recipe, under <b>{owner[1]}</b>.</p>
<hr />
{#key owner.join()}
  {#each params as param (param.name)}<Entry {owner} {param} />{/each}
{/key}
