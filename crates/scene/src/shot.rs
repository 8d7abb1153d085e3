//! The camera and the weather of one picture.

use crate::SceneContents;
use crate::ground::Rings;
use crate::props::{View, once, reach_m};
use glam::{DVec2, Vec2, Vec3};
use landwright_core::{Error, Grid, Raster, Result, hash};
use landwright_field::Engine;
use landwright_formats::png_of;
use landwright_graph::{Frame, check_room};
use landwright_models::{Model, bearing};
use landwright_shading::materials::{GRASS, MATERIALS};
use landwright_tracer::{
    Air, COVERS, Camera, Overview, Quality, Ring, Samples, Scene, Solid, Solids, Subject, Terrain,
    Weather,
};
use landwright_values::params;
use std::sync::Arc;

/// Enough for 8K. Each takes 64 bytes.
const MOST_PIXELS: usize = 40_000_000;

/// The sun stands at the first of these angles from the view at which no ground within that distance shades the camera.
const SUN_ANGLES: [f32; 7] = [100.0, -100.0, 140.0, -140.0, 180.0, 60.0, -60.0];
const SHADOW_M: f32 = 5000.0;

params! {
    /// How a picture is taken.
    pub struct Shot {
        /// The picture's width.
        pixels: usize = 1280 => usual(640, 3840) hard(8, 8192),
        /// Its width over its height.
        aspect: f32 = 1.7778 => usual(1, 3) hard(0.5, 8),
        /// Paths for each pixel.
        samples: usize = 8 => usual(4, 64) hard(1, 4096),
        /// How often light is passed on from one surface to another.
        bounces: usize = 1 => usual(1, 3) hard(0, 8),
        /// Whether bounced light is smoothed between like pixels.
        denoise: bool = true,
        /// Where the camera stands, east and north. Left out, it is chosen.
        eye: Option<[f64; 2]> => unit("m") hard(-1e12, 1e12),
        /// The camera's height over the ground or the water there. Left out, it suits the subject.
        eye_height: Option<f32> => unit("m") usual(2, 3000) hard(0.2, 1e6),
        /// The place on the ground that it looks at. Left out, it is the town, the volume or the window.
        target: Option<[f64; 2]> => unit("m") hard(-1e12, 1e12),
        /// How far above that place it looks.
        target_height: f32 = 0 => unit("m") usual(0, 100) hard(-1e5, 1e5),
        /// The way that it looks, clockwise from north, in place of toward its subject.
        heading: Option<f32> => unit("°") hard(0, 360),
        /// How far it looks up. Left out, it is level with a `heading`, and otherwise suits the subject.
        pitch: Option<f32> => unit("°") usual(-30, 30) hard(-90, 90),
        /// Multiplies the grass, stones and fallen wood around a camera that is near the ground.
        foreground: f32 = 1 => hard(0, 2),
        /// Each number gives another chosen view.
        view: usize = 0 => usual(0, 20) hard(0, 1e9),
        /// The view's width.
        field_of_view: f32 = 55 => unit("°") usual(25, 80) hard(1, 120),
        /// Where the sun is, clockwise from north. Left out, it is to one side, and shines on the camera if it can.
        azimuth: Option<f32> => unit("°") hard(0, 360),
        /// The sun's height above the horizon.
        altitude: f32 = 27 => unit("°") usual(8, 60) hard(1, 90),
        /// Multiplies the thickness of the air.
        haze: f32 = 1 => usual(0.3, 5) hard(0, 100),
        /// The share of the sky that they cover.
        clouds: f32 = 0.25 => hard(0, 1),
        /// Multiplies the light.
        exposure: f32 = 1 => usual(0.5, 2) hard(0.01, 100),
    }
}

/// Where a picture was taken from.
pub struct Stance {
    pub eye_m: [f64; 2],
    /// Over the ground, and over the sea.
    pub eye_height_m: f32,
    pub eye_level_m: f32,
    /// East, north and up.
    pub ahead: [f32; 3],
    pub azimuth: f32,
}

