//! The steady flow of water over a drainage, with lakes in its closed hollows.
//!
//! A lake rises until it spills by its lowest pass, or until it evaporates all that reaches it.
//! Flows are whole numbers, so that they add up alike in any order, and so in any region.

mod hollows;
mod shores;

pub use shores::{Flooded, Shores, Zones};

use crate::Topology;
use crate::flow::{Drainage, Horizon, Links, Network};
use crate::rivers::width_m;
use hollows::{Hollow, Hollows, OUTSIDE, Spill};
use landwright_core::maths::{lerp, max};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

pub const SECONDS_IN_A_YEAR: f64 = 365.25 * 86_400.0;

/// A flow of 1 is this depth a year over a weight of 1.
const UNIT_M: f64 = 1e-3 / 64.0;

/// In place of a lake's number.
const NONE: u32 = u32::MAX;

/// What each cell gains and loses, in millimetres a year.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    /// What dry land gives to rivers.
    pub runoff_mm: &'a [f32],
    pub rain_mm: &'a [f32],
    /// From open water.
    pub evaporation_mm: &'a [f32],
    /// The depth that sinks through a river's bed in a year, where no rain falls.
    pub seepage_m: f32,
    /// Whether closed hollows hold water. If not, rivers end on their floors.
    pub has_lakes: bool,
}

/// Standing water. One that has no area is a dry sink.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lake {
    /// That of its deepest cell.
    pub id: u64,
    pub level_m: f32,
    pub area_m2: f64,
    /// What it gains from the land, and from the sky.
    pub inflow_m3s: f64,
    pub rain_m3s: f64,
    /// With what seeps through its bed.
    pub evaporation_m3s: f64,
    pub outflow_m3s: f64,
    /// The cell on the sill that it spills over, after one beside that in the lake.
    pub outlet: Option<[usize; 2]>,
}

/// The water on a lattice.
#[derive(Clone, Serialize, Deserialize)]
pub struct Balance {
    /// It leads through each lake, to its outlet or its deepest cell.
    pub drainage: Drainage<Links>,
    /// What leaves each cell, unless that lies within a lake.
    flows: Vec<i64>,
    unit_m3s: f64,
    horizon: Option<Horizon>,
    pub lakes: Vec<Lake>,
    /// For each cell: the lake that it drains to first, and its height with every small hollow filled.
    /// Both are empty if there is no lake.
    catchments: Vec<u32>,
    filled_m: Vec<f32>,
    /// The cells of level floors that a closed lake covers only in part, with whether each is wet.
    shoals: Vec<(usize, bool)>,
}

/// A budget in whole numbers.
struct Accounts<'a> {
    budget: Budget<'a>,
    weights: Vec<u32>,
    unit_m3s: f64,
    spacing_m: f32,
}

impl Accounts<'_> {
    fn flow(&self, millimetres: &[f32], cell: usize) -> i64 {
        (f64::from(max(0.0, millimetres[cell])) * (1e-3 / UNIT_M)) as i64
            * i64::from(self.weights[cell])
    }

    /// How much less a cell gives once a lake covers it.
    fn cost(&self, cell: usize) -> i64 {
        let Budget { runoff_mm, rain_mm, evaporation_mm, .. } = self.budget;
        (self.flow(runoff_mm, cell) + self.flow(evaporation_mm, cell) - self.flow(rain_mm, cell))
            .max(0)
    }

    /// The part of a flow that is lost on its way through a cell.
    fn seepage(&self, flow: i64, cell: usize, run: f32) -> i64 {
        let Budget { rain_mm, evaporation_mm, seepage_m, .. } = self.budget;
        if seepage_m == 0.0 {
            return 0;
        }
        let dryness = max(0.0, 1.0 - rain_mm[cell] / (evaporation_mm[cell] + 1e-3));
        let bed_m2 = width_m(flow.max(0) as f64 * self.unit_m3s) * run * self.spacing_m;
        flow.min(
            (f64::from(bed_m2 * seepage_m * dryness) / SECONDS_IN_A_YEAR / self.unit_m3s) as i64,
        )
    }

    /// Carries `flows` downstream, less seepage in the cells that `seep`. Returns what each lost.
    fn carry(
        &self,
        drainage: &Drainage<Links>,
        flows: &mut [i64],
        seeps: impl Fn(usize) -> bool,
    ) -> Vec<i64> {
        let mut losses = vec![0; flows.len()];
        for (cell, receiver) in drainage.links() {
            if self.budget.seepage_m > 0.0 && seeps(cell) {
                losses[cell] = self.seepage(flows[cell], cell, drainage.network.run(cell));
                flows[cell] -= losses[cell];
            }
            flows[receiver] += flows[cell];
        }
        losses
    }

    /// Carries one more flow from `cell` to the end of its way, adds to the `losses` there, and
    /// returns what is left of it.
    fn carry_on(
        &self,
        network: &Links,
        (mut cell, mut more): (usize, i64),
        [flows, losses]: [&mut [i64]; 2],
    ) -> i64 {
        while more > 0 && network.receiver(cell) != cell {
            let seepage = |flow: i64| self.seepage(flow, cell, network.run(cell));
            let entering = flows[cell] + losses[cell];
            let lost = (seepage(entering + more) - seepage(entering)).clamp(0, more);
            more -= lost;
            (flows[cell], losses[cell]) = (flows[cell] + more, losses[cell] + lost);
            cell = network.receiver(cell);
        }
        more
    }
}

