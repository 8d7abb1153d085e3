//! Buildings, by an L-system whose terminals are functions (after Parish and Müller 2001).

mod bridges;
mod mason;
mod outworks;

use crate::convex::{left_of, span, to_piece};
use crate::{Lot, Town, TownLand, Zone};
use glam::DVec2;
use landwright_core::hash::{self, Dice};
use landwright_core::{Error, Result};
use landwright_geometry::line::Pieces;
use landwright_models::Model;
use landwright_models::lsystem::{Grammar, Spelling, Word};
use rayon::prelude::*;

/// Between a footprint and its walls, for eaves and sills.
const EAVES_M: f64 = 0.35;

const NARROWEST_M: f64 = 3.6;

/// Rules that are still at work after so many steps never end.
const MOST_STEPS: usize = 100;

/// In a town of more buildings, they have no beams or frames.
const MOST_ORNATE: usize = 2500;

/// The buildings share so many, but in the largest city each may have that many, which a keep needs.
const MOST_TRIANGLES: usize = 1 << 23;
const TRIANGLES_EACH: usize = 6000;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames, strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Style {
    Timber,
    Southern,
    Brick,
    Adobe,
    Log,
    Eastern,
}

impl Style {
    /// The order of its streets, from 0 for lanes to 1 for a grid, and the metres between them.
    pub(crate) fn layout(self) -> (f64, f64) {
        [(0.0, 60.0), (0.35, 52.0), (0.55, 66.0), (0.0, 43.0), (0.1, 76.0), (1.0, 75.0)]
            [self as usize]
    }

    /// The colour of its walls and towers.
    fn masonry(self) -> u32 {
        [0xa39a88, 0xc4b494, 0x86543f, 0xc9a26e, 0x8a8880, 0x8d8b84][self as usize]
    }

    pub fn rules(self) -> String {
        let own = [
            include_str!("../../styles/timber.txt"),
            include_str!("../../styles/southern.txt"),
            include_str!("../../styles/brick.txt"),
            include_str!("../../styles/adobe.txt"),
            include_str!("../../styles/log.txt"),
            include_str!("../../styles/eastern.txt"),
        ];
        format!("{}\n{}", own[self as usize], include_str!("../../styles/common.txt"))
    }

    /// Each text is given with its name, and its rules replace those for the same modules.
    pub fn grammar<'a>(
        self,
        texts: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Grammar> {
        let mut grammar = Grammar::new(Spelling::Words);
        grammar.read("the style", &self.rules())?;
        texts.into_iter().try_for_each(|(source, text)| grammar.read(source, text))?;
        mason::check(&grammar).map(|()| grammar)
    }
}

#[derive(Clone, Debug)]
pub struct Building {
    /// Among the lots.
    pub lot: usize,
    /// A rectangle that holds all of it. Its first side faces the street.
    pub footprint: [DVec2; 4],
    pub floor_m: f32,
    pub height_m: f32,
}

/// The largest rectangle of a fitting size that stands square to a lot's street.
fn footprint(lot: &Lot, is_village: bool, dice: &mut Dice) -> Option<[DVec2; 4]> {
    let depth_m = lot.ring.iter().map(|&at| left_of(lot.frontage, at)).fold(0.0, f64::max) - 0.1;
    let is_detached = lot.zone == Zone::Home && lot.rank > dice.within(0.55, 0.9);
    let (setback_m, deepest_m, gap_m) = match lot.zone {
        Zone::Hall => (1.0, 26.0, 0.2),
        Zone::Temple => (5.0, depth_m - 6.0, 1.5),
        Zone::Keep => (1.0, depth_m - 1.0, 0.5),
        Zone::Barracks => ((depth_m - 11.0).max(1.0), (depth_m - 1.0).min(11.0), 0.0),
        Zone::Inn | Zone::Warehouse => (0.3, dice.within(14.0, 20.0), 0.3),
        Zone::Mill => (0.8, 12.0, 1.5),
        Zone::Windmill => (3.0, 9.0, 2.0),
        Zone::Farm => (dice.within(2.0, 9.0), dice.within(13.0, 20.0), dice.within(2.0, 3.6)),
        Zone::Home if is_village => {
            (dice.within(1.0, 8.0), dice.within(6.0, 8.5), dice.within(1.5, 3.8))
        }
        Zone::Square => (6.0, 3.8, 0.0),
        Zone::Industry => (0.8, dice.within(9.0, 16.0), 0.8),
        _ if is_detached => (dice.within(0.5, 4.0), dice.within(6.5, 9.0), dice.within(0.5, 2.2)),
        _ => (dice.within(0.1, 0.5), dice.within(9.5, 13.0) + 4.0 * (1.0 - lot.rank), 0.02),
    };
    let fit = |depth_m: f64| {
        let [front, back] =
            [setback_m, setback_m + depth_m].map(|depth_m| span(&lot.ring, lot.frontage, depth_m));
        let [from, to] = [front?[0].max(back?[0]) + gap_m, front?[1].min(back?[1]) - gap_m];
        let to = if lot.zone == Zone::Square { to.min(from + deepest_m) } else { to };
        (to - from >= NARROWEST_M && depth_m >= NARROWEST_M).then_some([from, to, depth_m])
    };
    let worth = |[from, to, depth_m]: &[f64; 3]| (to - from) * depth_m.sqrt();
    let [from, to, depth_m] = (3..=10)
        .filter_map(|tenths| fit(deepest_m * f64::from(tenths) / 10.0))
        .max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
    let along = (lot.frontage[1] - lot.frontage[0]).normalize();
    Some(
        [[from, 0.0], [to, 0.0], [to, depth_m], [from, depth_m]]
            .map(|[x, y]| lot.frontage[0] + along.rotate(DVec2::new(x, setback_m + y))),
    )
}

