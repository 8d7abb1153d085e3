<!-- One key of the recipe, with the control that its declaration calls for. -->
<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import Reset from "@lucide/svelte/icons/rotate-ccw";
  import { checkFinite, set, type Fault, type Json, type Param } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import FaultNote from "../parts/FaultNote.svelte";
  import Prose from "../parts/Prose.svelte";
  import { title } from "../parts/words";
  import { read, show, Track } from "./values";

  interface Props {
    owner?: string[];
    /** The keys of each place that it is written to, if that is not under its own name. */
    places?: string[][];
    param: Partial<Param> & Pick<Param, "name" | "type">;
    /** What a wire could bring. */
    sources?: string[];
  }
  /** The most characters in a field beside its label. */
  const SHORT = 18;

  const { owner = [], places, param: given, sources }: Props = $props();
  const id = $props.id();
  const param: Param = $derived({
    doc: "",
    required: false,
    default: null,
    unit: "",
    usual: null,
    limits: null,
    choices: null,
    takesWire: false,
    ...given,
  });
  const keys = $derived(places?.[0] ?? [...owner, param.name]);
  const stated = $derived(studio.recipe.at(keys));
  const value = $derived(stated ?? param.default);
  const text = $derived(show(value));
  /** What is being typed, which news from the server must not replace. */
  let typed: string | null = $state(null);
  /** Why what was typed has not been taken, until the value changes. */
  let refusal: { fault: Fault; over: string } | null = $state.raw(null);
  let wasLong = false;
  const isLong = $derived(param.type === "note" || (typed === null ? text.length > SHORT : wasLong));
  const track = $derived(
    typeof value === "number" || (value === null && param.type !== "field") ? Track.of(param) : null,
  );
  const choices = $derived(param.choices ?? sources);
  const fault = $derived.by(() =>
    refusal?.over === text
      ? refusal.fault
      : studio.faults.find((fault) => keys.every((key, at) => fault.keys?.[at] === key)),
  );
  let gestures = 0;
  let chooser: HTMLInputElement | undefined = $state();

  function write(value: Json, gesture?: string): Promise<boolean> {
    return studio.change(
      (places ?? [keys]).map((keys) => set(keys, value)),
      gesture,
    );
  }

  function slide(share: number, isDone: boolean): void {
    const [number, gesture] = [track!.value(share), `${id} ${performance.timeOrigin} ${gestures}`];
    studio.isDragging = !isDone;
    gestures += Number(isDone);
    write(number, gesture);
  }

  function type({ value }: HTMLInputElement | HTMLTextAreaElement): void {
    [wasLong, typed] = [isLong, value];
  }

  function enter(field: HTMLInputElement | HTMLTextAreaElement): void {
    const value = read(field.value, param.type);
    [typed, refusal] = [null, null];
    try {
      checkFinite(value);
      if (param.type === "integer" && typeof value === "string" && !places)
        throw { message: `\`${value}\` is no whole number`, help: "write it like 12000" };
      write(value);
    } catch (fault) {
      refusal = { fault: fault as Fault, over: text };
    }
  }

  /** The browser also leaves a field as it removes it, and no state may change just then. */
  function leave(): void {
    queueMicrotask(() => (typed = null));
  }

  async function choose(file?: File): Promise<void> {
    const path = file && (await studio.upload(file));
    if (path) write(path);
  }
</script>

