//! Samples become metres, and nodata becomes ground, sea or outside.

use landwright_core::{Crs, Raster, Result, hash};
use landwright_elevation::{Ground, Nodata, Options, survey};
use landwright_formats::{Elevation, Georeference, System, Vertical};

const NAN: f32 = f32::NAN;

fn row(values: &[f32], vertical: Vertical, range_m: Option<[f32; 2]>) -> Result<Vec<f32>> {
    let elevation = Elevation::new(Raster::new(values.len(), 1, values.into()), vertical);
    Ok(survey(elevation, &Options { range_m, ..Options::default() })?.heights.values)
}

fn ground(samples: Raster, nodata: Nodata) -> Ground {
    let options = Options { nodata, ..Options::default() };
    survey(Elevation::new(samples, Vertical::METRES), &options).unwrap()
}

/// Rough hills, with voids from single cells to wide blocks.
fn hills_with_voids() -> Raster {
    Raster::from_fn(120, 100, |x, y| {
        let draw = |size: usize| hash::unit(hash::derive((x / size) as u64, (y / size) as u64));
        let is_inner = (1..119).contains(&x) && (1..99).contains(&y);
        let wave = libm::sinf(x as f32 / 7.0) * libm::cosf(y as f32 / 9.0);
        if is_inner && (draw(1) < 0.1 || draw(14) < 0.3) {
            NAN
        } else {
            500.0 + 200.0 * wave + 9.0 * draw(1)
        }
    })
}

#[test]
fn samples_become_metres() {
    let (levels, feet) =
        (Vertical::Level { white: 255.0 }, Vertical::Height { scale_m: 0.3048, offset_m: 2.0 });
    assert_eq!(row(&[51.0, 255.0], levels, None), Ok(vec![200.0, 1000.0]));
    assert_eq!(row(&[51.0, 102.0], levels, Some([-100.0, 400.0])), Ok(vec![0.0, 100.0]));
    assert_eq!(row(&[0.0, 1e4], feet, None), Ok(vec![2.0, 3050.0]));
    assert_eq!(row(&[2e6, 3e6, 6e6], Vertical::METRES, Some([0.0, 8.0])), Ok(vec![0.0, 2.0, 8.0]));
    assert_eq!(row(&[7.0, 7.0], Vertical::METRES, Some([1.0, 8.0])), Ok(vec![1.0, 1.0]));
}

#[test]
fn what_cannot_be_ground_is_refused() {
    let refusal = |values, range_m| row(values, Vertical::METRES, range_m).unwrap_err().to_string();
    assert!(refusal(&[NAN, -9999.0], None).contains("every sample is nodata"));
    assert!(refusal(&[5.0, 3e9], None).contains("cannot be real"));
    for range_m in [[9.0, 1.0], [0.0, NAN], [0.0, f32::INFINITY]] {
        assert!(refusal(&[5.0], Some(range_m)).contains("`range`"));
    }
}

#[test]
fn undeclared_markers_are_nodata_unless_the_ground_comes_near() {
    for marker in [-9999.0, -32768.0, -3.4e38, f32::MAX] {
        let samples = Raster::from_fn(3, 3, |x, y| if (x, y) == (1, 1) { marker } else { 80.0 });
        let ground = ground(samples, Nodata::Auto);
        assert_eq!((ground.heights.at(1, 1), ground.voids_filled), (80.0, 1));
        assert!(ground.notes.iter().any(|note| note.contains("undeclared nodata")));
    }
    let trench = [-9800.0, -9999.0, -10_000.0, -10_400.0];
    assert_eq!(row(&trench, Vertical::METRES, None), Ok(trench.into()));
}

#[test]
fn a_wide_void_in_a_saddle_is_restored() {
    let saddle = |x: usize, y: usize| 900.0 + (x as f32 * x as f32 - y as f32 * y as f32) / 200.0;
    let is_void = |x: usize, y: usize| x.abs_diff(150).pow(2) + y.abs_diff(150).pow(2) < 149 * 149;
    let samples = Raster::from_fn(300, 300, |x, y| if is_void(x, y) { NAN } else { saddle(x, y) });
    let filled = ground(samples, Nodata::Auto).heights;
    let errors = Raster::from_fn(300, 300, |x, y| (filled.at(x, y) - saddle(x, y)).abs());
    assert!(errors.values.iter().all(|error| *error < 0.02), "{:?}", errors.range());
}

#[test]
fn filling_makes_no_pit_and_changes_no_valid_sample() {
    let samples = hills_with_voids();
    let Ground { heights, voids_filled, .. } = ground(samples.clone(), Nodata::Auto);
    assert_eq!(voids_filled, samples.values.iter().filter(|x| x.is_nan()).count());
    for (at, (before, after)) in samples.values.iter().zip(&heights.values).enumerate() {
        let sides = || [at - 1, at + 1, at - 120, at + 120].map(|side| heights.values[side]);
        assert!(before == after || before.is_nan() && sides().iter().any(|side| side <= after));
    }
}

#[test]
fn nodata_at_the_edge_is_sea_beside_a_coast_and_outside_elsewhere() {
    let shore = |height_m| Raster::from_fn(40, 9, move |x, _| if x < 10 { height_m } else { NAN });
    for (height_m, nodata, is_sea) in [
        (3.0, Nodata::Auto, true),
        (300.0, Nodata::Auto, false),
        (-3000.0, Nodata::Auto, false),
        (300.0, Nodata::Sea, true),
        (3.0, Nodata::Outside, false),
    ] {
        let ground = ground(shore(height_m), nodata);
        let (land, gap) = ground.heights.row(4).split_at(10);
        assert_eq!((land, ground.voids_filled), (&[height_m; 10][..], 0));
        if is_sea {
            assert!((-1.0..0.0).contains(&gap[0]));
            assert!(gap.windows(2).all(|pair| (0.0..1.0).contains(&(pair[0] - pair[1]))));
        } else {
            assert!(gap.iter().all(|height| height.is_nan()));
        }
    }
}

#[test]
fn nodata_reaches_the_edge_through_corners() {
    let diagonal = Raster::from_fn(7, 7, |x, y| if x == y && x < 4 { NAN } else { 500.0 });
    assert!(ground(diagonal, Nodata::Auto).heights.at(3, 3).is_nan());
}

#[test]
fn threads_change_nothing() {
    let bits = |threads| {
        let mut samples = hills_with_voids();
        samples.values[..120].fill(NAN);
        let system = System::Projected { crs: Crs::Local, units_per_metre: 1.0 };
        let georeference = Ok(Some(Georeference::north_up(system, [0.0; 2], [9.0, 31.0])));
        let elevation = Elevation { georeference, ..Elevation::new(samples, Vertical::METRES) };
        let options = Options { nodata: Nodata::Sea, ..Options::default() };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let heights = pool.install(|| survey(elevation, &options)).unwrap().heights;
        assert!(heights.values.iter().all(|height| height.is_finite()));
        heights.values.into_iter().map(f32::to_bits).collect::<Vec<_>>()
    };
    assert_eq!(bits(1), bits(5));
}