impl Stance {
    /// The way that it looks, as a [`Shot`]'s `heading` and `pitch`.
    pub fn angles(&self) -> [f32; 2] {
        let [east, north, up] = self.ahead;
        let heading = libm::atan2f(east, north).to_degrees();
        [(heading + 360.0) % 360.0, libm::atan2f(up, libm::hypotf(east, north)).to_degrees()]
    }
}

fn toward(azimuth: f32, altitude: f32) -> Vec3 {
    let up = bearing(altitude.to_radians());
    (bearing((90.0 - azimuth).to_radians()) * up.x).extend(up.y)
}

impl Shot {
    /// Refuses a picture that is too large, and a world that has no flat land to stand on.
    pub fn suits(&self, frame: &Frame) -> Result<()> {
        let [width, height] = self.size();
        if width * height > MOST_PIXELS {
            let help =
                format!("lower `pixels` or raise `aspect`, to at most {MOST_PIXELS} pixels in all");
            return Err(Error::input(
                format!("a picture of {width} by {height} is too large"),
                help,
            ));
        }
        let bytes = picture_bytes(self.pixels as f64, height as f64);
        check_room("a picture of this size", bytes, "lower `pixels`")?;
        frame.sphere().map_or(Ok(()), |_| {
            Err(Error::input(
                "a whole planet cannot be rendered",
                "pick a region with `center` and `extent` under [world], or use the node `globe`",
            ))
        })
    }

    fn size(&self) -> [usize; 2] {
        [self.pixels, ((self.pixels as f32 / self.aspect).round() as usize).max(1)]
    }

    /// The subject's middle, its size, and what it is, around that middle.
    fn subject(&self, setting: &SceneContents, window: &Grid) -> (DVec2, f64, Subject) {
        let [low, high] = window.bounds_m().map(DVec2::from);
        let town =
            setting.town.as_ref().map(|settled| (settled.town.centre, settled.town.radius_m));
        let rock = setting.volume.as_ref().map(|volume| {
            (
                volume.grid.centre_m().into(),
                0.45 * volume.grid.rect.width as f64 * volume.grid.spacing_m(),
            )
        });
        let (size_m, place) = ((high - low).max_element(), town.or(rock));
        match self
            .target
            .map(|at| (at.into(), place.map_or(0.15 * size_m, |place| place.1)))
            .or(place)
        {
            Some((middle, radius_m)) => {
                (middle, 6.0 * radius_m, Subject::Place(Vec2::ZERO, radius_m as f32))
            }
            None => {
                let usual_m = (0.007 * size_m as f32)
                    .clamp(if setting.plants.is_some() { 60.0 } else { 2.0 }, 2000.0);
                (
                    low.midpoint(high),
                    size_m,
                    Subject::Country(
                        [low - high, high - low].map(|corner| 0.5 * corner.as_vec2()),
                        self.eye_height.unwrap_or(usual_m),
                    ),
                )
            }
        }
    }

