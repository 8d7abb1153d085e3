//! Reads Esri ASCII grids: a header of names and numbers, then the values from the north-west.

use crate::faults;
use crate::opened::{Decoded, Facts, Numbers, Opened};
use crate::sample::to_sample;
use crate::transform::Transform;
use landwright_core::{Error, Location, Raster, Result, suggest};
use std::collections::BTreeMap;

const HEADER_NAMES: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

/// Whether a text starts with a name from the header.
pub fn starts(bytes: &[u8]) -> bool {
    let text = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(256)]).0.to_ascii_lowercase();
    let mut words = text.split_whitespace();
    words.next().is_some_and(|word| HEADER_NAMES.contains(&word)) && words.next() != Some("=")
}

pub fn open<'a>(name: &'a str, bytes: &'a [u8]) -> Result<Opened<'a>> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let file = File::new(name, &text);
    let header = Header::read(&file)?;
    let (width, height) = faults::checked_size(header.count("ncols")?, header.count("nrows")?)?;
    let (north_west, cell) = header.position(height)?;
    let (nodata, start) = (header.number("nodata_value")?, file.offset(header.body));
    let decode = move || {
        let file = File::new(name, &text);
        let mut decoded = Decoded::new(
            file.samples(&file.text[start..], width, height, nodata)?,
            Numbers::Heights,
        );
        if may_end_within_a_value(file.text) {
            decoded
                .notes
                .push("the file ends without a line break, so its last value may be cut".into());
        }
        Ok(decoded)
    };
    let facts =
        Facts { transform: Transform::north_up(north_west, cell).map(Some), ..Facts::default() };
    Ok(Opened { size: [width, height], facts, decode: Box::new(decode) })
}

/// Whether commas must be decimal marks: there is no point, and some comma cannot group thousands.
fn has_decimal_commas(text: &str) -> bool {
    let cannot_group = |(whole, fraction): (&str, &str)| {
        let whole = whole.trim_start_matches(['-', '+']);
        !fraction.contains(',') && (fraction.len() != 3 || whole.len() > 3 || whole == "0")
    };
    text.contains(',')
        && !text.contains('.')
        && text.split_whitespace().filter_map(|word| word.split_once(',')).any(cannot_group)
}

/// A cut inside the last value leaves the count right. All that shows is a short last word.
fn may_end_within_a_value(text: &str) -> bool {
    let mut lengths = text.split_whitespace().rev().map(str::len);
    !text.ends_with(char::is_whitespace) && lengths.next() < lengths.next()
}

struct File<'a> {
    name: &'a str,
    text: &'a str,
    has_decimal_commas: bool,
}

impl<'a> File<'a> {
    fn new(name: &'a str, text: &'a str) -> Self {
        // DOS programs end a file with Ctrl-Z.
        let text = text.trim_end_matches('\u{1a}');
        Self { name, text, has_decimal_commas: has_decimal_commas(text) }
    }

    /// Where `word`, a slice of the text, starts.
    fn offset(&self, word: &str) -> usize {
        word.as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn fault(&self, word: &str, message: impl Into<String>, mend: impl Into<String>) -> Error {
        let start = self.offset(word);
        let location = Location::in_text(self.name, self.text, start..start + word.len());
        Error::input(message, mend).at(location)
    }

    fn parse(&self, word: &str) -> Option<f64> {
        if self.has_decimal_commas { word.replace(',', ".").parse() } else { word.parse() }.ok()
    }

    fn number(&self, word: &str) -> Result<f64> {
        self.parse(word).ok_or_else(|| {
            let mend = "write numbers as in -1234.5, with spaces between them and no commas";
            self.fault(word, format!("`{}` is not a number", excerpt(word)), mend)
        })
    }

    fn samples(
        &self,
        body: &str,
        width: usize,
        height: usize,
        nodata: Option<f64>,
    ) -> Result<Raster> {
        const MEND: &str = "correct `ncols` and `nrows`, or download or export the file again";
        let expected = width * height;
        // Programs print nodata to more digits in the header than in the body.
        let nodata = nodata.map(|nodata| nodata as f32);
        let mut values = Vec::with_capacity(expected.min(body.len() / 2 + 1));
        for word in body.split_whitespace() {
            let sample = to_sample(self.number(word)?, None);
            if values.len() == expected {
                let message = format!("the header says {width} x {height} values, but more follow");
                return Err(self.fault(word, message, MEND));
            }
            values.push(if Some(sample) == nodata { f32::NAN } else { sample });
        }
        if values.len() < expected {
            let found = values.len();
            let message =
                format!("the header says {width} x {height} values, but they end after {found}");
            let last_word = self.text.split_whitespace().next_back().unwrap_or(body);
            return Err(self.fault(last_word, message, MEND));
        }
        Ok(Raster::new(width, height, values))
    }
}

/// The start of a word, fit to print.
fn excerpt(word: &str) -> String {
    word.chars().take(24).map(|c| if c.is_control() { '?' } else { c }).collect()
}

struct Header<'a> {
    file: &'a File<'a>,
    /// The word after each name.
    entries: BTreeMap<&'static str, &'a str>,
    /// The text after the header.
    body: &'a str,
}

