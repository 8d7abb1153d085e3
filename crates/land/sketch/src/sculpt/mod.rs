//! Sculpting: peaks, ridges and valleys on land that is already eroded. Streams then cut each new form, and no other ground.

mod stroke;
mod traces;

pub use stroke::{Stroke, Tool};
pub use traces::Traces;

use landwright_core::maths::{clamp, lerp, max, min, smoothstep};
use landwright_core::{Grid, Point, Raster, Result, hash};
use landwright_field::{Field, Resampling};
use landwright_geometry::line::distance;
use landwright_graph::Context;
use landwright_terrain::flow::Routing;
use landwright_terrain::stream_power::StreamPower;
use landwright_terrain::{Topology, blur};
use std::sync::Arc;
use stroke::{Footprint, Form, Knot};
use traces::{LEVEL, Mark};

/// A stroke that names no width has this many cells, or enough for its sides to have that slope. None is under the third.
const USUAL_CELLS: f32 = 14.0;
const USUAL_SLOPE: f32 = 0.45;
const LEAST_CELLS: f32 = 2.5;

/// One that names no height rises or sinks by these shares of its radius.
const USUAL_RISE: [f32; 2] = [0.4, 0.15];

/// A summit's sides are at least this steep, so that it is one.
const LEAST_FALL: f32 = 0.3;

/// Between two of its points, a ridge has a pass that is lower by this share of its radius.
const PASS: f32 = 0.05;

/// Noise draws a foot in by up to this share, which makes spurs.
const SPURS: f32 = 0.45;

/// The steps in which streams cut a new form, the power of a stream from one cell, and how that grows with its area.
const CUTTING: (usize, f32, f32) = (6, 0.018, 0.85);

/// Ground that has moved by this share of a cell's width is half as soft as any.
const FRESH: f32 = 0.15;

/// The share of its depth by which a new hollow silts up.
const SILTED: f32 = 0.6;

/// The points of a ridge are held only if they lie this many cells apart.
const MARKS_APART: f64 = 4.0;

/// Interpolation carries a change this many cells further.
const SPREAD_CELLS: f32 = 3.0;

/// The most cells that all the strokes' pieces may cover.
const MOST_WORK: f64 = 3e8;

/// Ground, with what it was before any stroke.
#[derive(Clone)]
pub struct Sculpted {
    /// The heights after and before.
    pub fields: [Field; 2],
    /// `None` if there was no stroke, and no summit is held.
    pub traces: Option<Arc<Traces>>,
}

impl From<Field> for Sculpted {
    fn from(height: Field) -> Self {
        Self { fields: [height.clone(), height], traces: None }
    }
}

/// The ground as strokes change it.
struct Clay<'a> {
    grid: Grid,
    ground: Raster,
    traces: Traces,
    seed: u64,
    cx: &'a Context<'a>,
}

