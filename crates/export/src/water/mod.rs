//! The sea, lakes and rivers of an export, as outlines and splines and as a mesh.

mod sea;
mod surface;

use crate::session::Session;
use landwright_core::{Attribute, Grid, Path, Point, Region, Result};
use landwright_formats::model::axes::{Axes, entry};
use landwright_formats::model::{Finish, Part, write_glb, write_mtl, write_obj};
use landwright_terrain::rivers::depth_m;
use serde_json::{Value, json};
use surface::WaterMesh;

pub const NOTE: &str = "water.json holds the sea level, each lake's outline and level, and each river's spline, \
    downstream, with its widths and depths. All are in the engine's own axes and units.";

/// All the water of a view.
pub struct WaterBodies {
    /// The south-west and north-east corners of rectangles that cover the sea.
    sea: Vec<[Point; 2]>,
    /// With their levels.
    lakes: Vec<(f32, Region)>,
    rivers: Vec<Path>,
    /// The corners of the terrain.
    bounds_m: [Point; 2],
    cell_m: f64,
}

/// Those of the sea, lakes and rivers. The ground under them has its own colour, which shows through.
pub fn finishes() -> [Finish; 3] {
    [
        ("sea", [0.04, 0.2, 0.4, 0.35]),
        ("lakes", [0.04, 0.2, 0.45, 0.6]),
        ("rivers", [0.05, 0.24, 0.5, 0.8]),
    ]
    .map(|(name, colour)| Finish {
        name,
        colour,
        roughness: 0.2,
        is_two_sided: false,
        texture: None,
    })
}

impl WaterBodies {
    pub fn find(session: &Session, view: &Grid, bounds_m: [Point; 2]) -> Result<Self> {
        let (land, engine) = (session.land, &session.engine);
        let lakes = land.lakes()?.map(|lakes| lakes(view, engine)).transpose()?.unwrap_or_default();
        let levelled =
            |lake: &Region| match lake.attributes.iter().find(|(name, _)| *name == "level_m")? {
                &(_, Attribute::Number(level_m)) => Some((level_m, lake.clone())),
                _ => None,
            };
        let rivers = land
            .rivers()?
            .map(|rivers| rivers.shown(view, engine))
            .transpose()?
            .unwrap_or_default();
        Ok(Self {
            sea: sea::rectangles(session, view)?,
            lakes: lakes.0.iter().filter(|lake| lake.is_near(view)).filter_map(levelled).collect(),
            rivers: rivers.0,
            bounds_m,
            cell_m: view.spacing_m(),
        })
    }

    /// The sea, lakes and rivers, whose finishes count from `first`.
    pub fn parts(&self, axes: &Axes, first: usize) -> Vec<Part> {
        let [mut sea, mut lakes, mut rivers] =
            [(); 3].map(|()| WaterMesh::new(*axes, self.bounds_m));
        self.sea.iter().for_each(|&corners| sea.add_rectangle(corners));
        self.lakes.iter().for_each(|(level_m, lake)| {
            lakes.add_lake(&lake.rings, (*level_m).into(), 0.5 * self.cell_m)
        });
        self.rivers.iter().for_each(|river| rivers.add_river(&river.vertices));
        let named = [sea, lakes, rivers].into_iter().zip(finishes()).zip(first..);
        named
            .map(|((surface, Finish { name, .. }), finish)| Part {
                name: name.into(),
                finish,
                ..surface.part
            })
            .collect()
    }

    /// Writes `water.json` in an engine's axes, and a mesh in those of its file. Returns what the manifest says.
    pub fn write(
        &self,
        session: &Session,
        axes: &Axes,
        (file, file_axes): (&str, Axes),
    ) -> Result<Value> {
        let document = self.describe(axes);
        session.write("water.json", |out| writeln!(out, "{document}"))?;
        let (parts, finishes) = (self.parts(&file_axes, 0), finishes());
        let is_dry = parts.iter().all(|part| part.triangles.is_empty());
        if !is_dry && file.ends_with(".obj") {
            session.write("water.mtl", |out| write_mtl(out, &finishes))?;
            session.write(file, |out| write_obj(out, &parts, 0, (&finishes, "water.mtl")))?;
        } else if !is_dry {
            session.write(file, |out| write_glb(out, &parts, &finishes))?;
        }
        Ok(
            json!({ "sea_level": 0, "has_sea": !self.sea.is_empty(), "shapes": "water.json", "mesh": (!is_dry).then_some(file), "mesh_axes": file_axes.describe() }),
        )
    }

    fn describe(&self, axes: &Axes) -> Value {
        let lakes = self.lakes.iter().map(|(level_m, lake)| {
            let rings: Vec<Vec<_>> = lake.rings.iter().map(|ring| ring.iter().map(|&at| axes.place(at, *level_m)).collect()).collect();
            entry(lake.id, &lake.attributes, json!({ "level": axes.length(*level_m), "outline": rings[0], "islands": rings[1..] }))
        });
        let rivers = self.rivers.iter().map(|river| {
            let mut spline = axes.spline(river);
            spline["depths"] =
                river.vertices.iter().map(|vertex| axes.length(depth_m(vertex.width_m))).collect();
            spline
        });
        json!({ "axes": axes.describe(), "sea_level": 0, "has_sea": !self.sea.is_empty(), "lakes": lakes.collect::<Value>(), "rivers": rivers.collect::<Value>() })
    }
}
