//! What is known of a node before anything runs, and what it will need.

use crate::graph::{Input, Link, Node, Setting};
use crate::{Arg, Evaluator, Frame, Reach, regions};
use landwright_core::Grid;

/// What a request will take from the outputs.
#[derive(Clone, Copy, Debug)]
pub struct Ask {
    pub window: Grid,
    /// The samples of it that are held at once, and the bytes that the caller holds for each.
    pub block_samples: usize,
    pub sample_bytes: usize,
}

/// The parameter that sets a number of cells, which grows with this power of its value.
#[derive(Clone, Copy, Debug)]
pub struct Lever {
    pub(super) node: usize,
    pub(super) param: &'static str,
    pub(super) value: f64,
    pub(super) power: f64,
    /// The share of the cells that lie in the world's margin.
    pub(super) margin_share: f64,
}

/// The cells, tiles or pixels that a node works on at once.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    pub count: f64,
    /// Their width, if they are a lattice that a later simulation would take over.
    pub spacing_m: Option<f64>,
    pub lever: Lever,
}

/// The memory that a node takes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Need {
    pub cells: Option<Workload>,
    /// Whether its outputs lie on those cells.
    pub hands_on_cells: bool,
    /// The most while it is built, and what its outputs hold from then on.
    pub building_bytes: f64,
    pub kept_bytes: f64,
    /// What it takes to answer a request: in all, and for each sample.
    pub answering_bytes: f64,
    pub sample_bytes: f64,
}

impl Need {
    /// That of a node that holds no lattice of its own, and takes so much for each sample of a request.
    pub fn passing(node: &Outline, sample_bytes: f64) -> Self {
        Self { cells: node.finest_home(), hands_on_cells: true, sample_bytes, ..Self::default() }
    }

    /// That of a node that declares none. A local one holds an input and an output.
    pub fn usual(node: &Outline) -> Self {
        Self::passing(node, if node.reach() == Reach::Local { 8.0 } else { 0.0 })
    }
}

/// A node that may not be built yet.
#[derive(Clone, Copy)]
pub struct Outline<'a> {
    pub(super) evaluator: &'a Evaluator,
    pub(super) index: usize,
    /// Those that the outputs of each earlier node lie on.
    pub(super) cells: &'a [Option<Workload>],
    /// For each earlier node, [`Self::finest_regional_m`] with its own cells.
    pub(super) regional_m: &'a [f64],
    pub ask: Option<&'a Ask>,
}

impl Outline<'_> {
    fn node(&self) -> &Node {
        &self.evaluator.graph().nodes[self.index]
    }

    fn setting(&self, param: &str) -> Option<&Setting> {
        self.node().settings.iter().find(|setting| setting.param.name == param)
    }

    fn links(&self, param: &str) -> Vec<Link> {
        self.setting(param).map(Setting::links).unwrap_or_default()
    }

    pub fn reach(&self) -> Reach {
        self.node().spec.reach
    }

    pub fn frame(&self) -> &Frame {
        self.evaluator.frame_of(self.index)
    }

    /// A flag counts as 0 or 1.
    pub fn number(&self, param: &str) -> Option<f64> {
        match self.setting(param)?.input {
            Input::Plain(Arg::Number(number)) => Some(number),
            Input::Plain(Arg::Flag(flag)) => Some(u8::from(flag).into()),
            _ => None,
        }
    }

    pub fn pair(&self, param: &str) -> Option<[f64; 2]> {
        match &self.setting(param)?.input {
            Input::Plain(Arg::Points(points)) => points.first().copied(),
            _ => None,
        }
    }

    /// The first node that a parameter names.
    pub fn source(&self, param: &str) -> Option<Self> {
        self.links(param).first().map(|link| Self { index: link.node, ..*self })
    }

    /// The cells that such a node hands on.
    pub fn cells_of(&self, param: &str) -> Option<Workload> {
        self.cells[self.source(param)?.index]
    }

    /// The finest lattice that a field holds samples on.
    pub fn home_of(&self, param: &str) -> Option<Workload> {
        self.finest(self.links(param))
    }

    /// The same of all its inputs.
    pub fn finest_home(&self) -> Option<Workload> {
        self.finest(self.node().settings.iter().flat_map(Setting::links).collect())
    }

    fn finest(&self, links: Vec<Link>) -> Option<Workload> {
        let home = |link: Link| {
            let expected = self.cells[link.node];
            let Some(known) = self.evaluator.known_home(link) else { return expected };
            let file = || Self { index: link.node, ..*self }.counted(0.0, ("path", 0.0, 2.0));
            Some(Workload { spacing_m: Some(known?.spacing_m()), ..expected.unwrap_or_else(file) })
        };
        let lattices = links.into_iter().filter_map(home);
        let spaced = lattices.filter_map(|cells| Some((cells.spacing_m?, cells)));
        spaced.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, cells)| cells)
    }

    /// So many cells, which grow with a power of a parameter's value.
    pub fn counted(&self, count: f64, (param, value, power): (&'static str, f64, f64)) -> Workload {
        let lever = Lever { node: self.index, param, value, power, margin_share: 0.0 };
        Workload { count, spacing_m: None, lever }
    }

    /// The narrowest cells of any simulation in regions that its inputs depend on. Without one they are infinite.
    pub(super) fn finest_regional_m(&self) -> f64 {
        let links = self.node().settings.iter().flat_map(Setting::links);
        links.map(|link| self.regional_m[link.node]).fold(f64::INFINITY, f64::min)
    }

    /// About how many regions its inputs need for a square of this width, with those that blend into them.
    pub fn regions_under(&self, side_m: f64) -> f64 {
        let across = side_m / (regions::SIDE as f64 * self.finest_regional_m()) + 2.0;
        across * across
    }

    /// A simulation's lattice of cells this wide, with the world's margin. In an endless world it
    /// counts the regions that are simulated side by side.
    pub fn lattice(&self, spacing_m: f64, lever: Lever) -> Workload {
        let frame = self.frame();
        let [columns, rows] = frame.extent_m.map(|side| (side / spacing_m).round().max(1.0));
        let margins = 2.0 * (frame.margin_m / spacing_m).ceil();
        let (count, within) = if frame.sphere().is_some() {
            // A cube's six faces, each a quarter of the way around.
            let count = 6.0 * (columns / 4.0) * (columns / 4.0);
            (count, count)
        } else if frame.is_endless {
            let spanned = self.ask.map_or(1.0, |ask| regions::spanned(&ask.window, spacing_m));
            let count = regions::cells_at_once(spanned);
            (count, count)
        } else {
            ((columns + margins) * (rows + margins), columns * rows)
        };
        let lever = Lever { margin_share: 1.0 - within / count, ..lever };
        Workload { count, spacing_m: Some(spacing_m), lever }
    }
}