    /// The eye's place, the ground there and its height over that, where it looks, and the size of its subject.
    fn stand(
        &self,
        setting: &SceneContents,
        window: &Grid,
        engine: &Engine,
    ) -> Result<(DVec2, [f32; 2], Vec3, f64)> {
        let (middle, size_m, subject) = self.subject(setting, window);
        let bounds_m = setting.bounds_m(middle, size_m);
        let is_outside = |at: DVec2| {
            at.cmplt(bounds_m[0] - size_m).any() || at.cmpgt(bounds_m[1] + size_m).any()
        };
        if bounds_m[0].cmpge(bounds_m[1]).any()
            || self.eye.is_some_and(|eye| is_outside(eye.into()))
        {
            let help = "give them in metres east and north of the world's south-west corner";
            return Err(Error::input("the camera's `eye` or `target` is far from the land", help));
        }
        let terrain = setting.terrain(
            &Rings {
                origin_m: middle,
                lead: DVec2::ZERO,
                finest_m: size_m / 160.0,
                side: 192,
                trees_m: 0.0,
                is_hollow: false,
            },
            bounds_m,
            engine,
        )?;
        let top = |at: Vec2| terrain.top(at).unwrap_or(0.0);
        let bounds = bounds_m.map(|corner| (corner - middle).as_vec2());
        let overview = Overview { terrain: &terrain, bounds, subject, degrees: self.field_of_view };
        let (mut eye, mut ahead) = match self.eye.zip(self.eye_height) {
            Some(_) => (Vec3::ZERO, Vec3::Y),
            None => overview.best(hash::derive(setting.seed, self.view as u64)),
        };
        let height_m = self.eye_height.unwrap_or(eye.z - top(eye.truncate()));
        let at = self.eye.map_or(eye.truncate(), |at| (DVec2::from(at) - middle).as_vec2());
        if self.eye.is_some()
            || (self.eye_height.is_some() && matches!(subject, Subject::Place(..)))
        {
            eye = at.extend(top(at) + height_m);
            ahead = ((top(Vec2::ZERO) + self.target_height) * Vec3::Z - eye).normalize_or(ahead);
        }
        if self.heading.is_some() || self.pitch.is_some() {
            let heading = self.heading.unwrap_or(libm::atan2f(ahead.x, ahead.y).to_degrees());
            // Straight up or down, the picture's top would be lost.
            ahead = toward(heading, self.pitch.unwrap_or(0.0).clamp(-89.9, 89.9));
        }
        Ok((
            self.eye.map_or(middle + at.as_dvec2(), Into::into),
            [top(at), height_m],
            ahead,
            size_m,
        ))
    }

    /// The bytes of a PNG. `owner` is charged with the time.
    pub fn take(
        &self,
        setting: &SceneContents,
        window: &Grid,
        engine: &Engine,
        owner: &str,
    ) -> Result<(Vec<u8>, Stance)> {
        let (origin_m, [ground_m, height_m], ahead, size_m) =
            self.stand(setting, window, engine)?;
        let mut camera = Camera::new(Vec3::ZERO, ahead, self.field_of_view, self.size());
        let bounds_m = setting.bounds_m(origin_m, size_m);
        let rings = Rings {
            origin_m,
            // A wide or a steep view needs the land beside and behind it too.
            lead: ahead.truncate().as_dvec2()
                * if self.field_of_view > 65.0 || ahead.z < -0.6 { 0.25 } else { 0.42 },
            finest_m: f64::from(7.0 * height_m * camera.pixel).max(0.25),
            is_hollow: true,
            side: (self.pixels * 2 / 5).clamp(64, 1024) * 2,
            trees_m: setting
                .plants
                .as_ref()
                .map_or(0.0, |plants| reach_m(&plants.stands[0], 0, camera.pixel)),
        };
        let terrain = setting.terrain(&rings, bounds_m, engine)?;
        let is_on_rock =
            setting.volume.as_ref().is_some_and(|volume| volume.grid.holds(origin_m.into()));
        let underfoot_m = if is_on_rock {
            // The rings have given way to the volume here.
            let here = Grid::around(setting.frame.halved_to(rings.finest_m), [origin_m.into(); 2]);
            let [ground, water] = engine.sample([&setting.height, setting.water.depth()], &here)?;
            Some(ground.values[0] + water.values[0]).filter(|top_m| !top_m.is_nan())
        } else {
            terrain.top(Vec2::ZERO)
        };
        camera.eye.z = underfoot_m.unwrap_or(ground_m) + height_m;
        engine.timed(owner, || {
            let solids = setting.solids(
                &View {
                    origin_m,
                    bounds_m,
                    camera: &camera,
                    terrain: &terrain,
                    foreground: self.foreground,
                },
                engine,
                owner,
            )?;
            let sign =
                if hash::derive(setting.seed, self.view as u64) & 1 == 0 { 1.0 } else { -1.0 };
            let heading = libm::atan2f(ahead.x, ahead.y).to_degrees();
            let azimuths = SUN_ANGLES.map(|angle| (heading + sign * angle + 720.0) % 360.0);
            let is_lit = |azimuth: &f32| {
                !terrain.hides(camera.eye, camera.eye + SHADOW_M * toward(*azimuth, self.altitude))
            };
            let azimuth = self.azimuth.or(azimuths.into_iter().find(is_lit)).unwrap_or(azimuths[0]);
            let cloud_base_m = (camera.eye.z + 1100.0).max(terrain.highest() + 200.0);
            let air = Air::new(Weather {
                sun: toward(azimuth, self.altitude),
                haze: self.haze,
                clouds: self.clouds,
                cloud_base_m,
                seed: hash::mix(setting.seed),
            });
            let quality = Quality {
                samples: self.samples,
                bounces: self.bounces,
                denoises: self.denoise,
                exposure: self.exposure,
            };
            let pixels = Scene { camera, air, terrain, solids }
                .picture(&quality, &|done| engine.report(owner, done))?;
            Ok((
                png_of(&pixels, self.pixels, |pixel| pixel)?,
                Stance {
                    eye_m: origin_m.into(),
                    eye_height_m: height_m,
                    eye_level_m: camera.eye.z,
                    ahead: camera.ahead.into(),
                    azimuth,
                },
            ))
        })
    }
}

