//! `LANDWRIGHT_SEEDS` sets how many lands are tried.

use glam::IVec3;
use landwright_core::maths::smoothstep;
use landwright_core::{Cpu, Grid, Raster, Rect, hash};
use landwright_terrain::rock::Sequence;
use landwright_voxels::arches::Arching;
use landwright_voxels::caves::Caving;
use landwright_voxels::ground::Sculpting;
use landwright_voxels::surface::{Meshing, RockPatch, march};
use landwright_voxels::{Geology, Progress, Vec3, Volume};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

const SIDE: usize = 150;
const QUIET: Progress = &|_| Ok(());
const MESHING: Meshing = Meshing { chunk: 32, levels: 3, error: 0.3, is_partial: false };

/// Its height and its width, in cells.
const FIGURE: [f32; 2] = [3.0, 2.0];

/// A winding cliff, whose foot lies under the sea in the west.
fn land(seed: u64) -> Volume {
    let ground = Raster::from_fn(SIDE, SIDE, |x, y| {
        let foot = 22.0 + 22.0 * smoothstep(50.0, 90.0, x as f32);
        let behind = y as f32 - 40.0 + 7.0 * libm::sinf(x as f32 / 17.0 + seed as f32);
        foot + (75.0 - foot) * smoothstep(0.0, 11.0, behind)
    });
    let (ones, cpu) = (Raster::filled(SIDE, SIDE, 1.0), Cpu::best());
    let geology = Geology {
        sequence: Sequence::new(seed),
        thickness: 5.0,
        base: ones.clone(),
        contrast: ones.clone().into(),
        colours: Vec::new(),
    };
    let (overhang, added) = (&Raster::filled(SIDE, SIDE, 3.5), None);
    let sculpting = Sculpting {
        ground: &ground,
        geology: &geology,
        overhang,
        roughness: 1.0,
        wavelength: 20.0,
        added,
        seed,
        cpu,
    };
    let mut volume = Volume {
        grid: Grid::covering([SIDE as f64; 2], SIDE),
        sunk: 38,
        has_sea: true,
        tree: sculpting.tree(128, QUIET).unwrap(),
        ground: Arc::new(ground),
        geology: geology.into(),
        cover: None,
        caves: Vec::new(),
        arches: Vec::new(),
    };
    let caving = Caving {
        counts: [1, 1],
        length: 160.0,
        figure: FIGURE,
        width: 5.0,
        chamber: 16.0,
        grade: 0.35,
        branching: 0.4,
        mask: &ones,
        seed,
        cpu,
    };
    caving.carve(&mut volume, None, QUIET).unwrap();
    let arching =
        Arching { count: 1, spans: [10.0, 18.0], thickness: 0.25, mask: &ones, seed, cpu };
    arching.raise(&mut volume, QUIET).unwrap();
    volume
}

static LANDS: LazyLock<Vec<Volume>> = LazyLock::new(|| {
    (0..std::env::var("LANDWRIGHT_SEEDS").map_or(2, |count| count.parse().unwrap()))
        .map(land)
        .collect()
});

/// Each edge must be met once by its reverse. Returns the volume within.
fn enclosed<'a>(patches: impl Iterator<Item = &'a RockPatch>) -> f64 {
    let (mut edges, mut within) = (BTreeMap::new(), 0.0);
    for patch in patches {
        for triangle in &patch.triangles {
            let corners = triangle.map(|corner| patch.places[corner as usize]);
            let [a, b, c] = corners.map(|corner| corner.to_array().map(f32::to_bits));
            for edge in [(a, b), (b, c), (c, a)] {
                *edges.entry(edge).or_insert(0) += 1;
            }
            let [a, b, c] = corners.map(|corner| corner.as_dvec3());
            within += a.dot(b.cross(c)) / 6.0;
        }
    }
    assert!(edges.iter().all(|(&(a, b), &count)| count == 1 && edges.get(&(b, a)) == Some(&1)));
    within
}

fn cells(volume: &Volume) -> impl Iterator<Item = [i32; 3]> {
    let [columns, rows, layers] = volume.tree.size.map(|side| side as i32);
    (0..columns * rows * layers)
        .map(move |at| [at % columns, at / columns % rows, at / columns / rows])
}

#[test]
fn any_densities_give_a_closed_mesh() {
    for seed in 0..20 {
        let density = |at: usize| {
            let is_inner = [at % 13, at / 13 % 13, at / 169].iter().all(|at| (2..11).contains(at));
            if is_inner { (hash::derive(seed, at as u64) % 5) as f32 - 2.0 } else { -1.0 }
        };
        let mut patch = RockPatch::default();
        march(&(0..13 * 169).map(density).collect::<Vec<_>>(), [13; 3], [0; 3], &mut patch);
        assert!(enclosed([&patch].into_iter()) > 50.0);
    }
}

