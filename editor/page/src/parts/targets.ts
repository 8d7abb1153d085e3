// What the export dialog says of each target.

interface Target {
  name: string;
  about: string;
  /** Megabytes and seconds on one core: for any size, and for each million samples. They are those of `island`, rounded. */
  fixed: [number, number];
  scaled: [number, number];
}

const target = (name: string, about: string, fixed: [number, number], scaled: [number, number]): Target => ({
  name,
  about,
  fixed,
  scaled,
});

export const TARGETS: Record<string, Target> = {
  unreal: target("Unreal", "At its nearest size, with a script", [20, 1], [5, 1]),
  unity: target("Unity", "A terrain, and a script that builds it", [10, 0.5], [7, 1]),
  godot: target("Godot", "For Terrain3D, with a script", [20, 0.5], [9, 1]),
  gltf: target("glTF", "A textured mesh, and an add-on for Blender", [1, 0], [21, 1]),
  obj: target("OBJ", "A textured mesh", [2, 0], [70, 1.5]),
  stl: target("STL", "A solid, for 3D printers", [0, 0], [27, 0.2]),
  tiles: target("Web map", "Tiles, and a page that shows them", [0, 0], [4, 0.2]),
  azgaar: target("Azgaar", "A heightmap for its converter", [0, 0], [0.1, 0]),
  tmx: target("Tiled", "A level as a tile map", [0.1, 0], [0, 0]),
  uvtt: target("Tabletop", "For Foundry and the like, without secrets", [10, 4], [0, 0]),
  guide: target("Guide", "A web page of the whole country, to hand out", [40, 55], [0, 0]),
  vox: target("MagicaVoxel", "Voxels", [0, 0], [60, 1]),
  render: target("Picture", "A ray-traced view", [3, 40], [0, 0]),
  schem: target("Minecraft", "A schematic for WorldEdit", [0, 0], [2, 1]),
};

const OWN_OUTPUTS = target("", "", [0, 0.3], [10, 1.5]);

export function estimate(targets: string[], samples: number): string {
  const all = [OWN_OUTPUTS, ...targets.flatMap((name) => TARGETS[name] ?? [])];
  const [megabytes, work] = [0, 1].map((at) =>
    all.reduce((sum, { fixed, scaled }) => sum + fixed[at] + (scaled[at] * samples) / 1e6, 0),
  );
  // Not all of the work is shared between the cores.
  const seconds = work / navigator.hardwareConcurrency ** 0.7;
  const rough = (value: number): number => Number(Math.max(1, value).toPrecision(1));
  return `Roughly ${megabytes < 950 ? `${rough(megabytes)} MB` : `${rough(megabytes / 1000)} GB`} and ${seconds < 55 ? `${rough(seconds)} s` : `${rough(seconds / 60)} min`}`;
}
