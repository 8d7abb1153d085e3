<!-- Several nodes, folded into one card. -->
<script lang="ts">
  import { Handle, Position, type NodeProps } from "@xyflow/svelte";
  import { set, table } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { folded, GROUPS } from "./groups";
  import { CARD } from "./layout";

  const { id }: NodeProps = $props();
  const names = $derived([...folded(studio.recipe)].filter(([, card]) => card === id).map(([name]) => name));

  function unfold(): void {
    const own = Object.entries(table(studio.recipe.at(GROUPS))).filter(([, members]) =>
      [members].flat().includes(id),
    );
    studio.change(own.map(([key]) => set([...GROUPS, key], null)));
  }
</script>

<div class="stack" style:width="{CARD.width}px" data-group={id}>
  <Handle type="target" position={Position.Left} isConnectable={false} />
  <b>{names.length} nodes</b>
  <small class="muted">{names.join(", ")}</small>
  <button class="nodrag" onclick={unfold}>Unfold</button>
  <Handle type="source" position={Position.Right} isConnectable={false} />
</div>

<style>
  .stack {
    padding: 8px;
    gap: 4px;
    border: 1px solid #444a55;
    border-radius: 8px;
    background: var(--raised);
    box-shadow: 3px 3px #444a55;
  }
</style>
