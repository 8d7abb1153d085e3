//! What exports read of a recipe.

use landwright_core::{Error, Grid, Result, suggest};
use landwright_field::{Engine, Field};
use landwright_flora::Plants;
use landwright_graph::{Evaluator, Graph, Implied, Output, ParamKind, Type};
use landwright_levels::Level;
use landwright_society::Atlas;
use landwright_towns::Settled;
use landwright_values::{
    Format, GivenWater, Hexes, Image, Kind, Levels, Materials, Points, RockSurface, Tiles,
    files_in_memory,
};
use landwright_water::{Areas, Lines, Water};
use serde_json::Value;
use std::sync::Arc;

/// Each is the output of that name, unless `[export]` names another.
const ROLES: [(&str, Type); 13] = [
    ("height", Field::TYPE),
    ("water", Field::TYPE),
    ("rivers", Lines::TYPE),
    ("lakes", Areas::TYPE),
    ("roads", Lines::TYPE),
    ("settlements", Points::TYPE),
    ("materials", Materials::TYPE),
    ("preview", Image::TYPE),
    ("holes", Field::TYPE),
    ("level", Levels::TYPE),
    ("surface", RockSurface::TYPE),
    ("plants", Plants::TYPE),
    ("town", Settled::TYPE),
];

/// Besides levels, these are maps for Tiled.
const TILE_MAPS: [Type; 2] = [Tiles::TYPE, Hexes::TYPE];

/// A recipe with heights and no materials gets these, which take after its preview.
pub(crate) const MATERIALS: Implied = Implied {
    op: "splat",
    needs: ("height", Field::TYPE),
    like: ("preview", Image::TYPE),
    beside: &[("height", Field::TYPE), ("water", Field::TYPE)],
};

/// The outputs that fill the roles.
pub struct Sources(Vec<Output>);

impl Sources {
    pub fn find(graph: &Graph) -> Result<Self> {
        for Output { name, kind, at, .. } in &graph.exported {
            let error = match ROLES.iter().find(|(role, _)| role == name) {
                Some((_, wanted)) if wanted == kind => continue,
                Some((_, wanted)) if *wanted == Levels::TYPE && TILE_MAPS.contains(kind) => {
                    continue;
                }
                Some(&(_, wanted)) => Error::input(
                    format!("`{name}` cannot have the type `{}`", kind.name),
                    format!("name {}", ParamKind::Input(wanted).describe()),
                ),
                None => Error::input(
                    format!("[export] has no key `{name}`"),
                    suggest(name, ROLES.map(|(role, _)| role))
                        + " A target's settings stand under [export.TARGET].",
                ),
            };
            return Err(error.at(at.clone()));
        }
        Ok(Self([&graph.exported[..], &graph.outputs, graph.implied.as_slice()].concat()))
    }

    /// A level, a surface or plants may have any name.
    pub fn get(&self, role: &str) -> Option<&Output> {
        let mut fitting = self.0.iter().filter(|output| ROLES.contains(&(role, output.kind)));
        let named = fitting.clone().find(|output| output.name == role);
        named.or_else(|| {
            fitting.find(|output| {
                [Levels::TYPE, RockSurface::TYPE, Plants::TYPE].contains(&output.kind)
            })
        })
    }

    /// The map for Tiled, unless that is a level.
    pub(crate) fn tile_map(&self) -> Option<&Output> {
        let is_map = |output: &&Output| TILE_MAPS.contains(&output.kind);
        let named = (self.0.iter()).find(|output| {
            output.name == "level" && (is_map(output) || output.kind == Levels::TYPE)
        });
        named.or(self.get("level")).or(self.0.iter().find(is_map)).filter(is_map)
    }

    pub(crate) fn require(&self, role: &str, what: &str, help: &str) -> Result<()> {
        self.get(role)
            .map(drop)
            .ok_or_else(|| Error::input(format!("the recipe has no {what} to export"), help))
    }

    pub(crate) fn require_height(&self) -> Result<()> {
        let help = match self.get("level") {
            Some(_) => "a level goes to tmx, uvtt, vox, schem or gltf",
            None => "add `height = \"NODE\"` under [outputs] or [export]",
        };
        self.require("height", "heights", help)
    }

    pub(crate) fn require_level(&self) -> Result<()> {
        if let Some(Output { name, kind, .. }) =
            self.tile_map().filter(|_| self.get("level").is_none())
        {
            return Err(Error::input(
                format!("`{name}` has the type `{}`, which has no walls or doors", kind.name),
                "export it to tmx",
            ));
        }
        self.require("level", "level", "start from the preset `dungeon` or `cavern`, or add `level = \"NODE\"` under [outputs]")
    }
}

