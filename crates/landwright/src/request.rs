//! What is asked of a world, and its check against that world.

use crate::area::{
    Area, {self},
};
use landwright_core::limits::{MAX_FILE_SAMPLES, MAX_OFFSET, MAX_SAMPLES, MAX_SIDE, MAX_SIZE};
use landwright_core::{Error, Grid, Location, Rect, Result, suggest};
use landwright_export::Target;
use landwright_graph::{Frame, Graph, check_size};
use landwright_values::Listed;
use std::path::PathBuf;

/// A size, a window, and a choice of outputs and exports. What it leaves out comes from the recipe's `[build]`,
/// or else is the whole world at its default size.
#[derive(Clone, Debug, Default)]
pub struct Request {
    size: Option<usize>,
    window: Option<Rect>,
    area_m: Option<[f64; 4]>,
    cell_m: Option<f64>,
    pub(crate) only: Option<Vec<String>>,
    exports: Option<Vec<String>>,
    is_across_world: bool,
    pub(crate) is_forced: bool,
    pub(crate) timings: Option<PathBuf>,
}

/// The samples that a request comes to.
pub(crate) struct View {
    /// What `size` and `window` count in, unless that is the whole world.
    pub area: Option<Area>,
    pub size: usize,
    pub window: Option<Rect>,
    pub grid: Grid,
}

/// How many samples a request may ask for, which depends on where they go.
struct Limit {
    samples: u64,
    side: u64,
    holder: &'static str,
    remedy: &'static str,
}

const FILES: Limit = Limit {
    samples: MAX_FILE_SAMPLES,
    side: MAX_SIDE,
    holder: "one build",
    remedy: "or build it in windows",
};
const MEMORY: Limit = Limit {
    samples: MAX_SAMPLES,
    side: MAX_SIDE,
    holder: "a layer",
    remedy: "ask for windows, or write it to files",
};

const NONE: Limit = Limit {
    samples: MAX_SIZE * MAX_SIZE,
    side: MAX_SIZE,
    holder: "a world",
    remedy: "or ask for a window",
};

impl Request {
    pub fn new() -> Self {
        Self::default()
    }

    /// Samples across the world's width, or across the `area` of the recipe's `[build]`.
    #[must_use]
    pub fn size(self, size: usize) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Only these samples of that size. (0, 0) is the north-west corner.
    #[must_use]
    pub fn window(self, x: i64, y: i64, width: usize, height: usize) -> Self {
        Self { window: Some(Rect { x, y, width, height }), ..self }
    }

    /// In place of a size: the one whose cells are nearest to this width.
    #[must_use]
    pub fn cell(self, width_m: f64) -> Self {
        Self { cell_m: Some(width_m), ..self }
    }

    /// In place of a window: the samples that cover this ground, in metres from the world's south-west corner.
    #[must_use]
    pub fn area(self, west_m: f64, south_m: f64, width_m: f64, height_m: f64) -> Self {
        Self { area_m: Some([west_m, south_m, width_m, height_m]), ..self }
    }

    /// Counts the size and the window in the whole world, even if the recipe's `[build]` has an `area`.
    #[must_use]
    pub fn across_world(self) -> Self {
        Self { is_across_world: true, ..self }
    }

