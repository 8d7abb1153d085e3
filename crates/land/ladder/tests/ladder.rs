//! The ladder alone, on a root that is made here.

use landwright_core::{Cpu, Grid, Raster, Rect, Result, Segment, hash};
use landwright_ladder::{
    Fabric, Ground, Hold, Ladder, LandPlanes, Planar, Plane, RootInputs, RootSource, Style,
};
use landwright_terrain::lakes::Budget;
use landwright_terrain::rock::Sequence;

const ROOT: usize = 24;
const EXTENT_M: [f64; 2] = [4800.0; 2];

struct Slope(LandPlanes, Style);

impl RootSource for Slope {
    fn root(&self, rect: Rect) -> Result<LandPlanes> {
        Ok(self.0.map(&|plane| plane.crop(rect)))
    }

    fn rivers(&self, _: &Grid, _: f64) -> Result<Vec<Segment>> {
        Ok(Vec::new())
    }

    fn hold(&self, _: &Grid) -> Result<Option<Hold>> {
        Ok(None)
    }

    fn progress(&self, _: f32) -> Result<()> {
        Ok(())
    }
}

/// It rises by 700 m to the south, with bumps that make hollows.
fn root_heights(seed: u64) -> Raster {
    Raster::from_fn(ROOT, ROOT, |x, y| {
        100.0 + 30.0 * y as f32 + 60.0 * hash::unit(hash::derive(seed, (y * ROOT + x) as u64))
    })
}

impl Slope {
    fn new(seed: u64, freedom: f32) -> Self {
        let (grid, rain) = (Grid::covering(EXTENT_M, ROOT), [600.0; ROOT * ROOT]);
        let mut ground = [1.0, 0.5, 1.0, 1.0, 0.0, 0.0, 1.0, 0.5, 0.0, 0.7].into_iter();
        let inputs = RootInputs {
            grid,
            height_m: &root_heights(seed),
            is_sea: &[false; ROOT * ROOT],
            ground: Ground::from_planes(&mut || Plane::filled(grid.rect, ground.next().unwrap())),
            budget: Budget {
                runoff_mm: &rain,
                rain_mm: &rain,
                evaporation_mm: &rain,
                seepage_m: 0.0,
                has_lakes: false,
            },
            hold: None,
            lines: None,
            steering: None,
            horizon: None,
            weathering: 0,
            fans: 0.0,
            deepest_hollow_m: 1000.0,
            catchment_m2: 1e12,
            width_factor: 1.0,
        };
        let style = Style { seed, freedom, has_sea: false, extent_m: f32::INFINITY };
        Self(inputs.prepare(style, Cpu::best(), &mut Default::default()).unwrap().land, style)
    }

    fn heights(&self, grid: &Grid) -> Raster {
        let lattice = Grid::covering(EXTENT_M, ROOT).lattice;
        let fabric = &Fabric { beds: Some((Sequence::new(1).into(), 60.0)), azimuth_degrees: 30.0 };
        let ladder = Ladder {
            source: self,
            lattice,
            style: self.1,
            fabric,
            cpu: Cpu::best(),
            device: None,
            memory: None,
        };
        ladder.heights(grid).unwrap().into_raster()
    }
}

#[test]
fn on_each_rung_every_inner_cell_has_a_lower_neighbour() {
    for (seed, size) in [(1, ROOT), (2, 2 * ROOT), (3, 4 * ROOT), (4, 8 * ROOT)] {
        let (z, rim) =
            (Slope::new(seed, 1.0).heights(&Grid::covering(EXTENT_M, size)), 2 * size / ROOT);
        for (x, y) in (rim..size - rim).flat_map(|y| (rim..size - rim).map(move |x| (x, y))) {
            assert!(
                (0..9).any(|step| z.at(x + step % 3 - 1, y + step / 3 - 1) < z.at(x, y)),
                "{x}, {y} of {size}"
            );
        }
    }
}

#[test]
fn a_window_has_the_bits_of_the_whole() {
    let (slope, whole) = (Slope::new(5, 1.0), Grid::covering(EXTENT_M, 8 * ROOT));
    let all = slope.heights(&whole);
    for window in
        [Rect { x: 0, y: 0, width: 3, height: 5 }, Rect { x: 77, y: 101, width: 40, height: 9 }]
    {
        assert_eq!(slope.heights(&whole.with_rect(window)).values, all.crop(window).values);
    }
}

#[test]
fn without_freedom_the_detail_shrinks_back_to_the_root() {
    let slope = Slope::new(6, 0.0);
    let [root, fine] = [ROOT, 4 * ROOT].map(|size| slope.heights(&Grid::covering(EXTENT_M, size)));
    let mean = |x: usize, y: usize| {
        (0..16).map(|at| fine.at(4 * x + at % 4, 4 * y + at / 4)).sum::<f32>() / 16.0
    };
    let errors = Raster::from_fn(ROOT, ROOT, |x, y| (mean(x, y) - root.at(x, y)).abs());
    // A hundredth of the relief.
    assert!(errors.values.iter().sum::<f32>() / (errors.values.len() as f32) < 7.0);
}

#[test]
fn the_close_rungs_drain_and_have_the_same_bits_in_any_window() {
    for (seed, halvings) in [(7, 4), (8, 6), (9, 8)] {
        let (slope, whole) = (Slope::new(seed, 1.0), Grid::covering(EXTENT_M, ROOT << halvings));
        let middle = (ROOT << halvings) as i64 / 3;
        let rect = Rect { x: middle, y: middle, width: 150, height: 150 };
        let z = slope.heights(&whole.with_rect(rect));
        for (x, y) in (1..149).flat_map(|y| (1..149).map(move |x| (x, y))) {
            assert!(
                (0..9).any(|step| z.at(x + step % 3 - 1, y + step / 3 - 1) < z.at(x, y)),
                "{x}, {y} of {seed}"
            );
        }
        for [x, y] in [[70, 75], [41, 98], [111, 30]] {
            let part = Rect { x: middle + x, y: middle + y, width: 9, height: 6 };
            assert_eq!(
                slope.heights(&whole.with_rect(part)).values,
                z.crop(part.relative_to(&rect)).values
            );
        }
    }
}
