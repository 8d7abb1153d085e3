//! Adds up what a build will need, and refuses one that cannot fit before any of it runs.
//!
//! The figures of each op come from outside, as a [`Need`]. Nothing here changes a value.

mod outline;
mod room;

pub use outline::{Ask, Lever, Need, Outline, Workload};
pub use room::check_room;

use crate::graph::Link;
use crate::{Evaluator, Output, Reach};
use landwright_core::limits::SAMPLES_AT_ONCE;
use landwright_core::{Error, Grid, Location, Result};
use room::{Shortage, shortage};

/// The stages of a request hold no more than this for each sample, since each is freed once it is read.
const MOST_SAMPLE_BYTES: f64 = 160.0;

/// A window beyond the default view of an endless world may always span this many regions of a node.
const FEW_REGIONS: f64 = 16.0;

/// Past those, each region must give this many samples. Simulating one takes seconds, however few it gives.
const SAMPLES_PER_REGION: f64 = 1024.0;

/// The most memory that is held at once, and the largest part of that.
#[derive(Clone, Copy, Default)]
struct Peak {
    bytes: f64,
    largest_bytes: f64,
    /// The node of that part and what sizes it, or `None` for the samples of the request.
    blame: Option<(usize, Lever)>,
}

impl Peak {
    /// With one more part, which adds `share` of its bytes.
    fn with(self, bytes: f64, share: f64, blame: Option<(usize, Lever)>) -> Self {
        let sum = Self { bytes: self.bytes + share * bytes, ..self };
        if bytes > self.largest_bytes { Self { largest_bytes: bytes, blame, ..sum } } else { sum }
    }

    fn or_higher(self, other: Self) -> Self {
        if other.bytes > self.bytes { other } else { self }
    }
}

impl Evaluator {
    /// Refuses to build these outputs, and to answer `ask` with them, if that cannot fit in memory.
    pub fn check_cost(&self, outputs: &[&Output], ask: Option<&Ask>) -> Result<()> {
        let needs = self.needs(outputs, ask)?;
        if let Some(ask) = ask {
            needs.iter().try_for_each(|(node, need)| self.check_regions(*node, need, ask))?;
        }
        let peak = self.peak(&needs, ask);
        shortage(peak.bytes).map_or(Ok(()), |shortage| Err(self.refusal(peak, &shortage)))
    }

    /// Those of each node that the outputs depend on, in the order of building.
    fn needs(&self, outputs: &[&Output], ask: Option<&Ask>) -> Result<Vec<(usize, Need)>> {
        let mut cells = vec![None; self.graph().nodes.len()];
        let mut regional_m = vec![f64::INFINITY; cells.len()];
        let order = self.graph().order(outputs.iter().map(|output| output.link.node))?;
        let weigh = |index: usize| {
            let node =
                Outline { evaluator: self, index, cells: &cells, regional_m: &regional_m, ask };
            let need = (self.graph().nodes[index].spec.memory)(&node);
            let own_m = self.region_cell_m(index, &need).unwrap_or(f64::INFINITY);
            regional_m[index] = own_m.min(node.finest_regional_m());
            cells[index] = need.cells.filter(|_| need.hands_on_cells);
            (index, need)
        };
        Ok(order.into_iter().map(weigh).collect())
    }

    /// The lattice that an output holds its samples on, if it is a field that is already built.
    fn known_home(&self, link: Link) -> Option<Option<Grid>> {
        let is_field = self.graph().nodes[link.node].spec.outputs[link.port].kind.is_field();
        Some(self.values_of(link.node)?[link.port].fields.first().filter(|_| is_field)?.home())
    }