/// Applies the strokes in order, on the cells of `grid`.
pub fn sculpt(
    input: Sculpted,
    strokes: &[Stroke],
    (grid, seed): (Grid, u64),
    cx: &Context,
) -> Result<Sculpted> {
    let ([height, untouched], cell_m) = (input.fields, grid.spacing_m() as f32);
    let [before] = cx.engine.sample([&height], &grid)?;
    let (mut clay, mut work) =
        (Clay { grid, ground: Raster::clone(&before), traces: Traces::default(), seed, cx }, 0.0);
    for (index, stroke) in strokes.iter().enumerate() {
        stroke.check(&grid)?;
        cx.progress(index as f32 / strokes.len() as f32)?;
        for form in clay.forms(stroke) {
            work += form.work(&grid);
            cx.check_work("features", ("the cells under the strokes' pieces", work), MOST_WORK)?;
            clay.press(form, &stroke.name)?;
        }
    }
    let Clay { ground, traces, .. } = clay;
    let reach_m = SPREAD_CELLS * cell_m;
    let is_near = traces.beyond_m(&grid, reach_m).mapped(|beyond_m| f32::from(beyond_m < reach_m));
    let [after, before, calm] = [ground.into(), before, traces.calm(&grid).into()]
        .map(|raster: Arc<Raster>| cx.layer(grid, raster, Resampling::Smooth));
    let changed = after + (&height - before) * (Field::from(1.0) - calm.clamp(0.0, 1.0));
    let own = traces.clone();
    let [share, held] = cx.local([], 0, move |grid, [], _| {
        // Held on its own cells, the form is the same at every size.
        Ok(own.held(grid, 0.5 * cell_m).unwrap_or_else(|| {
            [(); 2].map(|()| Raster::filled(grid.rect.width, grid.rect.height, 0.0))
        }))
    });
    let after = cx
        .layer(grid, is_near, Resampling::Peaks)
        .select(&changed.mix(&held, &share), &height)
        .at_home_on(grid);

    let mut all = input.traces.map(Arc::unwrap_or_clone).unwrap_or_default();
    traces.forms.iter().for_each(|form| all.release(form, &grid));
    all.forms.extend(traces.forms);
    all.marks.extend(traces.marks);
    Ok(Sculpted { fields: [after, untouched], traces: Some(Arc::new(all)) })
}

impl Traces {
    /// Frees the marks that a later form moves. A rise beside a summit leaves that as it is.
    fn release(&mut self, form: &Form, grid: &Grid) {
        let Some(Footprint { grid: own, out, height_m, .. }) = form.footprint(grid, 0.0) else {
            return;
        };
        if let Some((summit, is_left)) = &mut self.summit {
            *is_left &= out.within(&own, summit.at) >= 1.0 || !own.holds(summit.at);
        }
        self.marks.retain(|mark| {
            let [radii, height_m] = [&out, &height_m].map(|raster| raster.within(&own, mark.at));
            let is_overtopped = height_m - LEAST_FALL * radii * form.widest_m() > mark.height_m;
            !(radii < 1.0 && (is_overtopped || !matches!(form.tool, Tool::Peak | Tool::Ridge)))
        });
    }
}

