//! The fast ways to meet things, against plain ones.

use crate::{
    Air, COVERS, Camera, Placement, Quality, Ray, Ring, Samples, Scene, Solid, Solids, Terrain,
    Weather,
};
use glam::{Vec2, Vec3};
use landwright_core::hash::Dice;
use landwright_core::{Grid, Lattice, Raster, Rect};
use landwright_models::{Model, Paint, Stuff, bearing};
use std::sync::Arc;

fn any(dice: &mut Dice) -> Vec3 {
    Vec3::from([(); 3].map(|()| dice.within(-1.0, 1.0) as f32))
}

/// Rings of 120 cells around the origin, whose finer ones have finer hills.
fn terrain(relief: f64) -> Terrain {
    let ring = |spacing_m: f64| {
        let grid = Grid {
            lattice: Lattice { origin_m: [0.0; 2], spacing_m },
            rect: Rect { x: -60, y: -60, width: 120, height: 120 },
        };
        let height = |x: usize, y: usize| {
            let [x, y] = grid.lattice.position([x as f64 - 61.0, y as f64 - 61.0]);
            (relief
                * (libm::sin(x / 23.0) * libm::cos(y / 31.0)
                    + 0.2 * libm::sin((x + y) / (3.0 * spacing_m)))) as f32
        };
        let even = |value: f32| Arc::new(Raster::filled(122, 122, value));
        Ring::new(
            grid,
            [0.0; 2],
            &Samples {
                height_m: Arc::new(Raster::from_fn(122, 122, height)),
                water_m: even(0.0),
                covers: (0..COVERS).map(|cover| even(f32::from(cover == 3))).collect(),
                colours: [0.86, 0.79, 0.61].map(even),
            },
        )
    };
    Terrain::new(vec![ring(1.0), ring(2.0), ring(4.0)], None)
}

#[test]
fn a_ray_stops_where_small_steps_first_go_under_the_ground() {
    let (terrain, mut dice, mut hits) = (terrain(10.0), Dice(1), 0);
    for _ in 0..1500 {
        let at = 100.0 * any(&mut dice).truncate();
        let ray = Ray {
            from: at.extend(terrain.top(at).unwrap() + dice.within(0.5, 20.0) as f32),
            way: (any(&mut dice) * Vec3::new(1.0, 1.0, 0.3)).normalize(),
        };
        let above = |far: f32| terrain.top(ray.at(far).truncate()).map(|top| ray.at(far).z - top);
        let hit = terrain.hit(&ray, f32::MAX);
        assert!(hit.is_none_or(|far| above(far).unwrap().abs() < 0.15));
        let mut before = (0..6000)
            .map(|step| 0.1 * step as f32)
            .take_while(|&far| far < hit.unwrap_or(f32::MAX));
        assert!(before.all(|far| above(far).is_none_or(|height| height > -0.15)));
        hits += usize::from(hit.is_some());
    }
    assert!(hits > 500);
}

#[test]
fn the_trees_find_what_trying_every_triangle_does() {
    let (mut dice, mut model, mut whole) = (Dice(2), Model::default(), Model::default());
    for _ in 0..150 {
        let at = 3.0 * any(&mut dice);
        model.face(&[(); 3].map(|()| at + any(&mut dice)), Paint::new(Stuff::Leaf, 0x808080));
    }
    let placements = [(); 20].map(|()| Placement {
        solid: 0,
        at: 12.0 * any(&mut dice),
        facing: bearing(dice.within(0.0, 6.0) as f32),
        tilt: None,
        scale: 1.0,
        tint: Vec3::ONE,
    });
    placements.iter().for_each(|own| whole.add(&model, own.at, own.facing));
    let (solids, mut hits) =
        (Solids::new(vec![Solid::new(model)], &placements, landwright_core::Cpu::best()), 0);
    for _ in 0..1000 {
        let ray = Ray { from: 15.0 * any(&mut dice), way: any(&mut dice).normalize() };
        let meet = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| whole.positions[corner as usize].as_dvec3());
            let (normal, from, way) =
                ((b - a).cross(c - a), ray.from.as_dvec3(), ray.way.as_dvec3());
            let far = normal.dot(a - from) / normal.dot(way);
            (far > 0.0
                && [(a, b), (b, c), (c, a)]
                    .iter()
                    .all(|&(p, q)| (q - p).cross(from + far * way - p).dot(normal) >= 0.0))
            .then_some(far as f32)
        };
        let plain = whole.triangles.iter().filter_map(meet).reduce(f32::min);
        let fast = solids.hit(&ray, f32::MAX);
        assert_eq!([fast.is_some(), solids.blocks(&ray)], [plain.is_some(); 2]);
        hits += plain
            .zip(fast)
            .inspect(|(plain, fast)| assert!((plain - fast.far).abs() < 1e-2))
            .iter()
            .count();
    }
    assert!(hits > 100);
}

#[test]
fn a_block_casts_a_blue_shadow_away_from_the_sun() {
    let mut block = Model::default();
    let ring = |z: f32| {
        [[-5.0, -5.0], [5.0, -5.0], [5.0, 5.0], [-5.0, 5.0]]
            .map(|corner| Vec2::from(corner).extend(z))
    };
    block.block(ring(0.0), ring(15.0), Paint::new(Stuff::Plaster, 0x808080));
    let scene = Scene {
        camera: Camera::new(
            Vec3::new(0.0, -1.0, 200.0),
            Vec3::new(0.0, 1.0, -200.0),
            14.0,
            [50, 10],
        ),
        air: Air::new(Weather {
            sun: Vec3::new(1.0, 0.0, 1.0).normalize(),
            haze: 1.0,
            clouds: 0.0,
            cloud_base_m: 2000.0,
            seed: 1,
        }),
        terrain: terrain(0.0),
        solids: Solids::new(
            vec![Solid::new(block)],
            &[Placement {
                solid: 0,
                at: Vec3::ZERO,
                facing: Vec2::X,
                tilt: None,
                scale: 1.0,
                tint: Vec3::ONE,
            }],
            landwright_core::Cpu::best(),
        ),
    };
    let pixels = scene
        .picture(&Quality { samples: 16, bounces: 1, denoises: false, exposure: 1.0 }, &|_| Ok(()))
        .unwrap();
    let [west, east] = [12, 38].map(|x| Vec3::from(pixels[5 * 50 + x].map(f32::from)));
    assert!(west.y < 0.7 * east.y && west.z / west.x > east.z / east.x, "{west} {east}");
}
