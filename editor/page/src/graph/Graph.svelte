<script lang="ts">
  import Maximize from "@lucide/svelte/icons/maximize";
  import Network from "@lucide/svelte/icons/network";
  import Plus from "@lucide/svelte/icons/plus";
  import {
    Background,
    SvelteFlow,
    useSvelteFlow,
    type Edge,
    type Node,
    type OnConnectEnd,
    type XYPosition,
  } from "@xyflow/svelte";
  import "@xyflow/svelte/style.css";
  import { tick, untrack } from "svelte";
  import { set, type Change, type Op, type Port, type Table } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { isTaken, press } from "../parts/keys";
  import { copy, paste, remove } from "../recipe/changes";
  import { freeName, inputKeys, OUTPUTS, Recipe, type Wire } from "../recipe/recipe";
  import { disconnect, fitting, reference, wirings } from "../recipe/wiring";
  import { followers, inserted, passage } from "../recipe/inserting";
  import Group from "./Group.svelte";
  import { folded, GROUPS } from "./groups";
  import { SYNONYMS } from "./synonyms";
  import Card from "./Card.svelte";
  import { arrange, CARD, colour } from "./layout";
  import Menu, { type Choice } from "./Menu.svelte";

  const flow = useSvelteFlow();
  let pane: HTMLElement;
  let nodes: Node[] = $state.raw([]);
  let edges: Edge<{ wire: Wire }>[] = $state.raw([]);
  let menu: { prompt: string; choices: Choice[]; x: number; y: number } | null = $state.raw(null);
  let hadLayout = false;
  /** Where the pointer was last let go. */
  let released: XYPosition = { x: 0, y: 0 };

  const layoutKey = (name: string): string => (name === OUTPUTS ? "world" : name);

  // A card that `[layout]` does not place stays where it was first put, so that wiring moves nothing.
  $effect(() => {
    const { recipe, selected } = studio;
    if (!studio.state?.recipe) return;
    const old = new Map(untrack(() => nodes).map((node) => [node.id, node]));
    const keeps = !hadLayout && [...recipe.nodes.keys()].every((name) => old.has(name));
    let arranged: Map<string, XYPosition> | undefined;
    hadLayout = recipe.at(["layout"]) !== undefined;
    const cards = folded(recipe);
    nodes = [...recipe.nodes.keys(), OUTPUTS].map((id) => {
      const [place, was] = [recipe.at(["layout", layoutKey(id)]), old.get(id)];
      const stated = Array.isArray(place)
        ? { x: Number(place[0]) || 0, y: Number(place[1]) || 0 }
        : undefined;
      const position =
        (was?.dragging ? was.position : stated) ??
        (keeps ? was?.position : undefined) ??
        (arranged ??= arrange(recipe)).get(id)!;
      const [type, hidden] = [cards.has(id) ? "folded" : "card", (cards.get(id) ?? id) !== id];
      return {
        ...(was?.type === type ? was : {}),
        id,
        type,
        hidden,
        data: {},
        position,
        selected: selected.includes(id),
      };
    });
    edges = recipe.wires
      .filter(({ from, to }) => !cards.has(from) || cards.get(from) !== cards.get(to))
      .map((wire) => {
        const isLit = selected.includes(wire.from) || selected.includes(wire.to);
        const style = `--xy-edge-stroke: ${colour(wire.type)}${isLit ? "" : "80"}; stroke-width: ${isLit ? 2.5 : 1.5}`;
        const id = JSON.stringify(wire);
        const isSelected = untrack(() => edges).some((edge) => edge.id === id && edge.selected);
        return {
          id,
          source: cards.get(wire.from) ?? wire.from,
          sourceHandle: cards.has(wire.from) ? null : wire.output,
          target: cards.get(wire.to) ?? wire.to,
          targetHandle: cards.has(wire.to) ? null : wire.input,
          ariaLabel: `From ${wire.from} to ${wire.input} of ${wire.to}`,
          data: { wire },
          style,
          selected: isSelected,
        };
      });
  });

  function placed(more: [string, XYPosition][] = []): Change[] {
    const places = [...nodes.map(({ id, position }) => [id, position] as const), ...more];
    return places.map(([name, { x, y }]) => set(["layout", layoutKey(name)], [Math.round(x), Math.round(y)]));
  }

  async function add(
    added: Map<string, Table>,
    place: (name: string, index: number) => XYPosition,
  ): Promise<void> {
    const names = [...added.keys()];
    const changes = [...added].map(([name, node]) => set(["nodes", name], node));
    if (await studio.change([...changes, ...placed(names.map((name, index) => [name, place(name, index)]))]))
      studio.select(names);
  }

  function middle(): XYPosition {
    const { x, y, width, height } = pane.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 3 };
  }

  /** The first place from here down that no card covers. */
  function vacant({ x, y }: XYPosition): XYPosition {
    const covers = ({ position, measured }: Node): boolean =>
      Math.abs(position.x - x) < CARD.width &&
      y > position.y - 2 * CARD.head &&
      y < position.y + (measured?.height ?? 0) + 10;
    while (nodes.some(covers)) y += 10;
    return { x, y };
  }

  /** With a loose wire, only nodes that take it. */
  function search(at: XYPosition, wire?: { from: string; output: Port }): void {
    const { recipe } = studio;
    const taker = (op: Op): Port | undefined => op.params.find(({ type }) => type === wire?.output.type);
    const choices = studio.catalogue.nodes
      .filter((op) => !wire || taker(op))
      .map((op) => {
        const act = async (): Promise<void> => {
          const [name, input, place] = [
            freeName(op.op, recipe.nodes.keys()),
            taker(op),
            vacant(flow.screenToFlowPosition(at)),
          ];
          const wired =
            wire && input
              ? { [input.name]: reference(recipe, wire.from, wire.output.name, name, input) }
              : {};
          await add(new Map([[name, { op: op.op, ...wired }]]), () => place);
          if (flow.flowToScreenPosition(place).y > innerHeight - 2 * CARD.head)
            flow.setCenter(place.x, place.y, { zoom: flow.getZoom() });
        };
        return { name: op.op, doc: op.doc, also: SYNONYMS[op.op], act };
      });
    menu = { prompt: "Search for a node", choices, ...at };
  }

  /** Offers the nodes that can go between a node and all that it feeds. */
  function insertAfter(from: string): void {
    const { recipe } = studio;
    const [output, { position }] = [recipe.outputs(from)[0], nodes.find(({ id }) => id === from)!];
    const choices = studio.catalogue.nodes
      .filter(({ op }) => passage(recipe, op, output.type))
      .map(({ op, doc }) => {
        const act = async (): Promise<void> => {
          const { name, changes } = inserted(recipe, from, output.name, { op });
          if (
            await studio.change([
              ...changes,
              ...placed([[name, vacant({ x: position.x + CARD.width / 2, y: position.y })]]),
            ])
          )
            studio.select([name]);
        };
        return { name: op, doc, also: SYNONYMS[op], act };
      });
    menu = { prompt: `Search for a node to follow ${from}`, choices, ...middle() };
  }

  /** A loose node that is let go over a wire goes into it. */
  function drop(moved: Node[], event: MouseEvent | TouchEvent): void {
    const { recipe } = studio;
    const [name, under] = [
      moved[0]?.id,
      "clientX" in event ? document.elementsFromPoint(event.clientX, event.clientY) : [],
    ];
    const id = under
      .map((element) => element.closest<SVGElement>(".svelte-flow__edge")?.dataset.id)
      .find(Boolean);
    const wire = edges.find((edge) => edge.id === id)?.data?.wire;
    const node = recipe.nodes.get(name);
    const isLoose = moved.length === 1 && recipe.wires.every(({ from, to }) => from !== name && to !== name);
    const fits = wire && node && isLoose && passage(recipe, String(node.op), wire.type);
    studio.change([
      ...(fits ? inserted(recipe, wire.from, wire.output, node, name).changes : []),
      ...placed(),
    ]);
  }

  function fold(): void {
    const names = chosen();
    studio.change([...placed(), set([...GROUPS, names[0]], names)]);
    studio.select([]);
  }

  function outputOf(node: string, handle?: string | null): Port | undefined {
    return studio.recipe.outputs(node).find(({ name }) => name === handle);
  }

  function inputFor({
    source,
    sourceHandle,
    target,
    targetHandle,
  }: Pick<Edge, "source" | "sourceHandle" | "target" | "targetHandle">): Port | undefined {
    const output = outputOf(source, sourceHandle);
    return output && fitting(studio.recipe, source, output, target).find(({ name }) => name === targetHandle);
  }

  async function connect(from: string, output: string, to: string, input: Port): Promise<void> {
    const choices = wirings(studio.recipe, from, output, to, input).map(({ name, text }) => ({
      name,
      doc: `\`${text}\``,
      act: () =>
        void studio.change([
          ...(to === OUTPUTS && input.name === "height" ? followers(studio.recipe, text) : []),
          set(inputKeys(to, input.name), text),
        ]),
    }));
    if (choices.length === 1) return choices[0].act();
    // The menu that chose the input closes first.
    await tick();
    menu = { prompt: `How should it join the formula of ${input.name}?`, choices, ...released };
  }

  /** A wire that ends on a card offers its inputs, and one that ends nowhere offers nodes. */
  const onconnectend: OnConnectEnd = (event, { isValid, fromHandle }) => {
    const output = fromHandle?.type === "source" ? outputOf(fromHandle.nodeId, fromHandle.id) : undefined;
    if (isValid || !fromHandle || !output || !("clientX" in event)) return;
    const [from, at] = [fromHandle.nodeId, { x: event.clientX, y: event.clientY }];
    const to = document.elementFromPoint(at.x, at.y)?.closest<HTMLElement>("[data-node]")?.dataset.node;
    if (to === undefined) return search(at, { from, output });
    const choices = fitting(studio.recipe, from, output, to).map((input) => ({
      ...input,
      act: () => connect(from, output.name, to, input),
    }));
    if (choices.length) menu = { prompt: "Wire it to which input?", choices, ...at };
    else if (to !== from)
      studio.notice = {
        message: studio.recipe.needs(from, to)
          ? "that wire would make a loop"
          : `\`${to}\` takes no ${output.type}`,
      };
  };

  const chosen = (): string[] => studio.selected.filter((name) => studio.recipe.nodes.has(name));

  function removeChosen(): void {
    const wires = edges.filter((edge) => edge.selected && !chosen().length).map((edge) => edge.data!.wire);
    const changes = [...disconnect(studio.recipe, wires), ...remove(studio.recipe, chosen())];
    if (changes.length) studio.change(changes);
    studio.select([]);
  }

  function pasteText(text: string): void {
    try {
      const added = paste(studio.recipe, text, (tables) => new Recipe(tables, studio.catalogue.nodes, []));
      const start = vacant(flow.screenToFlowPosition(middle()));
      if (added.size)
        add(added, (_, index) => vacant({ x: start.x + index * (CARD.width + 30), y: start.y }));
    } catch {
      studio.notice = {
        message: "the clipboard holds no nodes",
        help: "copy some in the graph, or their `[nodes.NAME]` tables from a recipe",
      };
    }
  }

  function oncopy(event: ClipboardEvent): void {
    if (isTaken(event) || !chosen().length || getSelection()?.toString()) return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", copy(studio.recipe, chosen()));
    if (event.type === "cut") removeChosen();
  }

  function onkeydown(event: KeyboardEvent): void {
    if (isTaken(event) || studio.subject) return;
    press(event, {
      "/": () => search(middle()),
      delete: removeChosen,
      backspace: removeChosen,
      "mod+a": () => studio.select([...studio.recipe.nodes.keys()]),
      "mod+d": () => pasteText(copy(studio.recipe, chosen())),
    });
  }

  async function tidy(): Promise<void> {
    hadLayout = true;
    await studio.change([set(["layout"], null)]);
    flow.fitView();
  }

  function onselectionchange({ nodes: picked }: { nodes: Node[] }): void {
    const names = picked.map(({ id }) => id);
    const known = studio.selected.filter((name) => nodes.some(({ id }) => id === name));
    if (names.toSorted().join() !== known.toSorted().join()) studio.select(names);
  }