impl<'a> Header<'a> {
    fn read(file: &'a File<'a>) -> Result<Self> {
        let mut entries = BTreeMap::new();
        let mut words = file.text.split_whitespace();
        while let Some(word) = words.next() {
            let spelling = word.to_ascii_lowercase().replace("centre", "center");
            let Some(name) = HEADER_NAMES.into_iter().find(|name| *name == spelling) else {
                if word.starts_with(char::is_alphabetic) && file.parse(word).is_none() {
                    let message = format!("`{}` is not part of a grid's header", excerpt(word));
                    return Err(file.fault(word, message, suggest(word, HEADER_NAMES)));
                }
                return Ok(Self { file, entries, body: &file.text[file.offset(word)..] });
            };
            let value = words.next().ok_or_else(faults::cut_short)?;
            if entries.insert(name, value).is_some() {
                return Err(file.fault(word, format!("`{name}` is given twice"), "remove one"));
            }
        }
        Err(if entries.is_empty() { faults::empty() } else { faults::cut_short() })
    }

    fn number(&self, name: &str) -> Result<Option<f64>> {
        self.entries.get(name).map(|word| self.file.number(word)).transpose()
    }

    fn required(&self, name: &str, kind: &str, is_valid: fn(f64) -> bool) -> Result<f64> {
        let Some(word) = self.entries.get(name) else {
            let first_value = self.body.split_whitespace().next().unwrap_or(self.body);
            let mend = "start the file with ncols, nrows, xllcorner, yllcorner and cellsize";
            return Err(self.file.fault(first_value, format!("the header has no `{name}`"), mend));
        };
        let number = self.file.number(word)?;
        if !(number.is_finite() && is_valid(number)) {
            let message = format!("`{name}` cannot be {}", excerpt(word));
            return Err(self.file.fault(word, message, format!("write {kind}")));
        }
        Ok(number)
    }

    fn count(&self, name: &str) -> Result<u64> {
        let count = self.required(name, "a whole number from 1", |n| n >= 1.0 && n.fract() == 0.0);
        Ok(count? as u64)
    }

    /// The north-west corner and the cell size.
    fn position(&self, rows: usize) -> Result<([f64; 2], [f64; 2])> {
        let spacing = |name| {
            let name = if self.entries.contains_key(name) { name } else { "cellsize" };
            self.required(name, "a number above 0", |size| size > 0.0)
        };
        let edge = |corner, centre, cell: f64| {
            let is_centre = self.entries.contains_key(centre);
            let (name, shift) = if is_centre { (centre, cell / 2.0) } else { (corner, 0.0) };
            self.required(name, "a finite number", |_| true).map(|position| position - shift)
        };
        let cell = [spacing("dx")?, spacing("dy")?];
        let west = edge("xllcorner", "xllcenter", cell[0])?;
        let south = edge("yllcorner", "yllcenter", cell[1])?;
        Ok(([west, south + rows as f64 * cell[1]], cell))
    }
}
