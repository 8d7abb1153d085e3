//! The file of goals that `landwright fit` reads.

use landwright_core::{Location, Point, Result, suggest};
use landwright_graph::argument::{number, pair, points};
use landwright_graph::document::{Entry, Table};
use landwright_graph::{ParamKind, Recipe, show_number};
use std::str::FromStr;
use strum::VariantNames;

const MOST_ENTRIES: usize = 64;
const MOST_TRIALS: f64 = 1e6;
/// Each thread holds whole layers of a size.
const MOST_SIZE: f64 = 8192.0;

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString, strum::VariantNames, strum::Display)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Measure {
    Land,
    Walkable,
    Slope,
    Range,
    Joined,
    Lakes,
    Rivers,
}

impl Measure {
    /// The keys that it takes, and the greatest bound.
    fn rules(self) -> (&'static [&'static str], f64) {
        match self {
            Self::Land => (&["at_least", "at_most", "area"], 1.0),
            Self::Walkable => (&["at_least", "at_most", "area", "max_slope", "max_depth"], 1.0),
            Self::Slope => (&["at_least", "at_most", "area"], 90.0),
            Self::Joined => (&["sites", "max_slope", "max_depth"], 0.0),
            Self::Range | Self::Lakes | Self::Rivers => (&["at_least", "at_most", "area"], 1e9),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Goal {
    pub name: String,
    pub at: Location,
    pub measure: Measure,
    /// The output that it measures.
    pub output: String,
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
    /// The south-west and north-east corners.
    pub area_m: Option<[Point; 2]>,
    pub sites_m: Vec<Point>,
    /// What can be walked.
    pub max_slope_degrees: f64,
    pub max_depth_m: f32,
}

/// A parameter that the search may change.
#[derive(Clone, Debug)]
pub struct Varied {
    /// As `NODE.PARAM`.
    pub name: String,
    pub at: Location,
    pub range: [f64; 2],
}

#[derive(Clone, Debug)]
pub struct Goals {
    pub goals: Vec<Goal>,
    pub varied: Vec<Varied>,
    pub tries_seeds: bool,
    pub trials: usize,
    /// The size at which goals are judged, and that of the search.
    pub size: Option<usize>,
    pub search_size: Option<usize>,
}

fn optional(table: &Table, key: &str, hard: (f64, f64)) -> Result<Option<f64>> {
    let read = |entry: &Entry| number(entry, entry.item.as_value(), ParamKind::Number, Some(hard));
    table.get(key).map(read).transpose()
}

fn count(table: &Table, key: &str, hard: (f64, f64)) -> Result<Option<usize>> {
    match table.get(key).zip(optional(table, key, hard)?) {
        Some((entry, count)) if count.fract() != 0.0 => Err(entry.expected("a whole number")),
        found => Ok(found.map(|(_, count)| count as usize)),
    }
}

impl Goals {
    /// `name` is what messages call it.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let file = Recipe::parse(name, bytes)?;
        let root = file.root();
        root.allow(
            "a file of goals",
            &["goals", "vary", "seeds", "trials", "size", "search_size"],
        )?;
        let (goals, mut varied) = (root.table("goals")?, Vec::new());
        for entry in &root.table("vary")?.entries {
            // TOML reads a name without quotes as a table and a key.
            match entry.table() {
                Ok(node) => varied.extend(
                    node.entries.iter().map(|own| vary(format!("{}.{}", entry.key, own.key), own)),
                ),
                Err(_) => varied.push(vary(entry.key.into(), entry)),
            }
        }
        if goals.entries.is_empty() {
            let help =
                "add a table such as [goals.dry] with `measure = \"land\"` and `at_least = 0.4`";
            return Err(goals.at.error("there is no goal", help));
        }
        if goals.entries.len().max(varied.len()) > MOST_ENTRIES {
            let help = format!(
                "state up to {MOST_ENTRIES} goals, and vary up to {MOST_ENTRIES} parameters"
            );
            return Err(goals.at.error("this asks too much at once", help));
        }
        Ok(Self {
            goals: goals.entries.iter().map(goal).collect::<Result<_>>()?,
            varied: varied.into_iter().collect::<Result<_>>()?,
            tries_seeds: root.get("seeds").map_or(Ok(true), Entry::flag)?,
            trials: count(&root, "trials", (1.0, MOST_TRIALS))?.unwrap_or(400),
            size: count(&root, "size", (2.0, MOST_SIZE))?,
            search_size: count(&root, "search_size", (2.0, MOST_SIZE))?,
        })
    }
}

fn vary(name: String, entry: &Entry) -> Result<Varied> {
    if !name.contains('.') {
        let help = "write NODE.PARAM = [least, greatest]";
        return Err(entry.key_at.error(format!("`{name}` names no parameter"), help));
    }
    match pair(entry, None)? {
        range @ [least, most] if least < most => {
            Ok(Varied { name, at: entry.key_at.location(), range })
        }
        _ => Err(entry.at.error("this is no range", "write [least, greatest], the lesser first")),
    }
}

fn goal(entry: &Entry) -> Result<Goal> {
    let table = entry.table()?;
    // A goal may simply be named after its measure.
    let (word, at) = match table.get("measure") {
        Some(given) => (given.text("the name of a measure")?, &given.at),
        None => (entry.key, &entry.key_at),
    };
    let measure = Measure::from_str(word.trim()).map_err(|_| {
        let help = format!("set `measure`: {}", suggest(word, Measure::VARIANTS.iter().copied()));
        at.error(format!("there is no measure `{word}`"), help)
    })?;
    let (keys, greatest) = measure.rules();
    table.allow(&format!("a goal for `{measure}`"), &[&["measure", "output"], keys].concat())?;
    let [at_least, at_most] =
        ["at_least", "at_most"].map(|key| optional(&table, key, (0.0, greatest)));
    let (at_least, at_most) = (at_least?, at_most?.or((measure == Measure::Joined).then_some(0.0)));
    if at_least.or(at_most).is_none()
        || at_least.zip(at_most).is_some_and(|(least, most)| least > most)
    {
        let help = "give `at_least`, `at_most`, or both with `at_least` the lesser";
        return Err(entry.key_at.error(format!("`{}` has no range to meet", entry.key), help));
    }
    let sites_m = table.get("sites").map_or(Ok(Vec::new()), |sites| points(sites, None))?;
    if measure == Measure::Joined && sites_m.len() < 2 {
        return Err(entry
            .key_at
            .error("there is nothing to join", "write `sites = [[x, y], [x, y]]`, in metres"));
    }
    let area = |entry: &Entry| match points(entry, None).as_deref() {
        Ok(&[[west, south], [east, north]]) => {
            Ok([[west.min(east), south.min(north)], [west.max(east), south.max(north)]])
        }
        _ => {
            Err(entry.expected("two opposite corners, as [[west, south], [east, north]] in metres"))
        }
    };
    let usual = if let Measure::Lakes | Measure::Rivers = measure {
        measure.to_string()
    } else {
        "height".into()
    };
    Ok(Goal {
        name: entry.key.into(),
        at: entry.key_at.location(),
        measure,
        output: table
            .get("output")
            .map_or(Ok(usual.as_str()), |given| given.text("a name from [outputs]"))?
            .into(),
        at_least,
        at_most,
        area_m: table.get("area").map(area).transpose()?,
        sites_m,
        max_slope_degrees: optional(&table, "max_slope", (0.0, 89.0))?.unwrap_or(20.0),
        max_depth_m: optional(&table, "max_depth", (0.0, 1e5))?.unwrap_or(1.0) as f32,
    })
}

impl Goal {
    /// Its bounds, in words.
    pub fn wanted(&self) -> String {
        match [self.at_least, self.at_most].map(|bound| bound.map(show_number)) {
            _ if self.measure == Measure::Joined => "0 m of obstacles on the way".into(),
            [Some(least), Some(most)] if least == most => least,
            [Some(least), Some(most)] => format!("{least} to {most}"),
            [Some(least), None] => format!("at least {least}"),
            [None, most] => format!("at most {}", most.unwrap_or_default()),
        }
    }
}
