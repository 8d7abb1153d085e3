<!-- A list to search and choose from. -->
<script lang="ts" module>
  export interface Choice {
    name: string;
    doc: string;
    /** Other words that find it. */
    also?: string;
    act: () => void;
  }
</script>

<script lang="ts">
  import { press } from "../parts/keys";
  import Prose from "../parts/Prose.svelte";

  const SIZE = { width: 340, height: 330 };
  const {
    prompt,
    choices,
    x,
    y,
    onclose,
  }: { prompt: string; choices: Choice[]; x: number; y: number; onclose: () => void } = $props();
  let query = $state("");
  let index = $state(0);

  const found = $derived.by(() => {
    const words = query
      .toLowerCase()
      .split(/[\s_]+/)
      .filter(Boolean);
    const has = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
    const rank = ({ name, also = "" }: Choice): number =>
      2 * Number(name === words.join("_")) +
      Number(name.startsWith(words[0])) +
      Number(has(`${name} ${also}`));
    return choices
      .filter(({ name, doc, also }) => has(`${name} ${doc} ${also ?? ""}`))
      .sort((a, b) => rank(b) - rank(a));
  });

  function choose(choice?: Choice): void {
    choice?.act();
    onclose();
  }

  function onkeydown(event: KeyboardEvent): void {
    const move = (by: number) => () => (index = (index + by + found.length) % Math.max(1, found.length));
    press(event, {
      arrowdown: move(1),
      arrowup: move(-1),
      enter: () => choose(found[index]),
      escape: onclose,
    });
  }
</script>

<div
  class="float"
  style:left="{Math.min(x, innerWidth - SIZE.width - 8)}px"
  style:top="{Math.min(y, innerHeight - SIZE.height - 8)}px"
  style:width="{SIZE.width}px"
  style:max-height="{SIZE.height}px"
>
  <input
    placeholder={prompt}
    aria-label={prompt}
    bind:value={query}
    oninput={() => (index = 0)}
    {onkeydown}
    onblur={onclose}
    {@attach (input) => input.focus()}
  />
  <div role="listbox" aria-label="Choices" tabindex="-1" onmousedown={(event) => event.preventDefault()}>
    {#each found as choice, at (choice.name)}
      <button
        class="plain"
        role="option"
        aria-selected={at === index}
        onclick={() => choose(choice)}
        {@attach (row) => void (at === index && row.scrollIntoView({ block: "nearest" }))}
      >
        <b>{choice.name}</b><span class="muted clipped"><Prose text={choice.doc.split("\n\n")[0]} /></span>
      </button>
    {:else}
      <p class="muted">Nothing matches.</p>
    {/each}
  </div>
</div>

<style>
  .float {
    position: fixed;
    z-index: 30;
    display: flex;
    flex-direction: column;
    gap: 4px;
    padding: 6px;
    background: var(--panel);
  }
  [role="listbox"] {
    overflow: hidden auto;
  }
  button.plain {
    display: grid;
    grid-template-columns: 100%;
    gap: 0;
    width: 100%;
    padding: 4px 8px;
    text-align: left;
  }
  span {
    font-size: 12px;
  }
  p {
    padding: 8px;
  }
</style>