#[test]
fn chunks_close_up_at_any_mix_of_levels() {
    for volume in LANDS.iter() {
        let chunks = MESHING.chunks(volume, Rect::sized(SIDE, SIDE), QUIET).unwrap();
        let rock = cells(volume).filter(|&cell| volume.tree.at(cell) > 0.0).count() as f64;
        for mix in [0, 1] {
            let level = |number: usize| mix * hash::mix(number as u64) as usize % 3;
            let within =
                enclosed(chunks.iter().enumerate().map(|(n, chunk)| &chunk.levels[level(n)]));
            assert!((within / rock - 1.0).abs() < 0.01, "{within} is not about {rock}");
        }
        let count =
            |level: usize| chunks.iter().map(|c| c.levels[level].triangles.len()).sum::<usize>();
        assert!(3 * count(2) < count(0));
    }
}

#[test]
fn a_chunk_alone_is_that_part_of_the_whole() {
    let whole = MESHING.chunks(&LANDS[0], Rect::sized(SIDE, SIDE), QUIET).unwrap();
    let alone =
        MESHING.chunks(&LANDS[0], Rect { x: 70, y: 40, width: 3, height: 3 }, QUIET).unwrap();
    let part: Vec<_> = whole.iter().filter(|chunk| chunk.place[..2] == [2, 1]).collect();
    assert!(!part.is_empty() && part.len() == alone.len());
    assert!(part.iter().zip(&alone).all(|(a, b)| a.levels == b.levels));
}

#[test]
fn arches_stand_open_and_no_rock_floats() {
    for volume in LANDS.iter() {
        let is_rock = |cell: IVec3| volume.tree.at(cell.to_array()) > 0.0;
        let index =
            |cell: IVec3| (cell.z as usize * SIDE + cell.y as usize) * SIDE + cell.x as usize;
        let (mut is_held, mut waiting) = (vec![false; SIDE * SIDE * 128], vec![IVec3::ZERO]);
        while let Some(cell) = waiting.pop() {
            if is_rock(cell) && !std::mem::replace(&mut is_held[index(cell)], true) {
                waiting.extend(IVec3::AXES.into_iter().flat_map(|axis| [cell + axis, cell - axis]));
            }
        }
        assert!(cells(volume).map(IVec3::from).all(|cell| is_rock(cell) == is_held[index(cell)]));
        for arch in &volume.arches {
            let [x, y, floor] = arch.at.round().as_ivec3().to_array();
            assert!(
                !is_rock(IVec3::new(x, y, floor + 4))
                    && volume.tree.top([x, y]) > floor as f32 + 6.0
            );
        }
    }
    assert!(LANDS.iter().any(|volume| !volume.arches.is_empty()));
}

#[test]
fn a_figure_walks_from_each_mouth_to_each_chamber() {
    for volume in LANDS.iter() {
        assert!(!volume.caves.is_empty());
        // Its feet are on the ground, and its whole width is clear of rock from its knees up.
        let is_air = |cell: IVec3| volume.tree.at(cell.to_array()) <= 0.0;
        let stands = |feet: IVec3| {
            let mut body = (1..=FIGURE[0] as i32).flat_map(|z| {
                [[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]].map(|[x, y]| IVec3::new(x, y, z))
            });
            !is_air(feet - IVec3::Z) && is_air(feet) && body.all(|part| is_air(feet + part))
        };
        let near = |place: Vec3| (-2..=2).map(move |up| place.round().as_ivec3() + up * IVec3::Z);
        for cave in &volume.caves {
            let mut waiting: Vec<IVec3> = near(cave.ways[0][0].at).collect();
            let mut trodden = BTreeSet::new();
            while let Some(feet) = waiting.pop() {
                if stands(feet) && trodden.insert(feet.to_array()) {
                    let ways = [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y];
                    waiting.extend(
                        ways.into_iter().flat_map(|way| [-1, 0, 1].map(|up| feet + way.with_z(up))),
                    );
                }
            }
            for [chamber, _] in &cave.chambers {
                assert!(
                    near(chamber.at).any(|feet| trodden.contains(&feet.to_array())),
                    "{chamber:?}"
                );
                let roof = volume.tree.top(chamber.at.truncate().as_ivec2().to_array());
                assert!(roof > chamber.at.z + chamber.height);
            }
        }
    }
    assert!(LANDS.iter().flat_map(|volume| &volume.caves).any(|cave| cave.is_flooded));
}

#[test]
fn holes_lie_at_mouths_and_nowhere_else() {
    for volume in LANDS.iter() {
        let mouths = Vec::from_iter(volume.caves.iter().map(|cave| cave.ways[0][0].at.with_z(0.0)));
        let holes = volume.holes();
        let open = (0..SIDE * SIDE).filter(|&column| holes.values[column] == 1.0);
        let places =
            Vec::from_iter(open.map(|at| Vec3::new((at % SIDE) as f32, (at / SIDE) as f32, 0.0)));
        let are_near = |from: &[Vec3], to: &[Vec3], far| {
            from.iter().all(|a| to.iter().any(|b| a.distance(*b) < far))
        };
        assert!(are_near(&mouths, &places, 15.0) && are_near(&places, &mouths, 35.0));
    }
}
