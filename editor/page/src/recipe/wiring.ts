// What making or cutting a wire writes into the recipe. No formula is lost by it, or quietly changes its sense.

import { set, type Change, type Param, type Port } from "../link/protocol";
import { freeName, inputKeys, OUTPUTS, takesWire, type Recipe, type Wire } from "./recipe";

/** The outputs that the map and the exports look for by name, by their types. */
const USUAL_OUTPUTS: Record<string, string> = { field: "height", image: "preview" };

/** One way to take a wire into an input. */
export interface Wiring {
  name: string;
  /** What the input then holds. */
  text: string;
}

/** The inputs of `to` that an output fits. On `[outputs]`, that is a new one too. */
export function fitting(
  recipe: Recipe,
  from: string,
  output: Port,
  to: string,
): Pick<Param, "name" | "type" | "doc">[] {
  if (recipe.needs(from, to)) return [];
  const params = recipe.params(to).filter(takesWire);
  // An input that takes a whole node is wired from its first output.
  const types = [output.type, "any", ...(recipe.outputs(from)[0].name === output.name ? ["node"] : [])];
  if (to !== OUTPUTS) return params.filter(({ type }) => types.includes(type));
  if (!output.isWritable) return [];
  const taken = params.map(({ name }) => name);
  const own = freeName(recipe.outputs(from)[0].name === output.name ? from : output.name, taken);
  const usual = [USUAL_OUTPUTS[output.type]].filter((name) => name && !taken.includes(name));
  const isAlike = ({ name }: Param): boolean =>
    recipe.wires.every((wire) => wire.to !== to || wire.input !== name || wire.type === output.type);
  return [
    ...[...new Set([...usual, own])].map((name) => ({ name, type: "any", doc: "A new output" })),
    ...params.filter(isAlike),
  ];
}

/** As short as it can be written. */
export function reference(recipe: Recipe, from: string, output: string, to: string, input: Port): string {
  return recipe.usualOutput(from, to, input)?.name === output ? from : `${from}.${output}`;
}

/** If there are several, the user chooses. */
export function wirings(recipe: Recipe, from: string, output: string, to: string, input: Port): Wiring[] {
  const stated = String(recipe.at(inputKeys(to, input.name)) ?? "");
  const replace = { name: "Replace the formula", text: reference(recipe, from, output, to, input) };
  const term = reference(recipe, from, output, "", { name: "", type: "field" });
  // A comparison binds more loosely than a sum.
  const add = { name: "Add it", text: `${/[<>=&|]/.test(stated) ? `(${stated})` : stated} + ${term}` };
  const gaps = recipe.gaps(stated);
  // An `expr` is nothing but its formula, so a wire adds to that.
  if (input.name === "expr" && stated && stated !== "0" && !gaps.length) return [add];
  if (to === OUTPUTS || !recipe.isFormula(stated)) return [replace];
  return [
    ...gaps.map((gap) => ({ name: `Put it in place of ${gap}`, text: recipe.fill(stated, gap, term) })),
    add,
    { name: "Multiply by it", text: `(${stated}) * ${term}` },
    replace,
  ];
}

/** A term that was only added at one end goes. Any other leaves a gap in its formula, which shows as a fault. */
export function disconnect(recipe: Recipe, wires: Wire[]): Change[] {
  const gap = freeName("missing", recipe.nodes.keys());
  const outerTerm = new RegExp(String.raw`^\s*${gap}\s*\+\s*|\s*[+-]\s*${gap}\s*$`, "g");
  return wires.map(({ to, input }) => {
    const param = recipe.params(to).find(({ name }) => name === input)!;
    const cut = wires.filter((wire) => wire.to === to && wire.input === input);
    const gapped = recipe.rewrite(String(recipe.at(inputKeys(to, input))), (from, named) => {
      const output = named ?? recipe.usualOutput(from, to, param)?.name;
      return cut.some((wire) => wire.from === from && wire.output === output) ? gap : undefined;
    });
    const rest = gapped.replace(outerTerm, "");
    const text = /[\p{L}\p{N}_)]$/u.test(rest) ? rest : gapped;
    return set(inputKeys(to, input), text === gap ? null : text);
  });
}
