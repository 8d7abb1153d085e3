//! `streets`: a town's streets and lots.

use crate::prelude::*;
use glam::DVec2;
use landwright_core::Path;
use landwright_models::bearing;
use landwright_society::Settlement;
use landwright_towns::buildings::Style;
use landwright_towns::{Charter, MOST_PEOPLE, Settled, StreetPlan, Town};

node! {
    /// Lays out a town: streets and bridges that follow the land, walls, a castle, a quay, zoned lots, and the fields around.
    ///
    /// With an `atlas` and a `settlement`, it takes its place, land, name, size and roads from those. See docs/towns.md.
    pub struct Streets("streets", Local) {
        _land: Land,
        /// The ground. Left out, it is the atlas's.
        height: Option<Field> => unit("m"),
        /// The depth of water. Left out, it is the atlas's, or all ground below 0 is sea.
        water: GivenWater => unit("m"),
        /// From `settlements`, or a later stage.
        atlas: Option<Arc<Atlas>>,
        /// The id of one of its settlements.
        settlement: Option<usize> => hard(0, 1e15),
        /// In place of `settlement`: builds so many of the atlas's settlements, from the largest. `center`, `population`
        /// and `name` are then those of the largest.
        largest: Option<usize> => usual(1, 12) hard(1, 64),
        /// The market square. Left out, it is the settlement's place, or else level ground by water.
        center: Option<[f64; 2]> => unit("m") hard(-1e8, 2e8),
        /// It sets the town's area. Left out, it is the settlement's, or 2500.
        population: Option<usize> => usual(100, 20_000) hard(1, MOST_PEOPLE),
        /// Left out, it is the settlement's.
        name: Option<String> => one_line(),
        /// It sets the layout, and the style of the `buildings`. Left out, it follows the settlement's culture and climate, or is `timber`.
        style: Option<Choice<Style>>,
        /// From 0 for a medieval town to 1 for a grid. Left out, it is the style's.
        order: Option<f64> => hard(0, 1),
        /// That of the grid's streets, clockwise from north. Left out, it is drawn by chance.
        bearing: Option<f32> => unit("°") hard(0, 360),
        /// The usual distance between streets. Left out, it is the style's, and more in a village.
        block: Option<f64> => unit("m") usual(45, 100) hard(35, 200),
        /// The greatest rise of any street, for each metre.
        max_grade: f64 = 0.14 => usual(0.06, 0.2) hard(0.01, 1),
        /// Roads for its main roads to meet, besides the atlas's.
        roads: Option<Lines>,
        /// Whether a wall rings its old core. Left out, a town of 1800 people has one, and so has a fort.
        walls: Option<bool>,
        /// Whether it has a castle. Left out, a town of 6000 people has one, and so has a fort or a capital.
        castle: Option<bool>,
        /// The number of main roads, if no road leads here.
        gates: usize = 4 => hard(1, 12),
        /// A `name` for the place of each number in the plan's key.
        edits: Option<Vec<Edit>> => with_keys(&["name"]),
        salt: Seed,
    }
    outputs {
        /// For `buildings`.
        town: Settled,
        /// Lines with their heights, each with its `name`, `kind`, `width_m` and `bridges`.
        streets: Lines,
        /// Each with its `zone`, its `district`, the id of its `street`, and its `frontage_m`.
        lots: Areas,
        /// The ground, with cuttings and banks under the streets.
        height: Field,
        /// The depth of water, as it came.
        water: Water,
        /// The share of the ground that is street or square.
        paved: Field,
        /// The share of it that is trodden yard.
        yards: Field,
        /// The distance from the centre, over the town's radius.
        far: Field,
        /// The same over the distance at which its fields end.
        beyond: Field,
        /// Lines, each a `wall` or a `gate` of the town or of its castle.
        walls: Lines,
        /// Each a `tower`, a `quay`, a `pier` or a `ship`.
        works: Areas,
        /// Each a `field`, a `pasture` or an `orchard`.
        fields: Areas,
        /// The entries of the plan's key, each with its number as its id.
        places: Points,
        /// The share of the ground that is field, pasture or orchard.
        farmed: Field,
        /// The share of it that is bare furrows.
        tilled: Field,
        /// The share of it that is ripe corn.
        ripe: Field,
    }
    example example!(r#"
        [outputs]
        paved = "lanes"
        streets = "lanes"
        lots = "lanes"
    "#)
}

impl Streets {
    fn settlement(&self, cx: &Context) -> Result<Option<&Settlement>> {
        let Some(id) = self.settlement else { return Ok(None) };
        let found = self.atlas.as_ref().and_then(|atlas| {
            Some(&atlas.society.settlements[atlas.society.find(id as u64)?])
                .filter(|own| !own.is_abroad)
        });
        found.map(Some).ok_or_else(|| {
            let help = "give it an `atlas`, and an id from that one's gazetteer";
            cx.invalid("settlement", format!("there is no settlement {id}"), help)
        })
    }

    /// Those that are built, the largest first.
    fn places(&self, cx: &Context) -> Result<Vec<&Settlement>> {
        let Some(count) = self.largest else { return Ok(Vec::from_iter(self.settlement(cx)?)) };
        let Some(atlas) = self.atlas.as_ref().filter(|_| self.settlement.is_none()) else {
            return Err(cx.invalid(
                "largest",
                "`largest` chooses among an atlas's settlements",
                "give it an `atlas`, and no `settlement`",
            ));
        };
        let mut all = Vec::from_iter(atlas.society.settlements.iter().filter(|own| !own.is_abroad));
        all.sort_by_key(|own| std::cmp::Reverse(own.population));
        all.truncate(count);
        Ok(all)
    }

    /// The node's own population, name and centre are those of the `is_first`.
    fn charter(&self, settlement: Option<&Settlement>, is_first: bool) -> Charter {
        let (people, style) =
            (self.population.filter(|_| is_first), self.style.as_ref().map(|style| style.0));
        let mut charter = match self.atlas.as_deref().zip(settlement) {
            Some((atlas, settlement)) => {
                Charter::of(atlas, settlement, (people, style), self.salt.0)
            }
            None => Charter::new(
                people.unwrap_or(2500),
                style.unwrap_or(Style::Timber),
                hash::derive(self.salt.0, 0),
            ),
        };
        let plan = charter.plan;
        charter.plan = StreetPlan {
            order: self.order.unwrap_or(plan.order),
            axis: self.bearing.map_or(plan.axis, |degrees| {
                bearing((90.0 - degrees).to_radians()).as_dvec2().normalize()
            }),
            block_m: self.block.unwrap_or(plan.block_m),
            grade: self.max_grade,
            gates: self.gates,
            has_walls: self.walls.unwrap_or(plan.has_walls),
            has_castle: self.castle.unwrap_or(plan.has_castle),
            ..plan
        };
        if is_first {
            charter.name = self.name.clone().unwrap_or(charter.name);
            charter.centre = self.center.map(DVec2::from).or(charter.centre);
        }
        charter
    }

    fn found(
        &self,
        (settlement, is_first): (Option<&Settlement>, bool),
        fields: &[Field; 2],
        cx: &Context,
    ) -> Result<Settled> {
        let roads = |grid: &Grid| {
            let own =
                self.roads.as_ref().map(|lines| lines.near(grid, 0.0, cx.engine)).transpose()?;
            let own = own.iter().flat_map(|paths| &paths.0).flat_map(Path::segments);
            Ok(self
                .atlas
                .as_deref()
                .into_iter()
                .flat_map(Atlas::road_segments)
                .chain(own)
                .collect())
        };
        let settled = Settled::found(
            self.charter(settlement, is_first),
            fields,
            roads,
            (cx.frame, cx.engine),
        )?;
        if settled.town.population > MOST_PEOPLE as usize {
            cx.note(format!("only the middle of the town is built, for {MOST_PEOPLE} people"));
        }
        cx.holds(3 * settled.land.height_m.bytes());
        Ok(settled)
    }

    fn check(&self, cx: &Context) -> Result<()> {
        if cx.frame.is_endless && self.center.is_none() {
            return Err(cx.invalid(
                "center",
                "a town in an endless world needs a place",
                "give it a `center`",
            ));
        }
        Ok(())
    }

    fn build(self, cx: &Context) -> Result<Outputs> {
        cx.takes_as_flat();
        self.check(cx)?;
        let (places, atlas) = (self.places(cx)?, self.atlas.as_deref());
        let height = self
            .height
            .clone()
            .or(atlas.map(|atlas| atlas.country.height.clone()))
            .ok_or_else(|| {
                cx.invalid("height", "`streets` has no ground", "give it a `height` or an `atlas`")
            })?;
        let settled_by =
            atlas.filter(|_| self.water.0.is_none()).map(|atlas| atlas.country.water.clone());
        let water = settled_by.unwrap_or_else(|| self.water.on(&height, cx.frame));
        let fields = [height, water.depth().clone()];
        let mut settled = self.found((places.first().copied(), true), &fields, cx)?;
        for &village in places.iter().skip(1) {
            settled.villages.push(self.found((Some(village), false), &fields, cx)?);
        }
        for Edit { key, changes, .. } in self.edits.iter().flatten() {
            let places = &mut Arc::make_mut(&mut settled.town).places;
            match numbered(key).and_then(|index| places.get_mut(index)) {
                Some(place) => changes.name.iter().for_each(|name| place.name.clone_from(name)),
                None => cx.note(format!("the edit `{key}` has no place")),
            }
        }

        let (town, graded, paved) = (&settled.town, settled.clone(), settled.clone());
        let [height] = cx.local(fields, 0, move |grid, [ground, water], _| {
            let first = graded.town.graded(grid, ground, water);
            Ok([graded
                .towns()
                .skip(1)
                .fold(first, |ground, town| town.graded(grid, &ground, water))])
        });
        let [paved, yards, farmed, tilled, ripe] =
            cx.local([], 0, move |grid, [], _| Ok(paved.surfaces(grid)));
        let [east, north] = [0, 1].map(|axis| Field::position(axis) - town.centre[axis] as f32);
        let far = east.hypot(&north) * (1.0 / town.radius_m) as f32;
        let beyond = &far * (town.radius_m / town.rim.1) as f32;
        let streets = fixed_lines(settled.lines(|own| own.town.street_lines()));
        let (walls, places) = (
            fixed_lines(settled.lines(|own| own.town.wall_lines(&own.land))),
            settled.places().into(),
        );
        let [lots, works, fields] = [Town::lot_regions, Town::work_regions, Town::field_regions]
            .map(|of| fixed_areas(settled.regions(of)));
        Ok(Outputs {
            town: settled,
            streets,
            lots,
            height,
            water,
            paved,
            yards,
            far,
            beyond,
            walls,
            works,
            fields,
            places,
            farmed,
            tilled,
            ripe,
        })
    }
}
