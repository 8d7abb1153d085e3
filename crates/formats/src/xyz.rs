//! Reads XYZ text: one point of a regular grid on each line, in any order.

use crate::opened::{Decoded, Facts, Numbers, Opened};
use crate::sample::to_sample;
use crate::transform::Transform;
use crate::{faults, sidecars};
use landwright_core::{Error, Location, Raster, Result, limits};

/// A point may lie this part of a cell from its place, as printing few digits leaves it.
const MOST_OFFSET: f64 = 0.1;

/// Gaps are nodata, but a grid with more cells than this for each point is scattered points.
const MOST_CELLS_A_POINT: usize = 50;

/// Semicolons and spaces leave the comma free to mark decimals.
fn fields(line: &str) -> impl Iterator<Item = &str> {
    let has_other_marks =
        line.contains(';') || line.split_whitespace().count() > 2 && !line.contains(", ");
    let parts =
        line.split(move |c: char| c.is_whitespace() || c == ';' || c == ',' && !has_other_marks);
    parts.map(|field| field.trim_matches('"')).filter(|field| !field.is_empty())
}

fn point(line: &str, columns: [usize; 3]) -> Option<[f64; 3]> {
    let number = |field: &str| field.parse().ok().or_else(|| sidecars::number(field));
    let mut all = [None; 8];
    all.iter_mut().zip(fields(line)).for_each(|(slot, field)| *slot = Some(field));
    let [x, y, z] = columns.map(|column| number((*all.get(column)?)?));
    Some([x.filter(|x| x.is_finite())?, y.filter(|y| y.is_finite())?, z?])
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text
        .split(['\n', '\r'])
        .map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{1a}'));
    lines.filter(|line| !line.is_empty() && !line.starts_with(['#', '/']))
}

/// The columns of x, y and the height, by their names in a first line.
fn columns(titles: &str) -> [usize; 3] {
    const NAMES: [&[&str]; 3] =
        [&["x", "lon", "lng", "east"], &["y", "lat", "north"], &["z", "alt", "elev", "height"]];
    let find = |starts: &[&str]| {
        fields(titles)
            .position(|title| starts.iter().any(|start| title.to_lowercase().starts_with(start)))
    };
    match NAMES.map(find) {
        [Some(x), Some(y), z] => [x, y, z.unwrap_or(x.max(y) + 1)],
        _ => [0, 1, 2],
    }
}

/// Whether a text starts with some lines of three numbers, perhaps after a title.
pub fn starts(bytes: &[u8]) -> bool {
    let text = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(1024)]).0;
    let is_point = |line: &&str| fields(line).count() == 3 && point(line, [0, 1, 2]).is_some();
    lines(&text).skip(1).take(3).filter(is_point).count() == 3
}

/// The least of some coordinates, their spacing, and the count of places from the least to the greatest.
fn axis(coordinates: impl Iterator<Item = f64>) -> Option<(f64, f64, u64)> {
    let mut sorted = Vec::from_iter(coordinates);
    sorted.dedup();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted.dedup();
    let mut steps = Vec::from_iter(sorted.windows(2).map(|pair| pair[1] - pair[0]));
    steps.sort_unstable_by(f64::total_cmp);
    let usual = *steps.get(steps.len().checked_sub(1)? / 2)?;
    // Counted step by step, since each is rounded as it was printed.
    let cells: f64 = steps.iter().map(|step| (step / usual).round()).sum();
    Some((
        sorted[0],
        (sorted[sorted.len() - 1] - sorted[0]) / cells,
        (cells as u64).saturating_add(1),
    ))
}

pub fn open(name: &str, bytes: &[u8]) -> Result<Opened<'static>> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let titles = lines(&text).next().filter(|line| point(line, [0, 1, 2]).is_none());
    let (columns, mut points) = (titles.map_or([0, 1, 2], columns), Vec::new());
    for line in lines(&text).skip(titles.iter().len()) {
        let unsound = || {
            let start = line.as_ptr().addr() - text.as_ptr().addr();
            let at = Location::in_text(name, &text, start..start + line.len());
            Error::input("this line is not three numbers", "write x, y and the height on each line")
                .at(at)
        };
        if points.len() as u64 == limits::MAX_SAMPLES {
            let help = "split the file into tiles";
            return Err(Error::input(format!("there are more than {} points", points.len()), help));
        }
        points.push(point(line, columns).ok_or_else(unsound)?);
    }
    let scattered = || {
        let help = "make a grid of them: gdal_grid -a linear IN OUT.tif";
        Error::input("the points do not lie on a regular grid", help)
    };
    let [across, down] = [0, 1].map(|index| axis(points.iter().map(|point| point[index])));
    let ((west, width, columns), (south, height, rows)) = across.zip(down).ok_or_else(scattered)?;
    if columns.saturating_mul(rows) > (MOST_CELLS_A_POINT * points.len()) as u64 {
        return Err(scattered());
    }
    let (columns, rows) = faults::checked_size(columns, rows)?;
    let mut samples = Raster::filled(columns, rows, f32::NAN);
    for [x, y, z] in points {
        let place = [(x - west) / width, (y - south) / height];
        if !place.iter().all(|at| (at - at.round()).abs() <= MOST_OFFSET) {
            return Err(scattered());
        }
        let [column, row] = place.map(|at| at.round() as usize);
        samples.values[(rows - 1 - row.min(rows - 1)) * columns + column.min(columns - 1)] =
            to_sample(z, None);
    }
    let north_west = [west - 0.5 * width, south + (rows as f64 - 0.5) * height];
    let facts = Facts {
        transform: Transform::north_up(north_west, [width, height]).map(Some),
        ..Facts::default()
    };
    Ok(Opened::decoded(Decoded::new(samples, Numbers::Heights), facts))
}
