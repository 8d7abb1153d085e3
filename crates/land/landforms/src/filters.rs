//! Fields that read around each sample: measures, blurs, and erosion that stays near.

use crate::{Bedding, with_bedding};
use landwright_core::{Grid, Lattice, Raster, Result};
use landwright_field::{Affine, Engine, Field, named, resample};
use landwright_graph::{Context, RegionalRasters};
use landwright_terrain::diamond_square::DiamondSquare;
use landwright_terrain::dunes::{Desert, Wind};
use landwright_terrain::surface::{self, Neighbourhood};
use landwright_terrain::thermal::Thermal;
use landwright_terrain::{blur, sea};

/// A blur wider than this many samples runs on a coarser lattice, which bounds its halo.
const WIDEST_SIGMA: f64 = 16.0;

/// More would overflow the indices of a far window.
const MOST_LEVELS: u32 = 30;

/// The field that `measure` gives for the patch of `height` around each sample.
pub fn measure(
    cx: &Context,
    height: Field,
    measure: impl Fn(&Neighbourhood) -> f32 + Send + Sync + 'static,
) -> Field {
    let [field] = cx.local([height], 1, move |grid, [height], _| {
        Ok([surface::measure(height, grid.spacing_m() as f32, &measure)])
    });
    field
}

pub fn blurred(cx: &Context, input: Field, sigma_m: f64) -> Field {
    let working = move |grid: &Grid| {
        let mut factor = 1.0;
        while sigma_m > WIDEST_SIGMA * factor * grid.spacing_m() {
            factor *= 2.0;
        }
        if factor == 1.0 { *grid } else { resample::source_grid(grid, grid.lattice.scaled(factor)) }
    };
    let reach =
        move |grid: &Grid| working(grid).padded(blur::halo(sigma_m / working(grid).spacing_m()));
    let [field] = cx.reaching([input], reach, move |grid, [input], _| {
        let working = working(grid);
        let blurred = blur::gaussian(input, sigma_m / working.spacing_m());
        Ok([if working == *grid { blurred } else { resample::onto(grid, &blurred, &working) }])
    });
    field
}

/// `side_m` is that of its first squares.
pub fn diamond_square(cx: &Context, fractal: DiamondSquare, side_m: f64) -> Field {
    let [field] = cx.local([], 0, move |grid, [], _| {
        // As with noise, detail that is finer than the samples is left out.
        let Some(level) = ((side_m / grid.spacing_m()) as u64).checked_ilog2() else {
            return Ok([Raster::filled(grid.rect.width, grid.rect.height, 0.0)]);
        };
        let level = level.min(MOST_LEVELS);
        let spacing_m = side_m / f64::from(1 << level);
        let source = resample::source_grid(
            grid,
            Lattice { origin_m: [-0.5 * spacing_m, 0.5 * spacing_m], spacing_m },
        );
        Ok([resample::onto(grid, &fractal.points(level, source.rect), &source)])
    });
    field
}

/// The change and the result of so many steps of thermal erosion, given the ground and the drop that holds between cells.
pub fn crumbled(
    cx: &Context,
    (grid, steps): (Grid, usize),
    fields: [Field; 2],
    bedding: Option<Bedding>,
) -> [Field; 2] {
    let name = cx.name();
    cx.process((grid, steps), with_bedding(fields, bedding.as_ref()), move |_, inputs, engine| {
        let ([before, talus_m], rest) = named(inputs);
        let strata = bedding.as_ref().map(|beds| beds.on(rest));
        let law = Thermal { talus_m: &talus_m.values, strata: strata.as_ref() };
        let progress = |done| engine.report(&name, done);
        if let Some(device) = &engine.device
            && let Some(after) = law.run_on(device, before, steps, &progress)?
        {
            return Ok(vec![after.clone().less(before), after]);
        }
        let now = law.run(engine.cpu, before, steps, &progress)?;
        Ok(vec![now.clone().less(before), now])
    })
}

/// The sand and the wear that a wind leaves, given the rock, the sand, the dryness and the greatest wear.
pub fn blown(
    cx: &Context,
    grid: Grid,
    fields: [Field; 4],
    wind: Wind,
    has_sea: bool,
) -> Result<[Field; 3]> {
    let name = cx.name();
    let blow = move |grid: &Grid, is_region, inputs: &[_], engine: &Engine| {
        let ([rock_m, sand_m, dryness, wear_m], _) = named(inputs);
        let mut dryness = Raster::clone(dryness);
        let is_sea = sea::on(grid, rock_m, has_sea, is_region);
        for ((dryness, is_sea), rock_m) in dryness.values.iter_mut().zip(is_sea).zip(&rock_m.values)
        {
            *dryness *= f32::from(!is_sea && !rock_m.is_nan());
        }
        let desert = Desert { rect: grid.rect, rock_m, sand_m, dryness: &dryness, wear_m };
        let [sand_m, wear_m] = wind.blow(&desert, |done| engine.report(&name, done))?;
        Ok(vec![sand_m.into(), wear_m.into(), rock_m.clone()])
    };
    Ok(RegionalRasters::new(cx, grid, fields.into(), blow)?.fields(cx))
}

/// Sand with sharp crests and feet between its cells. Each place takes the nearer of the two straight slopes that reach
/// it from upwind and from downwind, where both lie on one side of it (after Harten and others 1987).
pub fn with_brinks(sand: &Field, from_degrees: f32, cell_m: f64) -> Field {
    /// The slopes are measured between these many cells away.
    const CELLS: [f64; 2] = [1.0, 1.8];
    let (east, north) = libm::sincos(f64::from(from_degrees).to_radians());
    let [upwind, downwind] = [1.0, -1.0].map(|sign| {
        let [near, far] = CELLS.map(|cells| {
            sand.transformed(Affine::placing(
                [east, north].map(|part| part * sign * cells * cell_m),
                [0.0; 2],
                [1.0; 2],
                0.0,
            ))
        });
        &near + (&near - far) * (CELLS[0] / (CELLS[1] - CELLS[0])) as f32 - sand
    });
    (sand + upwind.min(&downwind).max(0.0) + upwind.max(&downwind).min(0.0)).max(0.0)
}