</script>

<svelte:window
  {onkeydown}
  {oncopy}
  oncut={oncopy}
  onpointerupcapture={({ clientX, clientY }) => (released = { x: clientX, y: clientY })}
  onpaste={(event) => isTaken(event) || pasteText(event.clipboardData?.getData("text/plain") ?? "")}
/>

<div class="fill graph" bind:this={pane} inert={!studio.state?.recipe}>
  <SvelteFlow
    bind:nodes
    bind:edges
    nodeTypes={{ card: Card, folded: Group }}
    fitView
    fitViewOptions={{ minZoom: 0.6, maxZoom: 1, padding: 0.03 }}
    minZoom={0.2}
    deleteKey={null}
    elevateEdgesOnSelect={false}
    zoomOnDoubleClick={false}
    clickConnect={false}
    autoPanOnConnect={false}
    attributionPosition="bottom-right"
    isValidConnection={(connection) => inputFor(connection) !== undefined}
    onbeforeconnect={(wire) => void connect(wire.source, wire.sourceHandle!, wire.target, inputFor(wire)!)}
    {onconnectend}
    onselectionchange={(selection) => untrack(() => onselectionchange(selection))}
    onnodeclick={({ node, event }) =>
      event.ctrlKey || event.metaKey || event.shiftKey || studio.select([node.id])}
    onnodedragstop={({ nodes: moved, event }) => drop(moved, event)}
    onpanecontextmenu={({ event }) => {
      event.preventDefault();
      search({ x: event.clientX, y: event.clientY });
    }}
  >
    <Background gap={22} />
  </SvelteFlow>
  <div class="float row">
    <button class="plain" title="Add a node (/)" onclick={() => search(middle())}><Plus />Add node</button>
    {#if chosen().length === 1 && studio.recipe.outputs(chosen()[0]).length}<button
        class="plain"
        onclick={() => insertAfter(chosen()[0])}
      >
        Insert after
      </button>
    {:else if chosen().length > 1}<button class="plain" onclick={fold}>Fold</button>{/if}
    <button class="plain" aria-label="Tidy the graph" title="Tidy the graph" onclick={tidy}>
      <Network />
    </button>
    <button
      class="plain"
      aria-label="Show the whole graph"
      title="Show the whole graph"
      onclick={() => flow.fitView({ padding: 0.03 })}
    >
      <Maximize />
    </button>
  </div>
</div>
{#if menu}<Menu {...menu} onclose={() => (menu = null)} />{/if}

<style>
  .graph {
    --xy-background-color: #16181c;
    --xy-background-pattern-color: #30353d;
    --xy-edge-stroke-selected: #fff;
    --xy-attribution-background-color: transparent;
  }
  [inert] {
    opacity: 0.4;
  }
  .float {
    bottom: 10px;
    left: 10px;
    gap: 0;
  }
</style>
