//! Heights as 16 bits, over one range for all tiles. They wait on disk until that range is known.

use crate::session::Session;
use landwright_core::maths::{max, min};
use landwright_core::{Error, Result};
use landwright_formats::{copy_from, stream_raw};
use landwright_values::params;
use serde_json::{Value, json};

/// Both engines divide by this, not by 65535.
const LEVELS: f64 = 65536.0;

params! {
    /// The heights that 16 bits stand for.
    pub struct Ranged {
        /// The lowest and the highest, for exports that must match. Left out, they are measured.
        range: Option<[f64; 2]> => unit("m") hard(-1e7, 1e7),
    }
}

impl Ranged {
    pub fn check(&self) -> Result<()> {
        match self.range {
            Some([low, high]) if low >= high => {
                Err(Error::input("this range holds no heights", "write [lowest, highest]"))
            }
            _ => Ok(()),
        }
    }
}

/// What the levels of all tiles stand for.
#[derive(Clone, Copy)]
pub struct Scale {
    pub low_m: f64,
    pub span_m: f64,
}

impl Scale {
    /// What lies outside the data is lowest.
    pub fn level(&self, height_m: f32) -> u16 {
        ((f64::from(height_m) - self.low_m) * (LEVELS / self.span_m) + 0.5) as u16
    }

    pub fn describe(&self) -> Value {
        json!({ "low_m": self.low_m, "span_m": self.span_m, "step_m": self.span_m / LEVELS })
    }
}

/// The tiles' heights so far.
#[derive(Default)]
pub struct Waiting {
    range_m: Option<[f32; 2]>,
}

fn scratch(tile: usize) -> String {
    format!("{tile}.r32")
}

impl Waiting {
    pub fn put(
        &mut self,
        session: &Session,
        tile: usize,
        heights_m: &[f32],
        width: usize,
    ) -> Result<()> {
        let known = heights_m.iter().filter(|z| !z.is_nan()).map(|&z| [z, z]);
        self.range_m = known.chain(self.range_m).reduce(|a, b| [min(a[0], b[0]), max(a[1], b[1])]);
        let size = [width, heights_m.len() / width];
        session
            .write(&scratch(tile), |out| stream_raw(out, size, None, copy_from(heights_m, width)))
    }

    /// A measured range is of whole metres, which are easy to type. Also says if heights lie outside a given one.
    pub fn scale(&self, given: &Ranged) -> (Scale, Option<String>) {
        let [lowest, highest] = self.range_m.unwrap_or_default().map(f64::from);
        let fitting = || [lowest.floor(), (highest + (highest - lowest + 2.0) / LEVELS).ceil()];
        let [low_m, high_m] = given.range.unwrap_or_else(fitting);
        let note = (lowest < low_m || highest > high_m).then(|| {
            format!(
                "The heights run from {lowest:.1} to {highest:.1} m, and were cut off at `range`."
            )
        });
        (Scale { low_m, span_m: high_m - low_m }, note)
    }

    pub fn take(&self, session: &Session, tile: usize) -> Result<Vec<f32>> {
        Ok(session
            .take(&scratch(tile))?
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| f32::from_le_bytes(bytes))
            .collect())
    }
}