    fn peak(&self, needs: &[(usize, Need)], ask: Option<&Ask>) -> Peak {
        let (mut kept, mut peak) = (Peak::default(), Peak::default());
        for &(node, need) in needs.iter().filter(|(node, _)| self.values_of(*node).is_none()) {
            let blame = need.cells.map(|cells| (node, cells.lever));
            peak = peak.or_higher(kept.with(need.building_bytes, 1.0, blame));
            kept = kept.with(need.kept_bytes, 1.0, blame);
        }
        let Some(ask) = ask else { return peak };

        let staged = needs.iter().map(|(_, need)| need.sample_bytes).sum::<f64>();
        let samples = ask.block_samples as f64;
        let sampling = samples * ask.sample_bytes as f64
            + samples.min(SAMPLES_AT_ONCE as f64) * staged.min(MOST_SAMPLE_BYTES);
        let mut parts = Vec::from_iter(needs.iter().map(|&(node, need)| {
            (need.answering_bytes, need.cells.map(|cells| (node, cells.lever)))
        }));
        parts.push((sampling, None));
        parts.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Some of them run side by side, and others one after another.
        let shares =
            std::iter::once(1.0).chain(std::iter::successors(Some(0.5), |s| Some(s * 0.5)));
        let answering = parts
            .into_iter()
            .zip(shares)
            .fold(kept, |sum, (part, share)| sum.with(part.0, share, part.1));
        peak.or_higher(answering)
    }

    /// The width of a node's cells, if it simulates region by region.
    fn region_cell_m(&self, node: usize, need: &Need) -> Option<f64> {
        let is_regional =
            matches!(self.graph().nodes[node].spec.reach, Reach::Regional | Reach::Flat);
        need.cells.filter(|_| is_regional && self.frame().is_endless)?.spacing_m
    }

    /// Refuses a few samples that are spread over a vast part of an endless world.
    fn check_regions(&self, node: usize, need: &Need, ask: &Ask) -> Result<()> {
        let Some(spacing_m) = self.region_cell_m(node, need) else { return Ok(()) };
        let (frame, node) = (self.frame(), &self.graph().nodes[node]);
        let regions = crate::regions::spanned(&ask.window, spacing_m);
        let samples = ask.window.rect.width as f64 * ask.window.rect.height as f64;
        let in_view = crate::regions::spanned(&frame.grid(frame.size), spacing_m);
        if regions <= FEW_REGIONS.max(in_view).max(samples / SAMPLES_PER_REGION) {
            return Ok(());
        }
        let message = format!(
            "this window would simulate {regions:.0} regions of `{}` for only {samples} samples",
            node.name
        );
        let help = "ask for a smaller window, or for the same land at a larger size";
        Err(Error::input(message, help).at(Location::named("--window")))
    }

    fn refusal(&self, peak: Peak, shortage: &Shortage) -> Error {
        let nodes = &self.graph().nodes;
        let Some((node, lever)) = peak.blame else {
            let help = "lower the size, or ask for a smaller window or fewer outputs";
            return Error::input(format!("the samples of this request need {shortage}"), help);
        };
        let (owner, Lever { param, value, power, margin_share, .. }) = (&nodes[lever.node], lever);
        let name = if param == "tiles" { "world" } else { &owner.name };
        let verb = if power < 0.0 { "raise" } else { "lower" };
        let mut help = match param {
            "path" => format!(
                "import a smaller file in `{name}`, or give `{}` a `resolution`",
                nodes[node].name
            ),
            _ => {
                let fitting = value * shortage.factor_for(power);
                let decimals = if power < 0.0 && fitting < 100.0 { 2 } else { 0 };
                format!(
                    "{verb} `{name}.{param}`, to about {:.decimals$}",
                    fitting.max(if decimals == 0 { 1.0 } else { 0.01 })
                )
            }
        };
        if margin_share > 0.5 {
            help += &format!(
                ", or lower `world.margin`, which holds {:.0}% of the cells",
                (100.0 * margin_share).floor()
            );
        }
        let setting = owner.settings.iter().find(|setting| setting.param.name == param);
        let message = format!("`{}` needs {shortage}", nodes[node].name);
        setting.map_or(&owner.at, |setting| &setting.at).error(message, help)
    }
}
