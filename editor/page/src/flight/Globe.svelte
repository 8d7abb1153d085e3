<script lang="ts">
  import { untrack } from "svelte";
  import {
    AmbientLight,
    CanvasTexture,
    Color,
    DirectionalLight,
    Mesh,
    MeshLambertMaterial,
    PerspectiveCamera,
    Scene,
    SphereGeometry,
    SRGBColorSpace,
    type WebGLRenderer,
  } from "three";
  import { OrbitControls } from "three/addons/controls/OrbitControls.js";
  import { pixels, type PictureHead, type World } from "../link/protocol";
  import { studio } from "../link/studio.svelte";
  import { shows } from "../map/layers";

  /** Samples around the equator, in turn. */
  const SIZES = [256, 1024, 4096];
  const TILE = 512;

  const { world, renderer, size }: { world: World; renderer: WebGLRenderer; size: number[] } = $props();
  const stamp = $derived(
    [studio.layer(studio.viewing), studio.layer("preview"), ...world.outputs].find((layer) =>
      shows(layer, "raster"),
    )?.stamp,
  );
  const globe = new Mesh(new SphereGeometry(1, 192, 96), new MeshLambertMaterial({ color: "#234" }));
  const [camera, sun] = [new PerspectiveCamera(35, 1, 0.02, 20), new DirectionalLight("#fff", 2.7)];
  const scene = Object.assign(new Scene(), { background: new Color("#07080b") });
  const controls = untrack(() =>
    Object.assign(new OrbitControls(camera, renderer.domElement), {
      enablePan: false,
      minDistance: 1.25,
      maxDistance: 8,
    }),
  );
  let isBusy = $state(true);

  scene.add(globe, camera.add(sun, sun.target), new AmbientLight("#bcd0ff", 0.6));
  sun.position.set(-0.6, 0.5, 1);
  camera.position.set(3.5, 1.2, 0);
  controls.update();
  controls.addEventListener("change", draw);

  function draw(): void {
    [camera.aspect, controls.rotateSpeed] = [size[0] / size[1], (camera.position.length() - 1) / 6];
    camera.updateProjectionMatrix();
    renderer.render(scene, camera);
  }

  async function paint(stamp: string, signal: AbortSignal): Promise<void> {
    isBusy = true;
    for (const width of SIZES) {
      const canvas = Object.assign(document.createElement("canvas"), { width, height: width / 2 });
      for (let y = 0; y < width / 2; y += TILE)
        for (let x = 0; x < width; x += TILE) {
          const window = {
            size: width,
            x,
            y,
            width: Math.min(TILE, width),
            height: Math.min(TILE, width / 2),
          };
          const answer = await studio.view<PictureHead>("picture", { stamp, window }, signal);
          if (!answer) return;
          canvas.getContext("2d")!.putImageData(pixels(answer), x, y);
        }
      globe.material.map?.dispose();
      globe.material.setValues({
        color: "#fff",
        map: Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace, anisotropy: 4 }),
      });
      globe.material.needsUpdate = true;
      draw();
    }
    isBusy = false;
  }

  $effect(draw);
  $effect(() => {
    const abort = new AbortController();
    if (stamp && !studio.isOffline) paint(stamp, abort.signal);
    return () => abort.abort();
  });
  $effect(
    () => () =>
      [controls, globe.geometry, globe.material, globe.material.map].forEach((part) => part?.dispose()),
  );
</script>

<div class="float row readout muted" role="status" aria-label="Globe" aria-busy={isBusy}>
  Drag to turn, scroll to zoom
</div>
