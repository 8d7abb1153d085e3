import {
  DataArrayTexture,
  Frustum,
  LinearFilter,
  LinearMipmapLinearFilter,
  Matrix4,
  PerspectiveCamera,
  RepeatWrapping,
  Scene,
  Vector2,
  Vector3,
  Vector4,
  type WebGLRenderer,
} from "three";
import type { World } from "../link/protocol";
import { studio } from "../link/studio.svelte";
import { unhidden } from "./horizon";
import { BLOCKS, Lattice, PATCHES, QUALITIES, type Quality } from "./lattice";
import { Patches, sky, type Instance } from "./meshes";
import { FIELD_DEGREES, type Rig } from "./rig";
import { Rings, type Patch } from "./rings";
import { Standing } from "./standing";
import { Store } from "./store";

/** As in `ground.frag`. */
const WIDER = 16;
const FLOOR = [0.24, 0.26, 0.29, 0];

export interface Settings {
  frustum: boolean;
  occlusion: boolean;
  showsRings: boolean;
  /** The sun's bearing, in degrees. */
  sun: number;
}

/** A flat world, drawn from the tiles that have arrived. The eye stays at the origin, so floats stay small. */
export class Terrain {
  readonly lattice: Lattice;
  readonly store: Store;
  readonly rings: Rings;
  readonly standing: Standing;
  private scene = new Scene();
  private camera = new PerspectiveCamera(FIELD_DEGREES);
  private meshes;
  private uniforms;
  private abort = new AbortController();

