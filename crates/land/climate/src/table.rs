//! Turns rows of ranges into a grid of classes, and finds what they leave out.

use landwright_core::{Class, Error, Location, Result};

/// A class, and where it is found.
#[derive(Clone, Debug)]
pub struct Row {
    pub class: Class,
    /// For each of [`Self::AXES`], from the least value up to but not including the greatest.
    pub ranges: [[f32; 2]; 4],
    pub at: Location,
}

impl Row {
    /// Each one's name and unit, and the numbers that a table may hold besides infinity.
    pub const AXES: [(&str, &str, (f64, f64)); 4] = [
        ("height", " m", (-1e5, 1e5)),
        ("moisture", "", (0.0, 1.0)),
        ("temperature", " °C", (-100.0, 100.0)),
        ("rain", " mm/yr", (0.0, 1e5)),
    ];

    pub const ANY: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];
}

const MOST_BINS: usize = 1 << 16;

/// Each axis is cut wherever a range ends, and each bin between the cuts has one row.
pub struct Table {
    pub cuts: [Vec<f32>; 4],
    /// The number of each bin's row. The last axis changes fastest.
    pub rows: Vec<usize>,
}

impl Table {
    /// The first row that fits a bin has it. Beyond the outermost cuts, the nearest bin's row does.
    pub fn new(rows: &[Row]) -> Result<Self> {
        let cuts: [Vec<f32>; 4] = std::array::from_fn(|axis| {
            let mut cuts: Vec<f32> = rows
                .iter()
                .flat_map(|row| row.ranges[axis])
                .filter(|end| end.is_finite())
                .collect();
            cuts.sort_by(f32::total_cmp);
            cuts.dedup();
            cuts
        });
        let count: usize = cuts.iter().map(|cuts| cuts.len() + 1).product();
        if count > MOST_BINS {
            let message = format!("the table's ranges cut it into more than {MOST_BINS} parts");
            return Err(Error::input(message, "let more of its biomes share their limits"));
        }
        let range = |axis: usize, bin: usize| {
            [
                cuts[axis].get(bin.wrapping_sub(1)).unwrap_or(&Row::ANY[0]),
                cuts[axis].get(bin).unwrap_or(&Row::ANY[1]),
            ]
            .map(|end| *end)
        };
        let fitting = |bins: [usize; 4]| {
            let holds = |row: &Row, axis: usize| {
                let [low, high] = range(axis, bins[axis]);
                row.ranges[axis][0] <= low && high <= row.ranges[axis][1]
            };
            rows.iter().position(|row| (0..4).all(|axis| holds(row, axis)))
        };
        let row_of = |mut index: usize| {
            let mut bins = [0; 4];
            for axis in (0..4).rev() {
                (bins[axis], index) =
                    (index % (cuts[axis].len() + 1), index / (cuts[axis].len() + 1));
            }
            let inner = std::array::from_fn(|axis| match cuts[axis].len() {
                0 | 1 => bins[axis],
                count => bins[axis].clamp(1, count - 1),
            });
            fitting(bins).or_else(|| fitting(inner)).ok_or_else(|| {
                let used = (0..4).filter(|&axis| !cuts[axis].is_empty());
                let place: Vec<String> =
                    used.map(|axis| describe(axis, range(axis, inner[axis]))).collect();
                let message = format!("the table has a gap: no biome for {}", place.join(" and "));
                let help = "widen a range, add a biome there, or end with one that has no range";
                Error::input(message, help)
            })
        };
        let table = Self { rows: (0..count).map(row_of).collect::<Result<_>>()?, cuts };
        match rows.iter().enumerate().find(|(index, _)| !table.rows.contains(index)) {
            Some((_, row)) => {
                let message = format!(
                    "`{}` is never chosen: earlier biomes cover all of its ranges",
                    row.class.name
                );
                Err(Error::input(message, "move it up the table, or remove it").at(row.at.clone()))
            }
            None => Ok(table),
        }
    }
}

fn describe(axis: usize, [low, high]: [f32; 2]) -> String {
    let (name, unit, _) = Row::AXES[axis];
    match (low.is_finite(), high.is_finite()) {
        (false, _) => format!("{name} under {high}{unit}"),
        (_, false) => format!("{name} over {low}{unit}"),
        _ => format!("{name} {low} to {high}{unit}"),
    }
}