impl Town {
    /// Its walls, its harbour and its orchards as one model, around the centre at sea level.
    pub fn outworks(&self, land: &TownLand) -> Model {
        outworks::model(self, land)
    }

    /// Adds the buildings. Returns them and the bridges as one model, around the centre at sea level.
    pub fn raise(&mut self, grammar: &Grammar, land: &TownLand, seed: u64) -> Result<Model> {
        let pieces: Vec<_> = self
            .streets
            .iter()
            .flat_map(|street| street.pieces().map(|(piece, _)| piece))
            .collect();
        let streets =
            Pieces::new(pieces.iter().map(|piece| [piece.from.position_m, piece.to.position_m]));
        // A street's round end may reach past its pieces' own corners.
        let is_clear = |footprint: &[DVec2; 4]| {
            let meets = |piece: usize| {
                let ends =
                    [pieces[piece].from, pieces[piece].to].map(|end| DVec2::from(end.position_m));
                let half_m = 0.5 * f64::from(pieces[piece].from.width_m);
                landwright_core::edges(footprint).any(|side| {
                    to_piece(ends, side[0]) < half_m
                        || ends.iter().any(|&end| to_piece(side, end) < half_m)
                })
            };
            streets.distance_to(footprint[0].midpoint(footprint[2]).into(), 30.0, meets) == 30.0
        };
        let well = self.lots.iter().position(|lot| {
            lot.zone == Zone::Square && footprint(lot, false, &mut Dice(0)).is_some()
        });
        let build = |(index, lot): (usize, &Lot)| {
            let mut dice = Dice(hash::derive(seed, index as u64));
            let Some(footprint) = footprint(lot, self.is_village, &mut dice)
                .filter(|own| (lot.zone != Zone::Square || well == Some(index)) && is_clear(own))
            else {
                return Ok(None);
            };
            let [width_m, depth_m] =
                [1, 3].map(|corner| footprint[0].distance(footprint[corner]) - 2.0 * EAVES_M);
            let mut axiom = Word::default();
            axiom.push(
                grammar.symbol(&lot.zone.to_string()).expect("each style has each zone"),
                [width_m, depth_m, lot.rank.min(1.0)],
            );
            let word = grammar.derive(axiom, MOST_STEPS, dice.bits())?;
            let most = (MOST_TRIANGLES / self.lots.len().max(100)).max(TRIANGLES_EACH);
            let model = mason::build(grammar, &word, self.lots.len() <= MOST_ORNATE, most)?;
            let grounds_m = footprint.map(|corner| land.ground(corner));
            let floor_m = grounds_m[2].max(grounds_m[3]) - 1.2;
            let floor_m = floor_m.max(grounds_m[0].max(grounds_m[1])) as f32;
            Ok(Some((
                Building { lot: index, footprint, floor_m, height_m: model.bounds()[1].z },
                model,
            )))
        };
        let built: Vec<Result<Option<(Building, Model)>>> =
            self.lots.par_iter().enumerate().map(build).collect();
        let (mut all, mut buildings) = (bridges::model(self, land), Vec::new());
        for (building, model) in
            built.into_iter().collect::<std::result::Result<Vec<_>, Error>>()?.into_iter().flatten()
        {
            let along = (building.footprint[1] - building.footprint[0]).normalize();
            let corner = building.footprint[0] + along.rotate(DVec2::splat(EAVES_M)) - self.centre;
            all.add(&model, corner.as_vec2().extend(building.floor_m), along.as_vec2());
            buildings.push(building);
        }
        self.buildings = buildings;
        Ok(all)
    }
}
