// The guide's map, its search and its ruler.

/** @typedef {[number, number]} Point */
/** @typedef {{ key: string, name: string, kind: string, at: Point | null, isDrawn: boolean }} Place */
/** @typedef {{ ends: [number, number], kind: string, metres: number, days: (number | null)[], line: Point[] }} Way */

const MODES = ["On foot", "On horseback", "By ship and on foot"];
const MOST_FOUND = 12;
const CLOSEST = 12;

/** @param {string} id */
const part = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {{ unit: [number, string], places: Place[], ways: Way[] }} */
const { unit, places, ways } = JSON.parse(part("data").textContent ?? "");
const map = /** @type {SVGSVGElement} */ (document.querySelector("#map"));
const view = map.viewBox.baseVal;
const whole = { width: view.width, height: view.height };

/** @param {string} tag @param {string} text @returns {HTMLElement} */
const holding = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

/** @param {Element} parent @param {string} tag @param {Record<string, string | number>} attributes @returns {Element} */
function draw(parent, tag, attributes) {
  const shape = document.createElementNS(map.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  return parent.appendChild(shape);
}

/** @param {number} x @param {number} y */
function centre(x, y) {
  view.x = Math.max(0, Math.min(whole.width, x)) - view.width / 2;
  view.y = Math.max(0, Math.min(whole.height, y)) - view.height / 2;
}

/** @param {number} factor @param {{ x: number, y: number }} about */
function zoom(factor, about = { x: view.x + view.width / 2, y: view.y + view.height / 2 }) {
  const share = Math.max(whole.width / CLOSEST, Math.min(whole.width, view.width / factor)) / view.width;
  const [x, y] = [view.x + view.width / 2, view.y + view.height / 2];
  view.width *= share;
  view.height *= share;
  centre(about.x + (x - about.x) * share, about.y + (y - about.y) * share);
}

/** @param {MouseEvent} event @returns {DOMPoint} */
const under = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM()?.inverse());

/** @type {Map<number, PointerEvent>} */
const fingers = new Map();
let dragged = 0;
map.addEventListener("pointerdown", (event) => {
  fingers.set(event.pointerId, event);
  dragged = 0;
});
addEventListener("pointermove", (event) => {
  const last = fingers.get(event.pointerId);
  if (!last) return;
  const [from, to] = [under(last), under(event)];
  const other = [...fingers.values()].find((finger) => finger !== last);
  if (other) {
    const at = under(other);
    zoom(Math.hypot(to.x - at.x, to.y - at.y) / Math.hypot(from.x - at.x, from.y - at.y) || 1, at);
  } else centre(view.x + view.width / 2 + from.x - to.x, view.y + view.height / 2 + from.y - to.y);
  dragged += Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY);
  fingers.set(event.pointerId, event);
});
addEventListener("pointerup", (event) => fingers.delete(event.pointerId));
addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));
map.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(event.deltaY < 0 ? 1.25 : 0.8, under(event));
});
part("closer").addEventListener("click", () => zoom(1.6));
part("further").addEventListener("click", () => zoom(1 / 1.6));

/** The quickest, by Dijkstra's method. @param {number} from @param {number} to @param {number} mode @returns {{ days: number, legs: Way[] } | undefined} */
function journey(from, to, mode) {
  const open = new Map([[from, { days: 0, legs: /** @type {Way[]} */ ([]) }]]);
  const done = new Set();
  while (open.size) {
    const [at, best] = [...open].reduce((a, b) => (b[1].days < a[1].days ? b : a));
    if (at === to) return best;
    open.delete(at);
    done.add(at);
    for (const way of ways.filter(({ ends }) => ends.includes(at))) {
      const [next, days] = [way.ends[0] + way.ends[1] - at, best.days + (way.days[mode] ?? Infinity)];
      if (!done.has(next) && days < (open.get(next)?.days ?? Infinity)) open.set(next, { days, legs: [...best.legs, way] });
    }
  }
}

/** @param {Way[]} legs */
const trace = (legs) => part("route").setAttribute("d", legs.map(({ line }) => `M${line.join("L")}`).join(""));

function measure() {
  const [from, to] = [part("from").value, part("to").value];
  const found = from && to ? MODES.map((_, mode) => journey(Number(from), Number(to), mode)) : [];
  const lines = found.map((own, mode) => {
    if (!own || (mode === 2 && !own.legs.some(({ kind }) => kind === "sea"))) return holding("li", `${MODES[mode]}: ${own ? "no quicker" : "no way"}`);
    let at = Number(from);
    const stops = own.legs.map(({ ends }) => places[(at = ends[0] + ends[1] - at)].name).slice(0, -1);
    const far = own.legs.reduce((sum, { metres }) => sum + metres, 0) / unit[0];
    const line = holding("li", `${MODES[mode]}: ${own.days.toFixed(1)} days, ${far.toFixed(0)} ${unit[1]}${stops.length ? `, by ${stops.join(", ")}` : ""}`);
    line.addEventListener("pointerenter", () => trace(own.legs));
    return line;
  });
  part("journeys").replaceChildren(...lines);
  trace(found.find(Boolean)?.legs ?? []);
}

const placed = places.flatMap((place, index) => (place.at ? [{ ...place, at: place.at, index }] : [])).sort((a, b) => a.name.localeCompare(b.name));
for (const end of [part("from"), part("to")]) {
  end.append(new Option("Choose, or click the map", ""), ...placed.map(({ name, index }) => new Option(name, String(index))));
  end.addEventListener("change", measure);
}

for (const { key, name, kind, at, isDrawn, index } of placed) {
  if (!isDrawn) draw(part("marks"), "path", { d: `M${at}m0,-5l5,5l-5,5l-5,-5z` });
  const mark = draw(part("marks"), "circle", { id: `mark-${key}`, cx: at[0], cy: at[1], r: 13 });
  draw(mark, "title", {}).textContent = `${name}, ${kind}`;
  mark.addEventListener("click", () => {
    if (dragged > 6) return;
    if (!part("ruler").hasAttribute("open")) return location.assign(`#${key}`);
    const isFirst = !part("from").value || part("to").value;
    part("to").value = "";
    part(isFirst ? "from" : "to").value = String(index);
    measure();
  });
}

/** @param {string} text @returns {string} */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

part("search").addEventListener("input", () => {
  const wanted = folded(part("search").value);
  /** @param {Place} place */
  const rank = ({ name, kind }) => [folded(name) === wanted, folded(name).startsWith(wanted), folded(`${name} ${kind}`).includes(wanted)].indexOf(true);
  const found = places.filter((place) => wanted && rank(place) >= 0).sort((a, b) => rank(a) - rank(b));
  const lines = found.slice(0, MOST_FOUND).map(({ key, name, kind }) => {
    const line = document.createElement("li");
    line.append(Object.assign(holding("a", `${name}, ${kind}`), { href: `#${key}` }));
    return line;
  });
  part("found").replaceChildren(...lines);
});
part("search").addEventListener("keydown", ({ key }) => key === "Enter" && part("found").querySelector("a")?.click());
part("found").addEventListener("click", () => setTimeout(() => part("found").replaceChildren()));

function show() {
  const place = placed.find(({ key }) => `#${key}` === location.hash);
  document.querySelector("#marks .open")?.classList.remove("open");
  if (!place) return;
  part(`mark-${place.key}`).classList.add("open");
  zoom(Math.max(1, (2.5 * view.width) / whole.width));
  centre(...place.at);
}
addEventListener("hashchange", show);
show();