<div class="entry">
  <div class="row head">
    <label for={id} class={{ muted: stated === undefined }} title={param.doc}>{title(param.name)}</label>
    {#if param.unit}<small class="muted clipped">{param.unit}</small>{/if}
    <span class="grow"></span>
    {#if stated !== undefined && !param.required}
      <button
        class="plain reset"
        aria-label="Reset {param.name}"
        title="Back to the default"
        onclick={() => write(null)}
      >
        <Reset />
      </button>
    {/if}
    {#if param.type === "flag"}
      <input
        {id}
        type="checkbox"
        checked={value === true}
        onchange={({ currentTarget }) => write(currentTarget.checked)}
      />
    {:else if choices}
      <select
        {id}
        class="wide"
        value={text}
        onchange={({ currentTarget }) => write(currentTarget.value || null)}
      >
        {#if param.default === null}<option value="">{places ? "automatic" : "none"}</option>{/if}
        {#each new Set([...choices, text].filter(Boolean)) as choice (choice)}<option>{choice}</option>{/each}
      </select>
    {:else if !isLong}
      {#if param.type.startsWith("file")}
        <button
          class="plain reset"
          aria-label="Choose a file"
          title="Choose a file"
          onclick={() => chooser?.click()}
        >
          <FolderOpen />
        </button>
        <input hidden type="file" bind:this={chooser} onchange={() => choose(chooser?.files?.[0])} />
      {/if}
      <input
        {id}
        class={{ wide: !track }}
        value={typed ?? text}
        placeholder={param.required ? "required" : places ? "automatic" : "none"}
        spellcheck="false"
        autocomplete="off"
        oninput={({ currentTarget }) => type(currentTarget)}
        onchange={({ currentTarget }) => enter(currentTarget)}
        onblur={leave}
      />
    {/if}
  </div>
  {#if !choices && isLong}
    <textarea
      {id}
      class={{ code: !["text", "note"].includes(param.type) }}
      value={typed ?? text}
      spellcheck="false"
      oninput={({ currentTarget }) => type(currentTarget)}
      onchange={({ currentTarget }) => enter(currentTarget)}
      onblur={leave}
      onkeydown={(event) => {
        if (event.key !== "Enter" || event.shiftKey) return;
        event.preventDefault();
        event.currentTarget.blur();
      }}></textarea>
  {:else if track}
    {const share = $derived(typeof value === "number" ? Math.min(1, Math.max(0, track.share(value))) : 0)}
    <input
      type="range"
      aria-label="{title(param.name)} slider"
      min="0"
      max="1"
      step="0.01"
      value={share}
      style:--share="{100 * share}%"
      oninput={({ currentTarget }) => slide(currentTarget.valueAsNumber, false)}
      onchange={({ currentTarget }) => slide(currentTarget.valueAsNumber, true)}
      onpointerup={() => (studio.isDragging = false)}
    />
  {/if}
  {#if fault}<FaultNote {fault} />{:else if param.doc}<small class="muted doc" title={param.doc}>
      <Prose text={param.doc} />
    </small>{/if}
</div>

<style>
  .entry {
    display: grid;
    grid-template-columns: 100%;
    gap: 3px;
  }
  .head {
    gap: 5px;
    min-height: 26px;
  }
  label {
    white-space: nowrap;
    font-weight: 500;
  }
  .head input:not([type]) {
    flex: none;
    width: 84px;
    text-align: right;
  }
  .head .wide,
  .head input.wide:not([type]) {
    flex: none;
    width: 50%;
    text-align: left;
  }
  textarea {
    field-sizing: content;
    max-height: 130px;
    resize: none;
  }
  .code {
    font: 12px/1.45 var(--mono);
  }
  .reset {
    min-height: 22px;
    padding: 0 3px;
    color: var(--muted);
  }
  .reset :global(svg) {
    width: 13px;
  }
  .doc {
    font-size: 11.5px;
    color: var(--muted);
  }
  [type="range"] {
    appearance: none;
    height: 20px;
    margin: 0;
    cursor: pointer;
    background: linear-gradient(90deg, var(--accent) var(--share), var(--line) 0) center / 100% 3px no-repeat;
  }
  [type="range"]::-webkit-slider-thumb {
    appearance: none;
    width: 12px;
    height: 12px;
    border-radius: 50%;
    background: var(--text);
  }
  [type="range"]::-moz-range-thumb {
    width: 12px;
    height: 12px;
    border: 0;
    border-radius: 50%;
    background: var(--text);
  }
</style>
