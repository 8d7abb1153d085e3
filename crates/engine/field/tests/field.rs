//! Fields against answers worked out by hand.

use landwright_core::{Grid, Raster, Rect, Result};
use landwright_field::{Affine, Engine, Field, Key, Layer, Resampling, Stage};
use std::sync::{Arc, Mutex};

fn grid() -> Grid {
    Grid::covering([400.0, 400.0], 100).with_rect(Rect { x: -70, y: 20, width: 150, height: 70 })
}

#[track_caller]
fn assert_follows(field: &Field, grid: &Grid, expected: impl Fn(f64, f64) -> f64) {
    let [raster] = Engine::default().sample([field], grid).unwrap();
    for (y, row) in grid.rect.rows().enumerate() {
        for (x, column) in grid.rect.columns().enumerate() {
            let [east, north] = grid.lattice.position([column as f64, row as f64]);
            let (value, expected) = (f64::from(raster.at(x, y)), expected(east, north));
            assert!((value - expected).abs() < 2e-3, "{value} for {expected} at {column}, {row}");
        }
    }
}

/// The input two samples to the east, noting each grid that it runs on.
struct Shift(Arc<Mutex<Vec<Rect>>>);

impl Stage for Shift {
    fn reach(&self, grid: &Grid) -> Grid {
        grid.padded(2)
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], _: &Engine) -> Result<Vec<Raster>> {
        self.0.lock().unwrap().push(grid.rect);
        Ok(vec![inputs[0].crop(Rect { x: 4, y: 2, ..grid.rect })])
    }
}

fn shifted(name: &str, input: &Field) -> (Field, Arc<Mutex<Vec<Rect>>>) {
    let runs = Arc::<Mutex<_>>::default();
    let [field] = Field::stage(
        Key::default().with(name),
        name.into(),
        Shift(runs.clone()),
        vec![input.clone()],
    );
    (field, runs)
}

fn plane() -> Field {
    Field::position(0) + Field::position(1) * 2.0
}

#[test]
fn warps_and_transforms_nest() {
    let warped = plane().warped([Field::position(1) * 0.5, 3.0.into()]);
    assert_follows(&warped, &grid(), |x, y| (x + 0.5 * y) + 2.0 * (y + 3.0));
    // Twice as large, then a quarter turn anticlockwise about (10, 20).
    let turned = warped.transformed(Affine::placing([10.0, 20.0], [10.0, 20.0], [2.0, 2.0], 90.0));
    assert_follows(&turned, &grid(), |x, y| {
        let (x, y) = (10.0 + (y - 20.0) / 2.0, 20.0 - (x - 10.0) / 2.0);
        (x + 0.5 * y) + 2.0 * (y + 3.0)
    });
}

#[test]
fn a_shared_stage_runs_once_with_every_halo_added() {
    let (first, runs) = shifted("first", &plane());
    let (second, _) = shifted("second", &first);
    let (third, _) = shifted("third", &(&second + &first));
    assert_follows(&(third - &first), &grid(), |x, y| x + 2.0 * y + 32.0);
    assert_eq!(*runs.lock().unwrap(), [grid().rect.padded(4)]);
}

#[test]
fn a_stage_can_be_warped() {
    let warped = shifted("stage", &plane()).0.warped([Field::position(1) * 0.3, (-501.0).into()]);
    assert_follows(&warped, &grid(), |x, y| (x + 0.3 * y + 8.0) + 2.0 * (y - 501.0));
}

#[test]
fn a_layer_gives_back_a_plane_at_any_size() {
    let own = Grid::covering([400.0, 400.0], 64);
    let [samples] = Engine::default().sample([&plane()], &own).unwrap();
    let layer = Field::layer(Layer::new(own, samples, Resampling::Smooth));
    for size in [16, 37, 64, 200] {
        let inner = Rect::spanning(size / 4..size * 3 / 4, size / 4..size * 3 / 4);
        assert_follows(
            &layer,
            &Grid::covering([400.0, 400.0], size as usize).with_rect(inner),
            |x, y| x + 2.0 * y,
        );
    }
}

#[test]
fn finer_requests_keep_the_detail_that_a_simulation_missed() {
    let own = Grid::covering([400.0, 400.0], 4);
    let flat = |value| Layer::new(own, Raster::filled(4, 4, value), Resampling::Smooth);
    let raised = Field::layer(flat(5.0)).or_finer(&(plane() + 5.0));
    assert_follows(&raised, &own, |_, _| 5.0);
    assert_follows(&raised, &grid(), |x, y| x + 2.0 * y + 5.0);
}

#[test]
fn cancelled_work_is_not_kept() {
    let (field, runs) = shifted("stage", &plane());
    let engine = Engine::default();
    let cancelling = Engine { watcher: Some(Arc::new(|_, _| false)), ..engine.clone() };
    assert!(cancelling.sample([&field], &grid()).is_err());
    (0..2).for_each(|_| drop(engine.sample([&field], &grid()).unwrap()));
    assert_eq!(runs.lock().unwrap().len(), 1);
}

#[test]
fn warps_that_multiply_without_end_are_refused() {
    let nested = (0..40).fold(plane(), |field, _| field.warped([field.clone(), 0.0.into()]));
    let error = Engine::default().sample([&nested], &grid()).unwrap_err();
    assert!(error.to_string().contains("nest fewer"));
}

/// [`Shift`], as a stage whose windows are worth sharing.
struct Wide(Shift);

impl Stage for Wide {
    fn reach(&self, grid: &Grid) -> Grid {
        self.0.reach(grid)
    }

    fn has_wide_halo(&self) -> bool {
        true
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        self.0.run(grid, inputs, engine)
    }
}

#[test]
fn overlapping_windows_compute_no_cell_of_a_wide_stage_twice() {
    let runs = Arc::<Mutex<Vec<Rect>>>::default();
    let [field] =
        Field::stage(Key::default(), "it".into(), Wide(Shift(runs.clone())), vec![plane()]);
    let engine = Engine { windows: Some(Arc::default()), ..Engine::default() };
    let all = Rect::spanning(0..100, 0..100);
    engine.prepare(std::slice::from_ref(&field), &grid().with_rect(all)).unwrap();
    let (inner, wider) = (Rect::spanning(10..40, 50..99), all.padded(30));
    let windows = [inner, wider, all.padded(20)].map(|rect| grid().with_rect(rect));
    let shared = windows.map(|window| engine.sample([&field], &window).unwrap());
    assert_eq!(runs.lock().unwrap().iter().map(Rect::area).sum::<usize>(), wider.area());
    assert_eq!(shared, windows.map(|window| Engine::default().sample([&field], &window).unwrap()));
}

#[test]
fn a_request_that_would_read_too_much_is_answered_in_parts() {
    let (field, runs) = shifted("stage", &plane());
    let engine = Engine { samples_at_once: 3000, ..Engine::default() };
    let in_parts = engine.sample([&field], &grid()).unwrap();
    let parts = runs.lock().unwrap().clone();
    assert!(parts.iter().all(|part| part.padded(2).area() <= 3000), "{parts:?}");
    assert_eq!(parts.iter().map(Rect::area).sum::<usize>(), grid().rect.area());
    assert_eq!(in_parts, Engine::default().sample([&field], &grid()).unwrap());
}
