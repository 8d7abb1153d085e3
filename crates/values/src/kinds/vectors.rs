//! `paths`, `regions` and `points`.

use super::*;
use landwright_core::{Marker, Path, Region};
use landwright_field::PerWindow;
use landwright_formats::{write_geojson, write_geojson_points, write_geojson_regions};
use landwright_water::{Areas, Lines};
use serde_json::Value as Json;

impl Kind for Lines {
    const NAME: &str = "paths";
    const FILES: Files<Self> = Files::written(&[Format::Geojson], |lines, order| {
        let paths = lines.shown(order.grid, &order.engine.quiet())?;
        order.stream(|out| write_geojson(out, &paths, order.place))
    });
    const VIEWS: Views<Self> = &[(View::Lines, |lines, look| {
        let shape = |path: &Path| {
            Look::shape(
                path.id,
                &path.attributes,
                vec![look.thinned(path.vertices.iter().map(|vertex| vertex.position_m))],
            )
        };
        Ok(Json::from_iter(lines.near(look.grid, 0.0, look.engine)?.0.iter().map(shape)).into())
    })];
}

impl Kind for Areas {
    const NAME: &str = "regions";
    const FILES: Files<Self> = Files::written(&[Format::Geojson], |areas, order| {
        let regions = areas(order.grid, &order.engine.quiet())?;
        order.stream(|out| {
            write_geojson_regions(
                out,
                regions.0.iter().filter(|region| region.is_near(order.grid)),
                order.place,
            )
        })
    });
    const VIEWS: Views<Self> = &[(View::Areas, |areas, look| {
        let shape = |region: &Region| {
            Look::shape(
                region.id,
                &region.attributes,
                region.rings.iter().map(|ring| look.thinned(ring.iter().copied())).collect(),
            )
        };
        let regions = areas(look.grid, look.engine)?;
        Ok(Json::from_iter(regions.0.iter().filter(|region| region.is_near(look.grid)).map(shape))
            .into())
    })];
}

/// At least those in a window.
#[derive(Clone)]
pub struct Points(pub PerWindow<Arc<[Marker]>>);

impl<T: Into<Arc<[Marker]>>> From<T> for Points {
    fn from(markers: T) -> Self {
        let markers = markers.into();
        Self(Arc::new(move |_, _| Ok(markers.clone())))
    }
}

impl Kind for Points {
    const NAME: &str = "points";
    const FILES: Files<Self> = Files::written(&[Format::Geojson], |points, order| {
        let markers = points.0(order.grid, &order.engine.quiet())?;
        order.stream(|out| {
            write_geojson_points(
                out,
                markers.iter().filter(|marker| order.grid.holds(marker.position_m)),
                order.place,
            )
        })
    });
    const VIEWS: Views<Self> = &[(View::Points, |points, look| {
        let shape = |marker: &Marker| {
            Look::shape(marker.id, &marker.attributes, vec![vec![marker.position_m]])
        };
        Ok(Json::from_iter(points.0(look.grid, look.engine)?.iter().map(shape)).into())
    })];
}