/// A PNG of a model on a lawn, from the south.
pub fn portrait(model: &Model, engine: &Engine, owner: &str) -> Result<Vec<u8>> {
    let [low, high] = model.bounds();
    let (width_m, height_m) = (1.08 * (high.x - low.x), 1.25 * high.z);
    let width = (400.0 * width_m / height_m).clamp(400.0, 1400.0);
    let size = [width, (width * height_m / width_m).clamp(240.0, 400.0)].map(|side| side as usize);
    let far_m = 2.5 * width_m.max(height_m);
    let target = Vec3::new(0.5 * (low.x + high.x), 0.0, 0.47 * high.z);
    let camera = Camera::new(
        target + Vec3::new(0.0, -far_m, 0.05 * far_m),
        Vec3::new(0.0, 1.0, -0.05),
        22.6,
        size,
    );
    let grid = Grid::covering([f64::from(400.0 * far_m); 2], 1);
    let even = |value: f32| Arc::new(Raster::filled(3, 3, value));
    let mut ring = Ring::new(
        grid,
        grid.centre_m(),
        &Samples {
            height_m: even(0.0),
            water_m: even(0.0),
            covers: (0..COVERS).map(|cover| even(f32::from(cover == 0))).collect(),
            colours: MATERIALS[GRASS].colour.map(even),
        },
    );
    ring.grain_m = 0.01 * high.z;
    let air = Air::new(Weather {
        sun: toward(235.0, 35.0),
        haze: 0.3,
        clouds: 0.0,
        cloud_base_m: 1e4,
        seed: 0,
    });
    let scene = Scene {
        camera,
        air,
        terrain: Terrain::new(vec![ring], None),
        solids: Solids::new(vec![Solid::new(model.clone())], &[once(0, Vec3::ZERO)], engine.cpu),
    };
    let quality = Quality { samples: 4, bounces: 1, denoises: true, exposure: 1.0 };
    png_of(
        &engine.timed(owner, || scene.picture(&quality, &|done| engine.report(owner, done)))?,
        size[0],
        |pixel| pixel,
    )
}

/// The memory that grows with a render's pixels until it is `full` pixels wide, and then takes `bytes`.
pub fn growing(width: f64, (full, bytes): (f64, f64)) -> f64 {
    bytes * (width * width / (full * full)).min(1.0)
}

/// The memory of a render's pixels and its rings of ground.
pub fn picture_bytes(width: f64, height: f64) -> f64 {
    const PIXEL_BYTES: f64 = 64.0;
    const RINGS: (f64, f64) = (2560.0, 9e8);
    PIXEL_BYTES * width * height + growing(width, RINGS)
}
