//! What is asked of a world, and its check against that world.

use landwright_core::limits::{self, MAX_OFFSET, MAX_SAMPLES, MAX_SIDE};
use landwright_core::{Error, Grid, Location, Rect, Result, suggest};
use landwright_graph::{Frame, Graph, Output, check_size};

/// A size, a window and a choice of outputs. What it leaves out comes from the recipe's `[build]`,
/// or else is the whole world at its default size.
#[derive(Clone, Debug, Default)]
pub struct Request {
    size: Option<usize>,
    window: Option<Rect>,
    only: Option<Vec<String>>,
}

/// The samples that a request comes to.
pub(crate) struct View {
    pub size: usize,
    pub window: Option<Rect>,
    pub grid: Grid,
}

impl Request {
    pub fn new() -> Self {
        Self::default()
    }

    /// Samples across the world's width.
    #[must_use]
    pub fn size(self, size: usize) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Only these samples of that size. (0, 0) is the north-west corner.
    #[must_use]
    pub fn window(self, x: i64, y: i64, width: usize, height: usize) -> Self {
        Self { window: Some(Rect { x, y, width, height }), ..self }
    }

    /// Only these outputs, and only the nodes that they need.
    #[must_use]
    pub fn only(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { only: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    pub(crate) fn view(&self, graph: &Graph, frame: &Frame) -> Result<View> {
        let own_size = self.size.map(|size| (size, Location::named("--size")));
        let (size, size_at) = own_size
            .or(graph.build.size.clone())
            .unwrap_or((frame.size, Location::named("the default size")));
        let whole =
            frame.grid(check_size(size as i128).map_err(|error| error.at(size_at.clone()))?);
        // The recipe's window is in samples of the recipe's size, and means nothing at another.
        let is_own_size = graph.build.size.as_ref().map_or(frame.size, |(size, _)| *size) == size;
        let window = self.window.map(|window| (window, Location::named("--window")));
        let window = window.or(graph.build.window.clone().filter(|_| is_own_size));
        let (rect, at) = window.clone().unwrap_or((whole.rect, size_at));
        check_window(rect, whole.rect, frame.is_endless).map_err(|error| error.at(at))?;
        Ok(View { size, window: window.map(|(rect, _)| rect), grid: whole.with_rect(rect) })
    }

    /// The chosen outputs, in the recipe's order.
    pub(crate) fn outputs<'a>(&self, graph: &'a Graph) -> Result<Vec<&'a Output>> {
        let own = self.only.clone().map(|names| (names, Location::named("--only")));
        let Some((names, at)) = own.or(graph.build.outputs.clone()) else {
            return Ok(graph.outputs.iter().collect());
        };
        for name in &names {
            find_output(graph, name).map_err(|error| error.at(at.clone()))?;
        }
        Ok(graph.outputs.iter().filter(|output| names.contains(&output.name)).collect())
    }
}

pub(crate) fn find_output<'a>(graph: &'a Graph, name: &str) -> Result<&'a Output> {
    graph.outputs.iter().find(|output| output.name == name).ok_or_else(|| {
        Error::input(
            format!("the recipe has no output `{name}`"),
            suggest(name, graph.outputs.iter().map(|output| output.name.as_str())),
        )
    })
}

fn check_window(window: Rect, whole: Rect, is_endless: bool) -> Result<()> {
    let Rect { x, y, width, height } = window;
    if width == 0 || height == 0 {
        return Err(Error::input(
            "the window is empty",
            "give it a width and a height of 1 or more",
        ));
    }
    if !limits::fits(width as u64, height as u64) {
        let help = format!(
            "one build holds up to {MAX_SAMPLES} samples (16384²), and {MAX_SIDE} a side; lower the size, or build it in windows"
        );
        return Err(Error::input(format!("{width} by {height} samples are past the limit"), help));
    }
    if x.unsigned_abs().max(y.unsigned_abs()) > MAX_OFFSET as u64 {
        return Err(Error::input(
            "the window is too far away",
            format!("keep X and Y within {MAX_OFFSET} samples of 0"),
        ));
    }
    if !is_endless && !whole.contains(&window) {
        let message = format!(
            "the window reaches outside the world, which is {} by {} samples at this size",
            whole.width, whole.height
        );
        return Err(Error::input(
            message,
            "write X,Y,W,H with X and Y from 0, and X+W and Y+H within that; or raise the size",
        ));
    }
    Ok(())
}
