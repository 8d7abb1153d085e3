//! What every format's reader gives, and how that becomes an [`Elevation`].

use crate::crs::{self, Declared};
use crate::transform::Transform;
use crate::{Elevation, Georeference, ReadOptions, Vertical};
use landwright_core::{Raster, Result};

/// A 16-bit picture with a position holds metres, unless it has a sample above any mountain.
const HIGHEST_M: f32 = 9000.0;

/// What a file, and those beside it, say about its samples.
pub struct Facts {
    pub transform: Result<Option<Transform>>,
    pub declared: Declared,
    /// The scale and offset from samples to heights.
    pub scaling: Option<[f64; 2]>,
    /// Whether the file itself shows that its samples are no mere levels of grey.
    pub is_measured: bool,
    /// One that the decoder has not applied.
    pub nodata: Option<f64>,
    /// 0 where there is no data.
    pub mask: Option<Vec<u8>>,
    pub notes: Vec<String>,
}

impl Default for Facts {
    fn default() -> Self {
        let (declared, notes) = Default::default();
        Self {
            transform: Ok(None),
            declared,
            scaling: None,
            is_measured: false,
            nodata: None,
            mask: None,
            notes,
        }
    }
}

/// What the stored numbers can be.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    /// Heights, in whatever unit the facts give.
    Heights,
    /// Unsigned whole numbers up to `white`: heights if the facts say so, and otherwise levels.
    Unsigned { white: f32, is_inverted: bool },
    /// The same, whatever the facts say.
    Settled(Vertical),
}

impl Numbers {
    pub fn up_to(white: Option<f32>) -> Self {
        white.map_or(Self::Heights, |white| Self::Unsigned { white, is_inverted: false })
    }
}

pub struct Decoded {
    pub samples: Raster,
    pub numbers: Numbers,
    pub notes: Vec<String>,
}

impl Decoded {
    pub fn new(samples: Raster, numbers: Numbers) -> Self {
        Self { samples, numbers, notes: Vec::new() }
    }
}

/// A file whose header is read.
pub struct Opened<'a> {
    pub size: [usize; 2],
    pub facts: Facts,
    pub decode: Box<dyn FnOnce() -> Result<Decoded> + 'a>,
}

impl Opened<'_> {
    /// For a format whose size shows only once it is decoded.
    pub fn decoded(decoded: Decoded, facts: Facts) -> Self {
        Self {
            size: [decoded.samples.width, decoded.samples.height],
            facts,
            decode: Box::new(|| Ok(decoded)),
        }
    }

    pub fn georeference(&mut self) -> Result<Option<Georeference>> {
        let Facts { transform, declared, notes, .. } = &mut self.facts;
        let Some(transform) = transform.clone()? else { return Ok(None) };
        let system = declared.system.clone()?;
        Ok(Some(transform.georeference(self.size, |north_west, cell| match system {
            Some(system) => system.at_northing(north_west[1]),
            None => crs::guess(north_west, cell, self.size, notes),
        })))
    }

    pub fn read(mut self, options: &ReadOptions) -> Result<Elevation> {
        let georeference = self.georeference();
        let Decoded { mut samples, numbers, mut notes } = (self.decode)()?;
        let mut facts = self.facts;
        notes.append(&mut facts.notes);
        for nodata in facts.nodata.into_iter().chain(options.nodata) {
            let marked = samples.values.iter_mut().filter(|sample| **sample == nodata as f32);
            marked.for_each(|sample| *sample = f32::NAN);
        }
        if let Some(mask) = &facts.mask {
            crate::geotiff::apply_mask_file(mask, &mut samples)?;
        }
        let is_placed = !matches!(facts.transform, Ok(None));
        let could_be_metres = |white: f32| {
            let is_height =
                |&sample: &f32| sample.is_nan() || sample <= HIGHEST_M || sample == white;
            is_placed
                && !options.has_range
                && white > HIGHEST_M
                && samples.values.iter().all(is_height)
        };
        let vertical = match numbers {
            Numbers::Settled(vertical) => vertical,
            // Terrain editors save grey pictures, with nothing that speaks of metres.
            Numbers::Unsigned { white, is_inverted }
                if !facts.is_measured && facts.scaling.is_none() && !could_be_metres(white) =>
            {
                if is_inverted {
                    samples.values.iter_mut().for_each(|level| *level = white - *level);
                }
                Vertical::Level { white }
            }
            _ => {
                let [scale, offset] = facts.scaling.unwrap_or([1.0, 0.0]);
                facts.declared.vertical(scale, offset, &mut notes)
            }
        };
        if let Ok(Some(transform)) = facts.transform {
            transform.turn_north_up(&mut samples);
        }
        Ok(Elevation { georeference, notes, ..Elevation::new(samples, vertical) })
    }
}
