//! A map on a ball, as seen from afar.

use landwright_core::maths::{clamp, lerp, smoothstep};
use landwright_core::{Direction, Grid, Planet, Raster, Result, dot};
use landwright_field::{Engine, Field, Key, Stage};
use landwright_graph::{Context, Frame};
use rayon::prelude::*;
use std::sync::Arc;

/// The map is read at no more than this many samples across.
const MOST_SAMPLES: usize = 4096;

/// The ball's share of the room that it has.
const FILL: f64 = 0.96;

/// The colour of the planet beyond a region.
const UNKNOWN: [f32; 4] = [0.62, 0.65, 0.68, 1.0];

/// `centre` is the longitude and latitude that face the eye.
pub fn on_ball(map: [Field; 4], centre: [f64; 2], cx: &Context) -> [Field; 4] {
    let ([width_m, height_m], ball) = (cx.frame.extent_m, Planet::whole(1.0));
    let count = if width_m >= 1.9 * height_m { 2 } else { 1 };
    let view = |side: u8| {
        let facing =
            [centre[0] + 180.0 * f64::from(side), centre[1] * (1.0 - 2.0 * f64::from(side))];
        let middle_m = [width_m * (f64::from(side) + 0.5) / f64::from(count), 0.5 * height_m];
        let map = match cx.frame.planet.filter(|planet| !planet.is_whole()) {
            Some(region) => ball.position_m(region.direction(cx.frame.centre_m())),
            None => [facing[0] + 180.0, facing[1] + 90.0].map(f64::to_radians),
        };
        (middle_m, ball.axes_at(map))
    };
    let radius_m = 0.5 * FILL * height_m.min(width_m / f64::from(count));
    let (views, channels) = ((0..count).map(view).collect(), map.into());
    let stage = Ball { frame: cx.frame.clone(), views, radius_m, channels, key: cx.next_key() };
    cx.stage(stage, vec![])
}

struct Ball {
    frame: Frame,
    /// The middle of each ball in the picture, and the directions that point right, up and at the eye.
    views: Vec<([f64; 2], [Direction; 3])>,
    radius_m: f64,
    channels: Vec<Field>,
    key: Key,
}

impl Ball {
    /// A ball's middle shows the map enlarged by π/2.
    fn map_for(&self, grid: &Grid) -> Grid {
        let (size, most) = (self.frame.size_of(grid), self.frame.across_for(MOST_SAMPLES));
        self.frame
            .grid(if self.frame.sphere().is_some() { size + size / 2 } else { size }.min(most))
            .padded(1)
    }

    /// Every window reads the whole map, so it is kept apart from what a build forgets after each block.
    fn colours(&self, map: &Grid, engine: &Engine) -> Result<Arc<Vec<Arc<Raster>>>> {
        let key = self.key.on(map);
        engine.cache.get(key).map(Ok).unwrap_or_else(|| {
            let colours = Arc::new(engine.sample_all(&self.channels, map)?);
            engine.cache.put(key, colours.clone(), colours.iter().map(|one| one.bytes()).sum());
            Ok(colours)
        })
    }

    /// The map's colour in a direction.
    fn colour(&self, direction: Direction, map: &Grid, channels: &[Arc<Raster>]) -> [f32; 4] {
        let whole = Planet::whole(1.0);
        let [x, y] = self.frame.planet.map_or_else(
            || {
                [0, 1].map(|axis| {
                    whole.position_m(direction)[axis] / whole.extent_m()[axis]
                        * self.frame.extent_m[axis]
                })
            },
            |planet| planet.position_m(direction),
        );
        let colour = std::array::from_fn(|channel| channels[channel].within(map, [x, y]));
        if colour.iter().any(|part| part.is_nan()) { UNKNOWN } else { colour }
    }
}

impl Stage for Ball {
    fn samples(&self) -> &[Field] {
        &self.channels
    }

    fn run(&self, grid: &Grid, _: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        let (map, edge) = (self.map_for(grid), (self.radius_m / grid.spacing_m()) as f32);
        let colours = self.colours(&map, engine)?;
        let pixel = |x: usize, y: usize| {
            let at = grid.position_of(x, y);
            let seen = self.views.iter().find_map(|(middle_m, axes)| {
                let [right, up] = [0, 1].map(|axis| (at[axis] - middle_m[axis]) / self.radius_m);
                let out = 1.0 - right * right - up * up;
                (out > 0.0).then(|| ([right, up, out.sqrt()], axes))
            });
            let Some((normal, axes)) = seen else { return [0.0; 4] };
            let [red, green, blue, opacity] = self.colour(
                [0, 1, 2].map(|axis| dot(normal, axes.map(|way| way[axis]))),
                &map,
                &colours,
            );
            let light =
                lerp(0.5, 1.06, smoothstep(-0.3, 0.95, dot(normal, [-0.35, 0.35, 0.87]) as f32));
            [
                red * light,
                green * light,
                blue * light,
                opacity * clamp(0.5 * edge * (normal[2] * normal[2]) as f32, 0.0, 1.0),
            ]
        };
        let pixels: Vec<[f32; 4]> = (0..grid.rect.area())
            .into_par_iter()
            .map(|at| pixel(at % grid.rect.width, at / grid.rect.width))
            .collect();
        Ok((0..4)
            .map(|channel| {
                Raster::new(
                    grid.rect.width,
                    grid.rect.height,
                    pixels.iter().map(|pixel| pixel[channel]).collect(),
                )
            })
            .collect())
    }
}
