<script lang="ts">
  import type { Fault } from "../link/protocol";
  import Prose from "./Prose.svelte";
  import { sentence } from "./words";

  const { fault, namesKeys = false }: { fault: Fault; namesKeys?: boolean } = $props();
  const keys = $derived(namesKeys ? fault.keys?.slice(fault.keys[0] === "nodes" ? 1 : 0).join(".") : "");
  const place = $derived(
    [fault.file, fault.line && `line ${fault.line}`, keys && `in \`${keys}\``].filter(Boolean).join(", "),
  );
</script>

<span class="fault" role="alert">
  <b><Prose text={sentence(place ? `${place}: ${fault.message}` : fault.message)} /></b>
  {#if fault.help}<span><Prose text={sentence(fault.help)} /></span>{/if}
</span>

<style>
  .fault {
    display: grid;
    gap: 2px;
    text-align: left;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  b {
    color: var(--danger);
    font-weight: 500;
  }
</style>