impl Balance {
    /// Hollows are closed where `network` ends on dry land. It crosses all others.
    pub fn new(
        lattice: &impl Topology,
        z: &[f32],
        network: &impl Network,
        is_sea: &[bool],
        budget: Budget,
    ) -> Self {
        Self::within(lattice, z, network, is_sea, (budget, None))
    }

    /// The same, perhaps in a region of an endless world.
    pub fn within(
        lattice: &impl Topology,
        z: &[f32],
        network: &impl Network,
        is_sea: &[bool],
        (budget, horizon): (Budget, Option<Horizon>),
    ) -> Self {
        let unit_m3s = lattice.unit_m2() * UNIT_M / SECONDS_IN_A_YEAR;
        let accounts = Accounts {
            budget,
            weights: lattice.weights(),
            unit_m3s,
            spacing_m: lattice.spacing_m() as f32,
        };
        let network = Links::copy_of(network);
        let drainage = Drainage { order: network.order(), network };
        let mut flows: Vec<i64> =
            (0..z.len()).map(|cell| accounts.flow(budget.runoff_mm, cell)).collect();
        let losses = accounts.carry(&drainage, &mut flows, |_| true);
        let is_floor = |&cell: &usize| {
            budget.has_lakes
                && drainage.network.receiver(cell) == cell
                && !is_sea[cell]
                && !lattice.is_outlet(z, cell)
        };
        let floors: Vec<usize> = (0..z.len()).filter(is_floor).collect();
        let (lakes, catchments, filled_m, shoals) = Default::default();
        let mut water =
            Self { drainage, flows, unit_m3s, horizon, lakes, catchments, filled_m, shoals };
        water.soak_away(&accounts);
        if !floors.is_empty() {
            water.fill(lattice, z, &floors, &accounts, losses);
        }
        water
    }

    /// Lessens each flow by the share of its catchment's runoff that lies beyond the horizon.
    fn soak_away(&mut self, accounts: &Accounts) {
        let ends = self.horizon.map(|horizon| horizon.ends(&self.drainage)).unwrap_or_default();
        if ends.is_empty() {
            return;
        }
        let runoff = |cell: usize| accounts.flow(accounts.budget.runoff_mm, cell);
        let mut far = vec![0; self.flows.len()];
        ends.iter().for_each(|&[source, end]| far[end as usize] += runoff(source as usize));
        let all = self.drainage.accumulate((0..far.len()).map(runoff).collect());
        for ((flow, far), all) in self.flows.iter_mut().zip(self.drainage.accumulate(far)).zip(all)
        {
            if far > 0 {
                *flow = (i128::from(*flow) * i128::from(all - far) / i128::from(all)) as i64;
            }
        }
    }

    /// The weights of the cells whose water reaches each.
    pub fn drained(&self, lattice: &impl Topology) -> Vec<i64> {
        let weights = lattice.weights().into_iter().map(i64::from).collect();
        Horizon::accumulate(self.horizon, &self.drainage, weights)
    }

    pub fn discharge_m3s(&self, cell: usize) -> f64 {
        self.flows[cell].max(0) as f64 * self.unit_m3s
    }

    /// Adds a spring, whose water is not lost on its way.
    pub fn add_spring(&mut self, cell: usize, discharge_m3s: f64) {
        let flow = (discharge_m3s / self.unit_m3s).clamp(1.0, 1e14) as i64;
        self.drainage.way(cell).for_each(|cell| self.flows[cell] += flow);
    }