/// A world as exports see it. Each part is built when it is first asked for.
pub struct Exportable<'a> {
    pub sources: &'a Sources,
    pub evaluator: &'a Evaluator,
    pub engine: &'a Engine,
    pub sites: Option<SiteFiles<'a>>,
}

/// Gives a file of the world that `--site` builds for an id, after some overrides.
pub type SiteFiles<'a> = &'a (dyn Fn(&str, &[&str], &str) -> Result<Vec<u8>> + Sync);

impl Exportable<'_> {
    fn get<T: Kind>(&self, role: &str) -> Result<Option<T>> {
        let value = self.sources.get(role).map(|output| self.evaluator.value(output, self.engine));
        Ok(value.transpose()?.as_ref().and_then(T::from_value))
    }

    pub fn height(&self) -> Result<Field> {
        Ok(self.get("height")?.expect("an export is planned only with heights"))
    }

    pub fn water(&self) -> Result<Water> {
        let given =
            self.sources.get("water").map(|output| self.evaluator.value(output, self.engine));
        Ok(GivenWater(given.transpose()?).on(&self.height()?, self.evaluator.frame()))
    }

    /// With where its tiles lie.
    pub(crate) fn level(&self) -> Result<(Arc<Level>, Grid)> {
        let Levels { make, tiles } = self.get("level")?.expect("the export was checked");
        Ok((make(self.engine)?, tiles))
    }

    /// A map in Tiled's JSON, and the PNG of its tiles.
    pub(crate) fn tile_map(&self, output: &Output, view: &Grid) -> Result<(Value, Vec<u8>)> {
        let value = self.evaluator.value(output, self.engine)?;
        let place = self.evaluator.frame().place.clone().unwrap_or_default();
        let files = (&*output.name, [Format::Tmj, Format::Tileset]);
        let [map, tiles] =
            files_in_memory((output.kind, &value), files, (view, &place), self.engine)?;
        Ok((serde_json::from_slice(&map).expect("a node writes valid JSON"), tiles))
    }

    pub(crate) fn surface(&self) -> Result<Option<RockSurface>> {
        self.get("surface")
    }

    pub(crate) fn plants(&self) -> Result<Option<Plants>> {
        self.get("plants")
    }

    pub fn town(&self) -> Result<Option<Settled>> {
        self.get("town")
    }

    /// The last stage of its atlas, with the name of the port that gives it.
    pub fn atlas(&self) -> Result<Option<(String, Arc<Atlas>)>> {
        let mut all = Vec::new();
        for port in self.evaluator.graph().last_of(<Arc<Atlas>>::TYPE) {
            let value = self.evaluator.value(port, self.engine)?;
            all.extend(
                Kind::from_value(&value).map(|atlas: Arc<Atlas>| (port.name.clone(), atlas)),
            );
        }
        Ok(all.into_iter().max_by_key(|(_, atlas)| {
            (
                atlas.society.history.is_some(),
                !atlas.society.name.text().is_empty(),
                atlas.society.roads.len(),
                atlas.society.sites.len(),
            )
        }))
    }

    pub(crate) fn holes(&self) -> Result<Option<Field>> {
        self.get("holes")
    }

    pub(crate) fn rivers(&self) -> Result<Option<Lines>> {
        self.get("rivers")
    }

    pub(crate) fn lakes(&self) -> Result<Option<Areas>> {
        self.get("lakes")
    }

    pub(crate) fn roads(&self) -> Result<Option<Lines>> {
        self.get("roads")
    }

    pub(crate) fn settlements(&self) -> Result<Option<Points>> {
        self.get("settlements")
    }

    /// Their forest floor lies under any trees.
    pub fn materials(&self) -> Result<Materials> {
        let mut materials: Materials = self.get("materials")?.expect("heights imply materials");
        if let Some(cover) = self.plants()?.as_ref().and_then(Plants::tree_cover) {
            materials.follow_trees(cover);
        }
        Ok(materials)
    }

    pub(crate) fn colour(&self) -> Result<Vec<Field>> {
        Ok(self.materials()?.colour().into())
    }

    /// The red, green and blue of the preview, or else the baked colour.
    pub(crate) fn picture(&self) -> Result<Vec<Field>> {
        self.get("preview")?
            .map_or_else(|| self.colour(), |Image(channels)| Ok(channels[..3].into()))
    }
}