    /// Only these outputs, and only the nodes that they need.
    #[must_use]
    pub fn only(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { only: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Also writes a folder for a target, such as `unity`. Call it once for each.
    #[must_use]
    pub fn export(mut self, target: impl Into<String>) -> Self {
        self.exports.get_or_insert_default().push(target.into());
        self
    }

    /// Whether a build also replaces files that no build wrote, or that have changed since.
    /// It never replaces one of its inputs.
    #[must_use]
    pub fn force(self, is_forced: bool) -> Self {
        Self { is_forced, ..self }
    }

    /// Also writes [`World::timings`](crate::World::timings) to this file, as JSON.
    #[must_use]
    pub fn timings(self, file: impl Into<PathBuf>) -> Self {
        Self { timings: Some(file.into()), ..self }
    }

    /// Each target once, in the order given.
    pub(crate) fn targets(&self, graph: &Graph) -> Result<Vec<Target>> {
        let own = self.exports.clone().map(|names| (names, Location::named("--export")));
        let mut targets = Vec::new();
        if let Some((names, at)) = &own.or(graph.build.exports.clone()) {
            for name in names {
                let target = Target::named(name).map_err(|error| error.at(at.clone()))?;
                targets.extend((!targets.contains(&target)).then_some(target));
            }
        }
        Ok(targets)
    }

    /// The samples to write to files.
    pub(crate) fn view(&self, graph: &Graph, frame: &Frame) -> Result<View> {
        self.view_within(&FILES, graph, frame)
    }

    /// The samples to hold in memory.
    pub(crate) fn layer_view(&self, graph: &Graph, frame: &Frame) -> Result<View> {
        self.view_within(&MEMORY, graph, frame)
    }

    /// The samples to build in parts.
    pub(crate) fn any_view(&self, graph: &Graph, frame: &Frame) -> Result<View> {
        self.view_within(&NONE, graph, frame)
    }

    fn view_within(&self, limit: &Limit, graph: &Graph, frame: &Frame) -> Result<View> {
        let own_size = self.own_size(graph, frame)?;
        let usual =
            graph.build.size.clone().unwrap_or((frame.size, Location::named("the default size")));
        let (size, size_at) = own_size.unwrap_or_else(|| {
            (self.battle_size(usual.0, graph, frame).unwrap_or(usual.0), usual.1)
        });
        check_size(size as i128).map_err(|error| error.at(size_at.clone()))?;
        let area = area::of_recipe(graph, frame, size).filter(|_| !self.is_across_world);
        let whole = area.map_or_else(|| frame.grid(size), |area| area::grid(frame, area, size));
        let all = Rect::sized(whole.rect.width, whole.rect.height);
        if let Some((area, at)) = graph.build.area.as_ref().filter(|_| area.is_some()) {
            area::check(frame, *area).map_err(|error| error.at(at.clone()))?;
        }
        // The recipe's window is in samples of the recipe's size, and means nothing at another.
        let is_own_size = graph.build.size.as_ref().map_or(frame.size, |(size, _)| *size) == size;
        let window = self.own_window(&whole, frame.is_endless)?;
        let window =
            window.or(graph.build.window.clone().filter(|_| is_own_size && !self.is_across_world));
        let (rect, at) = window.clone().unwrap_or((all, size_at));
        check_samples(rect, limit)
            .and_then(|()| check_position(rect, all, area.is_some(), frame.is_endless))
            .map_err(|error| error.at(at))?;
        let grid =
            whole.with_rect(Rect { x: whole.rect.x + rect.x, y: whole.rect.y + rect.y, ..rect });
        Ok(View { area, size, window: window.map(|(rect, _)| rect), grid })
    }

    /// A battle map's area would grow to whole cells of the usual size, so it gets fine ones.
    fn battle_size(&self, usual: usize, graph: &Graph, frame: &Frame) -> Option<usize> {
        const CELL_M: f64 = 0.3;
        let has_level = graph.outputs.iter().chain(&graph.exported).any(|output| {
            output.kind == <landwright_values::Levels as landwright_values::Kind>::TYPE
        });
        self.area_m.filter(|_| {
            !has_level && self.targets(graph).is_ok_and(|targets| targets.contains(&Target::Uvtt))
        })?;
        let width_m = graph
            .build
            .area
            .as_ref()
            .map_or(frame.extent_m[0], |([low, high], _)| high[0] - low[0]);
        let sizes = std::iter::successors(Some(usual), |&size| {
            (width_m / size as f64 > CELL_M).then_some(2 * size)
        });
        sizes.take_while(|&size| size as u64 <= landwright_core::limits::MAX_SIZE).last()
    }

    fn own_size(&self, graph: &Graph, frame: &Frame) -> Result<Option<(usize, Location)>> {
        let (Some(cell_m), at) = (self.cell_m, Location::named("--cell")) else {
            return Ok(self.size.map(|size| (size, Location::named("--size"))));
        };
        if self.size.is_some() {
            return Err(Error::input("both a size and a cell are given", "give one of them").at(at));
        }
        let own = graph.build.area.as_ref().filter(|_| !self.is_across_world);
        let width_m = own.map_or(frame.extent_m[0], |([low, high], _)| high[0] - low[0]);
        let size = area::size_of_cell(width_m, cell_m).map_err(|error| error.at(at.clone()))?;
        Ok(Some((size, at)))
    }

    fn own_window(&self, whole: &Grid, is_endless: bool) -> Result<Option<(Rect, Location)>> {
        let (Some(area_m), at) = (self.area_m, Location::named("--area")) else {
            return Ok(self.window.map(|window| (window, Location::named("--window"))));
        };
        if self.window.is_some() {
            return Err(
                Error::input("both a window and an area are given", "give one of them").at(at)
            );
        }
        let window =
            area::window_over(whole, area_m, is_endless).map_err(|error| error.at(at.clone()))?;
        Ok(Some((window, at)))
    }

    /// The chosen outputs, in the recipe's order.
    pub(crate) fn outputs<'a>(&self, graph: &Graph, all: &'a [Listed]) -> Result<Vec<&'a Listed>> {
        let own = self.only.clone().map(|names| (names, Location::named("--only")));
        let Some((names, at)) = own.or(graph.build.outputs.clone()) else {
            return Ok(all.iter().collect());
        };
        for name in &names {
            find_output(all, name).map_err(|error| error.at(at.clone()))?;
        }
        Ok(all.iter().filter(|output| names.contains(&output.name)).collect())
    }
}

pub(crate) fn find_output<'a>(all: &'a [Listed], name: &str) -> Result<&'a Listed> {
    all.iter().find(|output| output.name == name).ok_or_else(|| {
        let help = suggest(name, all.iter().map(|output| output.name.as_str()));
        Error::input(format!("the recipe has no output `{name}`"), help)
    })
}

fn check_samples(window: Rect, &Limit { samples, side, holder, remedy }: &Limit) -> Result<()> {
    let (width, height) = (window.width as u64, window.height as u64);
    if width == 0 || height == 0 {
        let help = "give it a width and a height of 1 or more";
        return Err(Error::input("the window is empty", help));
    }
    if width.max(height) > side || width * height > samples {
        let help = format!(
            "{holder} holds up to {samples} samples ({}²), and {side} a side; lower the size, {remedy}",
            samples.isqrt()
        );
        return Err(Error::input(format!("{width} by {height} samples are past the limit"), help));
    }
    Ok(())
}

fn check_position(window: Rect, whole: Rect, is_area: bool, is_endless: bool) -> Result<()> {
    if window.x.unsigned_abs().max(window.y.unsigned_abs()) > MAX_OFFSET as u64 {
        let help = format!("keep X and Y within {MAX_OFFSET} samples of 0");
        return Err(Error::input("the window is too far away", help));
    }
    if !is_endless && !whole.contains(&window) {
        let message = format!(
            "the window reaches outside {}, which is {} by {} samples at this size",
            if is_area { "the area that is built" } else { "the world" },
            whole.width,
            whole.height
        );
        return Err(Error::input(
            message,
            "write X,Y,W,H with X and Y from 0, and X+W and Y+H within that; or raise the size",
        ));
    }
    Ok(())
}
