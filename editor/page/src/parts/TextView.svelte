<script lang="ts">
  import { studio } from "../link/studio.svelte";
  import FaultNote from "./FaultNote.svelte";

  const LINE_PX = 19;
  const text = $derived((studio.text ?? studio.state?.text ?? "").replace(/^\uFEFF/, ""));
  let area: HTMLTextAreaElement;
  let scrolled = $state(0);
  let height = $state(0);
  const lines = $derived.by(() => {
    const first = Math.floor(scrolled / LINE_PX) + 1;
    const count = Math.min(Math.ceil(height / LINE_PX), text.split("\n").length - first + 1);
    return Array.from({ length: count }, (_, index) => first + index);
  });

  function goTo(line: number): void {
    const lines = area.value.split("\n").slice(0, line);
    const end = lines.join("\n").length;
    area.focus();
    area.setSelectionRange(end - (lines.at(-1)?.length ?? 0), end);
    area.scrollTop = (line - 5) * LINE_PX;
  }
</script>

<div class="fill text">
  <div class="sheet" bind:clientHeight={height} style:line-height="{LINE_PX}px">
    <div class="numbers" style:margin-top="{-(scrolled % LINE_PX)}px" aria-hidden="true">
      {#each lines as line (line)}<div
          class={{ faulty: studio.faults.some((fault) => !fault.file && fault.line === line) }}
        >
          {line}
        </div>{/each}
    </div>
    <textarea
      bind:this={area}
      aria-label="Recipe"
      spellcheck="false"
      wrap="off"
      value={text}
      readonly={studio.text === null}
      oninput={() => studio.change([{ do: "text", text: area.value }], "typing")}
      onscroll={(event) => (scrolled = event.currentTarget.scrollTop)}></textarea>
  </div>
  {#if studio.text === null && studio.isOffline}
    <p class="muted">
      This text lacks your latest changes, and is locked until the editor's program runs again.
    </p>
  {/if}
  {#each studio.faults.slice(0, 3) as fault, index (index)}
    <button class="plain" onclick={() => goTo(fault.file ? 1 : (fault.line ?? 1))}>
      <FaultNote {fault} />
    </button>
  {/each}
</div>

<style>
  .text {
    display: flex;
    flex-direction: column;
  }
  .sheet {
    flex: 1;
    display: flex;
    overflow: hidden;
    font: 12.5px var(--mono);
  }
  .numbers {
    width: 52px;
    padding-top: 8px;
    text-align: right;
    color: var(--muted);
  }
  .numbers div {
    padding-right: 10px;
  }
  .faulty {
    background: var(--danger);
    color: var(--deep);
  }
  textarea {
    flex: 1;
    padding: 8px;
    border: 0;
    outline: none;
    resize: none;
  }
  p {
    padding: 6px 14px;
    background: var(--panel);
  }
  button.plain {
    flex: none;
    justify-content: start;
    padding: 6px 14px;
    border-top-color: var(--line);
    border-radius: 0;
    background: var(--panel);
  }
</style>