impl Clay<'_> {
    fn height_m(&self, at: Point) -> f32 {
        let [x, y] = self.grid.lattice.index(at);
        let z = self.ground.bilinear([x - self.grid.rect.x as f64, y - self.grid.rect.y as f64]);
        if z.is_nan() { 0.0 } else { z }
    }

    /// Fills in what a stroke leaves out. Each point of a peak is a form of its own.
    fn forms(&self, stroke: &Stroke) -> Vec<Form> {
        let (tool, cell_m) = (stroke.tool, self.grid.spacing_m() as f32);
        let grounds_m = Vec::from_iter(stroke.points_m.iter().map(|&at| self.height_m(at)));
        let mean_m =
            (grounds_m.iter().map(|&z| f64::from(z)).sum::<f64>() / grounds_m.len() as f64) as f32;
        let knot = |(index, (&at, &ground_m)): (usize, (&Point, &f32))| {
            let given_m = stroke.heights_m.get(index).copied();
            let rise_m = given_m.map_or(0.0, |height_m| {
                if tool == Tool::Raise { height_m } else { height_m - ground_m }
            });
            let usual_m = max(USUAL_CELLS * cell_m, 2.0 * rise_m.abs() / USUAL_SLOPE);
            let width_m =
                max(stroke.widths_m.get(index).copied().unwrap_or(usual_m), LEAST_CELLS * cell_m);
            let radius_m = 0.5 * width_m / if tool == Tool::Flatten { LEVEL } else { 1.0 };
            let height_m = given_m.unwrap_or(match tool {
                Tool::Peak | Tool::Ridge => max(ground_m, 0.0) + USUAL_RISE[0] * radius_m,
                Tool::Valley => {
                    max(ground_m - USUAL_RISE[1] * radius_m, min(ground_m, 0.2 * ground_m))
                }
                _ => mean_m,
            });
            Knot { at, height_m, radius_m }
        };
        let mut knots =
            Vec::from_iter(stroke.points_m.iter().zip(&grounds_m).enumerate().map(knot));
        if tool == Tool::Valley && stroke.heights_m.is_empty() {
            // Its floor falls all the way to its lower end.
            if knots[0].height_m < knots[knots.len() - 1].height_m {
                knots.reverse();
            }
            (1..knots.len()).for_each(|index| {
                knots[index].height_m = min(knots[index].height_m, knots[index - 1].height_m)
            });
        }
        match tool {
            Tool::Peak => knots.into_iter().map(|knot| Form { tool, knots: vec![knot] }).collect(),
            _ => vec![Form { tool, knots }],
        }
    }

    fn press(&mut self, form: Form, name: &str) -> Result<()> {
        let (cell_m, widest_m) = (self.grid.spacing_m(), form.widest_m());
        let Some(footprint) = form.footprint(&self.grid, 2.0 * cell_m) else { return Ok(()) };
        let (own, seed) = (footprint.grid, hash::salted(self.seed, name));
        let before = self.ground.crop(own.rect.relative_to(&self.grid.rect));
        let noise = self.cx.own_noise((seed, 0), 0.9 * f64::from(widest_m), 4, 0.6);
        let [noise] = self.cx.engine.sample([&noise], &own)?;
        let sigma = (0.3 * f64::from(widest_m) / cell_m).clamp(1.0, 16.0);
        let smooth = (form.tool == Tool::Smooth).then(|| blur::smoothed(&before, sigma));
        let mut after = before.clone();
        for (cell, z) in after.values.iter_mut().enumerate().filter(|(_, z)| !z.is_nan()) {
            let (plain, height_m) =
                (min(footprint.out.values[cell], 1.0), footprint.height_m.values[cell]);
            let out = min(plain / (1.0 - SPURS * clamp(0.45 + noise.values[cell], 0.0, 1.0)), 1.0);
            let near = 1.0 - out;
            *z = match form.tool {
                Tool::Peak | Tool::Ridge => {
                    let crest_m = height_m - PASS * widest_m * footprint.between.values[cell];
                    let ceiling_m = crest_m - LEAST_FALL * plain * widest_m;
                    let raised_m = lerp(*z, crest_m, near * near.sqrt());
                    // Ground that stood higher gives way, but only near the top.
                    lerp(raised_m, min(raised_m, ceiling_m), smoothstep(0.7, 0.25, plain))
                }
                Tool::Valley => lerp(
                    *z,
                    height_m,
                    smoothstep(0.0, 0.93, near) * if *z > height_m { 1.0 } else { near },
                ),
                Tool::Raise => *z + height_m * smoothstep(1.0, 0.0, plain),
                Tool::Flatten => lerp(*z, height_m, smoothstep(1.0, LEVEL, plain)),
                Tool::Smooth => lerp(
                    *z,
                    smooth.as_ref().map_or(*z, |smooth| smooth.values[cell]),
                    smoothstep(1.0, LEVEL, plain),
                ),
            };
        }
        if matches!(form.tool, Tool::Peak | Tool::Ridge | Tool::Valley) {
            after = self.cut(&footprint, [before, after], seed);
        }
        self.traces.release(&form, &self.grid);
        self.mark(&form);
        footprint
            .cells(&self.grid)
            .for_each(|(own, cell)| self.ground.values[cell] = after.values[own]);
        self.traces.forms.push(form);
        Ok(())
    }

    /// A new form, after streams have cut it into spurs and valleys like those of the land around it.
    fn cut(&self, footprint: &Footprint, [before, formed]: [Raster; 2], seed: u64) -> Raster {
        let (grid, cell_m, (steps, power, area_exponent)) =
            (&footprint.grid, footprint.grid.spacing_m() as f32, CUTTING);
        if grid.rect.width.min(grid.rect.height) < 3 {
            return formed;
        }
        let fresh = Vec::from_iter(formed.values.iter().zip(&before.values).map(|(new, old)| {
            let moved = max((new - old).abs(), 0.0) / cell_m;
            moved / (moved + FRESH)
        }));
        let softest = power * cell_m / libm::powf(cell_m * cell_m, area_exponent);
        let law = StreamPower {
            uplift_m_per_year: &[],
            erodibility: &Vec::from_iter(fresh.iter().map(|fresh| softest * fresh)),
            area_exponent,
            slope_exponent: 1.0,
            greatest_slope: f32::MAX.sqrt(),
            fills_hollows: false,
            step_years: 1.0,
            strata: None,
        };
        let is_sea =
            Vec::from_iter(formed.values.iter().map(|&z| self.cx.frame.has_sea && z <= 0.0));
        let routing = Routing {
            jitter: 0.85,
            seed,
            sea: is_sea.contains(&true).then_some(&is_sea[..]),
            ..Routing::default()
        };
        let (mut worn, mut powers) = (formed.clone(), Vec::new());
        self.drain(footprint, &mut worn, (&fresh, &routing));
        for _ in 0..steps {
            law.step((grid, self.cx.engine.cpu), &mut worn, &[], &routing, &mut powers);
        }
        for (cell, z) in worn.values.iter_mut().enumerate() {
            // The line itself keeps the heights that were drawn.
            let free = smoothstep(0.0, 0.25, footprint.out.values[cell])
                * if fresh[cell] > 0.0 { 1.0 } else { 0.0 };
            *z = if free > 0.0 { lerp(formed.values[cell], *z, free) } else { formed.values[cell] };
        }
        worn
    }

    /// A new slope tilts the old valleys, and would leave a pond in each. So they silt up in part, and their streams cut through.
    fn drain(
        &self,
        footprint: &Footprint,
        ground: &mut Raster,
        (fresh, routing): (&[f32], &Routing),
    ) {
        let drainage = footprint.grid.route(self.cx.engine.cpu, ground, routing);
        let (z, mut spill_m) = (&mut ground.values, vec![f32::MIN; fresh.len()]);
        for (cell, receiver) in drainage.links().rev() {
            spill_m[cell] = max(spill_m[receiver], z[receiver]);
        }
        for cell in (0..z.len()).filter(|&cell| fresh[cell] > 0.0) {
            z[cell] = max(z[cell], lerp(z[cell], spill_m[cell], SILTED * fresh[cell]));
        }
        for (cell, receiver) in drainage.links().filter(|&(_, receiver)| fresh[receiver] > 0.0) {
            z[receiver] = min(z[receiver], max(z[cell], min(z[receiver], 0.01)));
        }
    }

    /// Notes the points of a peak or a ridge, which is not yet on the ground.
    fn mark(&mut self, Form { tool, knots }: &Form) {
        let (mut last, apart_m) = (None, MARKS_APART * self.grid.spacing_m());
        for (index, knot) in
            knots.iter().enumerate().filter(|_| matches!(tool, Tool::Peak | Tool::Ridge))
        {
            if last.is_some_and(|last| distance(last, knot.at) < apart_m) {
                continue;
            }
            let [from, to] = [index.saturating_sub(1), (index + 1).min(knots.len() - 1)]
                .map(|index| knots[index]);
            let length_m = distance(from.at, to.at);
            let is_within = index > 0
                && index + 1 < knots.len()
                && (knot.height_m - from.height_m) * (to.height_m - knot.height_m) > 0.0;
            let crest = (length_m > 0.0).then(|| {
                let grade =
                    if is_within { (to.height_m - from.height_m) / length_m as f32 } else { 0.0 };
                ([0, 1].map(|axis| ((to.at[axis] - from.at[axis]) / length_m) as f32), grade)
            });
            let fall = clamp(
                1.8 * (knot.height_m - self.height_m(knot.at)) / knot.radius_m,
                LEAST_FALL,
                2.5,
            );
            self.traces.marks.push(Mark { at: knot.at, height_m: knot.height_m, fall, crest });
            last = Some(knot.at);
        }
    }
}
