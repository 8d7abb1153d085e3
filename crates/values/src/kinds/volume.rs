//! `volume`, and the `surface` that meshes one.

use super::*;
use landwright_models::parts::{ROCK, glb_of};
use landwright_voxels::Volume;
use landwright_voxels::model::parts;
use landwright_voxels::surface::Meshing;
use landwright_voxels::view::{Camera, Look as Sight};

/// Past so many columns, the editor shows a volume with fewer triangles.
const MOST_FINE: usize = 1 << 19;

impl Kind for Arc<Volume> {
    const NAME: &str = "volume";
    const FILES: Files<Self> = Files::None;
    const VIEWS: Views<Self> = &[(View::Solid, |volume, look| solid(volume, look))];
}

/// A volume, and how to mesh it.
#[derive(Clone)]
pub struct RockSurface {
    pub volume: Arc<Volume>,
    pub meshing: Meshing,
    /// The node that is charged with the time.
    pub owner: Arc<str>,
}

impl Kind for RockSurface {
    const NAME: &str = "surface";
    const FILES: Files<Self> =
        Files::written(&[Format::Glb], |Self { volume, meshing, owner }, order| {
            let parts = parts(
                (volume, *meshing),
                (order.grid, volume.grid.centre_m()),
                (order.engine, owner),
            )?;
            order.each(|_| glb_of(&parts, &[ROCK]))
        });
    const VIEWS: Views<Self> = &[(View::Solid, |surface, look| solid(&surface.volume, look))];
}

/// The head says whether it has a sea, and has places that are worth a look.
fn solid(volume: &Volume, look: &Look) -> Result<Shown> {
    let levels = 1 + usize::from(volume.grid.rect.area() > MOST_FINE);
    let origin_m = volume.grid.centre_m();
    let meshing = Meshing { chunk: 96, levels, error: 0.25, is_partial: false };
    let mut parts = parts((volume, meshing), (&volume.grid, origin_m), (look.engine, "mesh"))?;
    parts.retain_mut(|part| part.level.take() == Some(levels - 1));
    let sight = |(name, camera): (&str, Camera)| {
        let [eye, target] = [0.0, 8.0]
            .map(|far| volume.position_m(camera.eye + far * camera.ahead))
            .map(|[x, y, z]| [x - origin_m[0], z, origin_m[1] - y]);
        json!({ "name": name, "eye": eye, "target": target })
    };
    let looks = [
        ("Arch", Sight::Arch, volume.arches.len()),
        ("Mouth", Sight::Mouth, volume.caves.len()),
        ("Chamber", Sight::Inside, volume.caves.len()),
    ];
    let sights = looks
        .into_iter()
        .filter(|&(.., count)| count > 0)
        .map(|(name, aim, _)| sight((name, Camera::new(volume, aim, 0.0))));
    let head = json!({ "hasSea": volume.sea().is_some(), "sights": sights.collect::<Vec<_>>() });
    Ok(Shown { head, bytes: glb_of(&parts, &[ROCK])? })
}
