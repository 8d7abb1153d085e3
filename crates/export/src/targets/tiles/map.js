// Shows the tiles beside this file with MapLibre, wherever the folder is served.

const maplibregl = Reflect.get(window, "maplibregl");

const LOOKS = {
  lakes: { type: "fill", paint: { "fill-color": "#3f7fb5" } },
  rivers: { type: "line", paint: { "line-color": "#3f7fb5", "line-width": 1.2 } },
  roads: { type: "line", paint: { "line-color": "#7a4a22", "line-width": 1.6 } },
  settlements: {
    type: "circle",
    paint: { "circle-radius": 4, "circle-color": "#fff", "circle-stroke-width": 1.5 },
  },
};

/** A closer view names more of the settlements, the largest first. */
const MOST_NAMES = 30;

const folder = new URL(".", location.href).href;

/** @param {string} name */
async function read(name) {
  const reply = await fetch(folder + name);
  if (!reply.ok) throw new Error(`${name} is missing`);
  return reply.json();
}

/**
 * @param {any} map
 * @param {{ properties: { name?: string, population?: number }, geometry: { coordinates: [number, number] } }[]} places
 */
function nameSettlements(map, places) {
  /** @type {{ remove(): void }[]} */
  let shown = [];
  places.sort((a, b) => (b.properties.population ?? 0) - (a.properties.population ?? 0));
  const update = () => {
    shown.forEach((marker) => marker.remove());
    const inView = places.filter((place) => map.getBounds().contains(place.geometry.coordinates));
    shown = inView.slice(0, MOST_NAMES).map(({ properties, geometry }) => {
      const element = Object.assign(document.createElement("span"), { textContent: properties.name ?? "" });
      return new maplibregl.Marker({ element, anchor: "left", offset: [8, 0] }).setLngLat(geometry.coordinates).addTo(map);
    });
  };
  map.on("moveend", update);
  update();
}

async function show() {
  const manifest = await read("manifest.json");
  const [west, south, east, north] = manifest.bounds;
  /** @param {string} layer */
  const tiles = (layer) => ({
    tiles: [`${folder}${layer}/{z}/{x}/{y}.png`],
    tileSize: manifest.tile_size,
    maxzoom: manifest.max_zoom,
    bounds: east < west ? [-180, south, 180, north] : manifest.bounds,
  });
  /** @type {{ version: number, sources: Record<string, object>, layers: object[] }} */
  const style = {
    version: 8,
    sources: {
      color: { type: "raster", ...tiles("color") },
      terrain: { type: "raster-dem", encoding: manifest.encoding, ...tiles("terrain") },
    },
    layers: [{ id: "color", type: "raster", source: "color" }],
  };
  /** @type {(keyof typeof LOOKS)[]} */
  const vectors = manifest.vectors;
  for (const name of vectors) {
    style.sources[name] = { type: "geojson", data: `${folder}${name}.geojson` };
    style.layers.push({ id: name, source: name, ...LOOKS[name] });
  }
  const map = new maplibregl.Map({
    container: "map",
    style,
    bounds: [west, south, east < west ? east + 360 : east, north],
    fitBoundsOptions: { padding: 20 },
  });
  map.addControl(new maplibregl.NavigationControl({ visualizePitch: true }));
  map.addControl(new maplibregl.TerrainControl({ source: "terrain" }));
  if (vectors.includes("settlements")) nameSettlements(map, (await read("settlements.geojson")).features);
  Object.assign(window, { map });
}

show().then(
  () => document.querySelector("p")?.remove(),
  (fault) => document.querySelector("p")?.append(` (${fault.message})`),
);