    /// Sends the water of `cell` to `receiver`, unless that drains through it.
    pub(crate) fn divert(&mut self, lattice: &impl Topology, cell: usize, receiver: usize) {
        if self.drainage.way(receiver).all(|below| below != cell) {
            let flow = self.flows[cell];
            self.drainage.way(cell).skip(1).for_each(|below| self.flows[below] -= flow);
            self.drainage.network.join(lattice, cell, receiver);
            self.drainage.way(receiver).for_each(|below| self.flows[below] += flow);
            self.drainage.order = self.drainage.network.order();
        }
    }

    /// The number of the lake that a cell lies in, or on the very edge of.
    fn number_at(&self, cell: usize) -> Option<u32> {
        let lake = self.catchments.get(cell).copied().filter(|&lake| lake != NONE)?;
        (self.filled_m[cell] <= self.lakes[lake as usize].level_m).then_some(lake)
    }

    pub fn lake_at(&self, cell: usize) -> Option<&Lake> {
        self.number_at(cell).map(|lake| &self.lakes[lake as usize])
    }

    pub fn bytes(&self) -> usize {
        self.drainage.bytes() + 8 * (self.flows.len() + self.catchments.len())
    }

    /// `losses` are those by seepage without any lake. Above a lake they grow only by what others spill,
    /// which keeps its balance.
    fn fill(
        &mut self,
        lattice: &impl Topology,
        z: &[f32],
        floors: &[usize],
        accounts: &Accounts,
        mut losses: Vec<i64>,
    ) {
        let mut basins = vec![OUTSIDE as u32; z.len()];
        (1..).zip(floors).for_each(|(basin, &cell)| basins[cell] = basin);
        self.filled_m = z.to_vec();
        let mut steps = vec![0; z.len()];
        for (cell, receiver) in self.drainage.links().rev() {
            (basins[cell], steps[cell]) = (basins[receiver], steps[receiver] + 1);
            self.filled_m[cell] = max(z[cell], self.filled_m[receiver]);
        }
        let costs: Vec<i64> = (0..z.len()).map(|cell| accounts.cost(cell)).collect();
        let mut hollows = Hollows::new(
            lattice,
            (&self.filled_m, &steps),
            (&basins, floors.len() + 1),
            &costs,
            self.horizon,
        );
        for (basin, &cell) in (1..).zip(floors) {
            let (inflow, network) = (self.flows[cell], &self.drainage.network);
            let seep = |cell, flow| {
                accounts.carry_on(network, (cell, flow), [&mut self.flows, &mut losses])
            };
            hollows.pour(
                (basin, inflow),
                &basins,
                (accounts.budget.seepage_m > 0.0).then_some(seep),
            );
        }

        // The share of each cell that a lake covers.
        let (surfaces, mut covers) = (hollows.surfaces(), vec![0.0; z.len()]);
        let (mut numbers, mut ends) = (vec![NONE; surfaces.len()], Vec::new());
        for (index, hollow) in hollows.0.iter().enumerate().rev() {
            match surfaces[index] {
                Some(surface) if surface == index => {
                    numbers[index] = self.lakes.len() as u32;
                    let level_m = flood(hollow, &self.filled_m, &costs, &mut covers);
                    self.shoal(hollow, level_m, &covers);
                    self.lakes.push(Lake { level_m, ..Lake::default() });
                    ends.push((usize::MAX, hollow.overflow()));
                }
                Some(surface) => {
                    numbers[index] = numbers[surface];
                    hollow.cells.iter().for_each(|&cell| covers[cell] = 1.0);
                }
                None => {}
            }
        }
        self.catchments = basins.iter().map(|&basin| numbers[basin as usize]).collect();
        for &cell in floors {
            let deepest = &mut ends[self.catchments[cell] as usize].0;
            *deepest =
                if z.get(*deepest).is_some_and(|&low| low <= z[cell]) { *deepest } else { cell };
        }
        let mut is_led = vec![false; z.len()];
        for (lake, &(deepest, spill)) in ends.iter().enumerate() {
            self.lakes[lake].id = lattice.id(deepest);
            self.lead_through(lattice, deepest, spill, &mut is_led);
        }
        self.drainage.order = self.drainage.network.order();
        for cell in 0..z.len() {
            let covered = if covers[cell] < 1.0 { 0 } else { costs[cell] };
            self.flows[cell] = accounts.flow(accounts.budget.runoff_mm, cell)
                - losses[cell] * i64::from(basins[cell] > 0)
                - covered;
        }
        accounts.carry(&self.drainage, &mut self.flows, |cell| basins[cell] == 0);
        self.soak_away(accounts);
        self.add_up(accounts, lattice.unit_m2(), &covers, &losses);
    }