  constructor(
    private renderer: WebGLRenderer,
    world: World,
    quality: Quality,
    onChange: (isFirst: boolean) => void,
  ) {
    this.lattice = new Lattice(world, quality);
    this.store = new Store(renderer, this.lattice, (isFirst) => {
      if (isFirst) this.rings.radii.fill(0);
      onChange(isFirst);
    });
    this.rings = new Rings(this.lattice, this.store);
    const [colours, slopes, firstWeights, lastWeights] = this.store.pictures;
    const values = {
      ...{ heights: this.store.heights, colours, slopes, firstWeights, lastWeights },
      ...{
        unit: this.lattice.patch(this.lattice.finest) / quality.cells,
        eye: new Vector2(),
        focus: new Vector2(),
        edges: new Vector4(),
      },
      ...{
        sun: new Vector3(),
        altitude: 0,
        visibility: 0,
        reach: 0,
        showsRings: false,
        surround: new Vector4(),
        floorHeight: 0,
      },
      materials: Object.assign(new DataArrayTexture(new Uint8Array(64).fill(128), 1, 1, 16), {
        needsUpdate: true,
      }) as DataArrayTexture,
      tilings: Array.from({ length: 8 }, () => new Vector3(0, 0, 1)),
    };
    this.uniforms = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }])) as {
      [Name in keyof typeof values]: { value: (typeof values)[Name] };
    };
    this.meshes = [
      new Patches(this.uniforms, quality.cells, false),
      new Patches(this.uniforms, quality.cells, true),
      sky(this.uniforms),
    ] as const;
    this.standing = new Standing(world, quality === QUALITIES.Fine, () => onChange(false));
    this.scene.add(...this.meshes, this.standing);
    this.loadMaterials().then(() => onChange(false));
  }

  get isComplete(): boolean {
    return this.store.isComplete && this.standing.isComplete;
  }

  private async loadMaterials(): Promise<void> {
    const answer = await studio.view<{ size: number; widths: number[] }>("materials", {}, this.abort.signal);
    if (!answer) return;
    const { size, widths } = answer.head;
    const filters = {
      minFilter: LinearMipmapLinearFilter,
      magFilter: LinearFilter,
      generateMipmaps: true,
      anisotropy: this.lattice.quality.cells / 8,
    };
    this.uniforms.materials.value.dispose();
    this.uniforms.materials.value = Object.assign(
      new DataArrayTexture(answer.bytes, size, size, 2 * widths.length),
      filters,
      { wrapS: RepeatWrapping, wrapT: RepeatWrapping, needsUpdate: true },
    );
    this.uniforms.tilings.value.forEach((tiling, at) => (tiling.z = widths[at]));
  }

  /** Asks for what the eye needs, and draws what there is. Returns the triangles of the ground. */
  draw([stamp, standing]: string[], rig: Rig, settings: Settings, seconds: number): number {
    const { camera, lattice, rings, renderer } = this;
    const wanted = rings.update(rig.focus(), rig.clearance(), seconds);
    this.store.want(stamp, stamp ? wanted : []);
    const eye = rig.settle();

    camera.aspect = renderer.domElement.width / renderer.domElement.height;
    camera.near = Math.max(0.25, rig.clearance() / 8);
    camera.far = 8 * lattice.long + 4 * rig.distance + Math.abs(eye.y);
    camera.rotation.set(rig.pitch, -rig.bearing, 0, "YXZ");
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    const frustum = new Frustum().setFromProjectionMatrix(
      new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
    );

    const inView = rings.patches(eye, settings.frustum ? frustum : null);
    // From outside the world one can look under its ground.
    const patches = unhidden(inView, lattice, eye, settings.occlusion && lattice.holds(eye.x, eye.z));
    const instance = this.place(eye);
    this.light(eye, settings);
    this.meshes[0].show(patches.map(instance));
    this.meshes[1].show(
      lattice.edges
        ? rings
            .patches(eye, null)
            .filter((patch) => this.isOutermost(patch))
            .map(instance)
        : [],
    );
    this.standing.update(
      settings.showsRings ? "" : standing,
      eye,
      [rig.focus(), rig.clearance()],
      this.uniforms.sun.value,
    );
    renderer.render(this.scene, camera);
    return 2 * lattice.quality.cells ** 2 * patches.length;
  }

  private isOutermost({ level, column, row }: Patch): boolean {
    const side = this.lattice.patch(level);
    return column === 0 || row === 0 || !this.lattice.holds((column + 1) * side, (row + 1) * side);
  }

  /** Sets where the eye is, and returns how to place a patch. */
  private place(eye: Vector3): (patch: Patch) => Instance {
    const { lattice, rings, uniforms } = this;
    const unit = uniforms.unit.value;
    const [x, z] = rings.focus.map((metres) => Math.round(metres / unit));
    const [east, south] = lattice.edges?.map((metres) => Math.round(metres / unit)) ?? [];
    uniforms.eye.value.set(eye.x - x * unit, eye.z - z * unit);
    uniforms.focus.value.set(rings.focus[0] / unit - x, rings.focus[1] / unit - z);
    uniforms.edges.value.fromArray(
      lattice.edges ? [-x, -z, east - x, south - z] : [-1e20, -1e20, 1e20, 1e20],
    );
    uniforms.altitude.value = eye.y;
    uniforms.tilings.value.forEach((tiling) =>
      tiling.set(eye.x % (WIDER * tiling.z), eye.z % (WIDER * tiling.z), tiling.z),
    );
    return ({ level, column, row, tile, parent }) => {
      const cell = 2 ** (lattice.finest - level);
      return {
        square: [
          column * cell * lattice.quality.cells - x,
          row * cell * lattice.quality.cells - z,
          cell,
          level,
        ],
        slots: [tile.slot, parent.slot, column & (2 * PATCHES - 1), row & (2 * PATCHES - 1)],
        // A little short, so that rounding leaves no corner on the ring's edge unchanged.
        ring: [Math.min(1e20, rings.radii[level] / unit - cell / 8), lattice.band(level) / unit],
      };
    };
  }

  private light(eye: Vector3, { sun, showsRings }: Settings): void {
    const { lattice, uniforms } = this;
    const root = lattice.edges && this.store.get(0, 0, 0);
    const isSea = root && root.corner[3] > 127;
    const [low, high] = root?.range(0, 0, PATCHES * BLOCKS) ?? [0, 0];
    uniforms.sun.value.setFromSphericalCoords(1, (58 * Math.PI) / 180, Math.PI - (sun * Math.PI) / 180);
    uniforms.showsRings.value = showsRings;
    uniforms.visibility.value = Math.max(60e3, lattice.long, 4 * eye.y);
    uniforms.reach.value = lattice.edges ? 1e20 : Math.max(1, this.rings.radii[lattice.root]);
    uniforms.surround.value.fromArray(
      isSea ? root.corner.map((byte) => byte / 255) : root ? FLOOR : [0, 0, 0, -1],
    );
    uniforms.floorHeight.value = isSea ? low : low - 0.1 * (high - low) - lattice.long / 100;
  }

  dispose(): void {
    this.abort.abort();
    this.store.dispose();
    this.standing.dispose();
    this.uniforms.materials.value.dispose();
    this.meshes.forEach((mesh) => [mesh.geometry, mesh.material].forEach((part) => part.dispose()));
  }
}
