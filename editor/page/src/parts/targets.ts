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
  unreal: target("Unreal", "At its nearest size, with a script", [14, 2], [8, 3]),
  unity: target("Unity", "A terrain, and a script that builds it", [8, 2], [8, 4]),
  godot: target("Godot", "For Terrain3D, with a script", [14, 2], [12, 3]),
  gltf: target("glTF", "A textured mesh, and an add-on for Blender", [0, 0], [16, 3]),
  obj: target("OBJ", "A textured mesh", [0, 0], [35, 4]),
  stl: target("STL", "A solid, for 3D printers", [0, 0], [25, 1]),
  tiles: target("Web map", "Tiles, and a page that shows them", [0, 0], [3, 2]),
  azgaar: target("Azgaar", "A heightmap for its converter", [0, 0], [0.1, 0.3]),
  tmx: target("Tiled", "A level as a tile map", [0.1, 0], [0, 0]),
  uvtt: target("Tabletop", "For Foundry and the like, without secrets", [10, 4], [0, 0]),
  guide: target("Guide", "A web page of the whole country, to hand out", [40, 55], [0, 0]),
  vox: target("MagicaVoxel", "Voxels", [0, 0], [10, 2]),
  render: target("Picture", "A ray-traced view", [3, 40], [0, 0]),
  schem: target("Minecraft", "A schematic for WorldEdit", [0, 0], [1, 3]),
};

const OWN_OUTPUTS = target("", "", [0, 1], [12, 1]);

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