    /// Where a lake's level is that of a flat, leaves out of the lake what it cannot cover of that.
    fn shoal(&mut self, hollow: &Hollow, level_m: f32, covers: &[f64]) {
        let z = &mut self.filled_m;
        let flat = Vec::from_iter(hollow.cells.iter().copied().filter(|&cell| z[cell] == level_m));
        let wet = flat.iter().take_while(|&&cell| covers[cell] == 1.0).count() + 1;
        if wet < flat.len() {
            flat[wet..].iter().for_each(|&cell| z[cell] = level_m.next_up());
            self.shoals.extend(flat.iter().enumerate().map(|(index, &cell)| (cell, index < wet)));
        }
    }

    /// Leads all the cells of a lake to its sill and over that, or else to its deepest.
    fn lead_through(
        &mut self,
        lattice: &impl Topology,
        deepest: usize,
        spill: Option<Spill>,
        is_led: &mut [bool],
    ) {
        let (lake, end) = (self.catchments[deepest], spill.map_or(deepest, |spill| spill.inside));
        let mut queue = VecDeque::from([end]);
        is_led[end] = true;
        self.drainage.network.join(lattice, end, spill.map_or(end, |spill| spill.outside));
        while let Some(cell) = queue.pop_front() {
            for (other, _) in lattice.neighbours(cell) {
                if self.number_at(other) == Some(lake)
                    && !std::mem::replace(&mut is_led[other], true)
                {
                    self.drainage.network.join(lattice, other, cell);
                    queue.push_back(other);
                }
            }
        }
        let within = lattice
            .neighbours(end)
            .map(|(other, _)| other)
            .filter(|&other| self.number_at(other) == Some(lake));
        let lowest = within.min_by(|&a, &b| self.filled_m[a].total_cmp(&self.filled_m[b]));
        self.lakes[lake as usize].outlet = spill.map(|_| [lowest.unwrap_or(end), end]);
    }

    /// Measures each term of each lake's balance by itself.
    fn add_up(&mut self, accounts: &Accounts, unit_m2: f64, covers: &[f64], losses: &[i64]) {
        let (Budget { runoff_mm, rain_mm, .. }, unit_m3s) = (accounts.budget, self.unit_m3s);
        for cell in 0..covers.len() {
            let (own, flow_m3s) = (self.number_at(cell), self.flows[cell] as f64 * unit_m3s);
            let next = self.number_at(self.drainage.network.receiver(cell));
            if let Some(next) = next.filter(|_| next != own) {
                self.lakes[next as usize].inflow_m3s += flow_m3s;
            }
            let Some(lake) = own.map(|lake| &mut self.lakes[lake as usize]) else { continue };
            let [runoff, rain] =
                [runoff_mm, rain_mm].map(|depths| accounts.flow(depths, cell) as f64 * unit_m3s);
            let evaporation = accounts.cost(cell) as f64 * unit_m3s + rain - runoff;
            lake.area_m2 += covers[cell] * f64::from(accounts.weights[cell]) * unit_m2;
            lake.inflow_m3s += (1.0 - covers[cell]) * runoff;
            lake.rain_m3s += covers[cell] * rain;
            lake.evaporation_m3s += covers[cell] * evaporation + losses[cell] as f64 * unit_m3s;
            lake.outflow_m3s += if next == own { 0.0 } else { flow_m3s };
        }
        // What soaks away at the horizon, or finds no room in a lake, counts as seepage.
        for lake in self.lakes.iter_mut().filter(|_| self.horizon.is_some()) {
            lake.evaporation_m3s = (lake.inflow_m3s + lake.rain_m3s - lake.outflow_m3s).max(0.0);
        }
    }
}

/// Covers as many of a hollow's cells as its water can keep wet, the last in part. Returns the level.
fn flood(hollow: &Hollow, z: &[f32], costs: &[i64], covers: &mut [f64]) -> f32 {
    let (mut left, top_m) = (hollow.held, hollow.spill.map(|spill| spill.level_m));
    for (index, &cell) in hollow.cells.iter().enumerate() {
        if left < costs[cell] {
            covers[cell] = left as f64 / costs[cell] as f64;
            let next_m = hollow.cells.get(index + 1).map(|&next| z[next]).or(top_m);
            return lerp(z[cell], next_m.unwrap_or(z[cell]), covers[cell] as f32);
        }
        (covers[cell], left) = (1.0, left - costs[cell]);
    }
    // A hollow has no pass if it is a whole planet, or too wide for an endless world.
    top_m.or(hollow.cells.last().map(|&cell| z[cell])).unwrap_or(0.0)
}
