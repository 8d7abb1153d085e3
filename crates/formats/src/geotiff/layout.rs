//! Assembles a band from a TIFF image's chunks: its strips or its tiles.

use super::compression::{Compression, Predictor};
use super::tags::Tags;
use crate::sample::{SampleReader, SampleType, to_sample};
use crate::{ByteOrder, faults, lerc};
use landwright_core::{Raster, Result, limits};
use rayon::prelude::*;
use tiff::tags::Tag;

/// The most that one chunk may unpack to: the largest raster, in floats.
const MOST_CHUNK_BYTES: u64 = 4 * limits::MAX_SAMPLES;

/// Some writers pad a chunk to a whole word. Any more means that the header is wrong.
const MOST_PADDING_BYTES: usize = 3;

const LERC: u64 = 34887;
const LERC_PARAMETERS: Tag = Tag::Unknown(50674);

pub struct Layout<'a> {
    pub width: usize,
    pub height: usize,
    pub bands: usize,
    pub sample: SampleType,
    /// Of each sample. Unsigned ones may have any number up to 32.
    pub bits: usize,
    order: ByteOrder,
    is_lerc: bool,
    compression: Compression,
    predictor: Predictor,
    /// All the bands if they are interleaved, or else 1.
    bands_in_chunk: usize,
    chunk_width: usize,
    chunk_height: usize,
    /// Row by row, and then band by band. One that a sparse file leaves out is empty.
    chunks: Vec<&'a [u8]>,
}

impl<'a> Layout<'a> {
    /// Refuses a header that the file's bytes cannot bear out, before anything large is allocated.
    pub fn read(tags: &mut Tags, file: &'a [u8]) -> Result<Self> {
        let (is_tiled, order, spans) = (tags.is_tiled(), tags.byte_order(), tags.chunks()?);
        let around_lerc = tags.integers(LERC_PARAMETERS)?.get(1).copied().unwrap_or(0);
        let mut value = |tag, default| tags.integer(tag).map(|value| value.unwrap_or(default));
        let (width, height) =
            faults::checked_size(value(Tag::ImageWidth, 0)?, value(Tag::ImageLength, 0)?)?;
        let (chunk_width, chunk_height) = if is_tiled {
            faults::checked_size(value(Tag::TileWidth, 0)?, value(Tag::TileLength, 0)?)?
        } else {
            (width, value(Tag::RowsPerStrip, u64::MAX)?.clamp(1, limits::MAX_SIDE) as usize)
        };
        let bands = value(Tag::SamplesPerPixel, 1)?.max(1) as usize;
        let (code, bits) = (value(Tag::Compression, 1)?, value(Tag::BitsPerSample, 1)?);
        let compression = if code == LERC {
            Compression::around_lerc(around_lerc)
        } else {
            Compression::from_tag(code)
        }?;
        // libtiff turns each sample's bytes around before LERC takes them for a number.
        if code == LERC && order == ByteOrder::Big && bits > 8 {
            return Err(faults::unsupported("LERC in a big-endian TIFF"));
        }
        // libtiff ignores the predictor with these two.
        let is_predicted = !matches!(compression, Compression::None | Compression::PackBits);
        let chunk = |&(start, length): &(u64, u64)| &file[start as usize..][..length as usize];
        let layout = Self {
            width,
            height,
            bands,
            sample: sample_type(value(Tag::SampleFormat, 1)?, bits)?,
            bits: bits as usize,
            order,
            is_lerc: code == LERC,
            compression,
            predictor: match value(Tag::Predictor, 1)? {
                2 if is_predicted => Predictor::Samples,
                3 if is_predicted => Predictor::Bytes,
                _ => Predictor::None,
            },
            bands_in_chunk: if value(Tag::PlanarConfiguration, 1)? == 1 { bands } else { 1 },
            chunk_width,
            chunk_height,
            chunks: spans.iter().map(chunk).collect(),
        };
        layout.check_chunks()?;
        Ok(layout)
    }

    fn chunks_across(&self) -> usize {
        self.width.div_ceil(self.chunk_width)
    }

    fn chunks_in_band(&self) -> usize {
        self.chunks_across() * self.height.div_ceil(self.chunk_height)
    }

    fn pixel_bytes(&self) -> usize {
        self.bands_in_chunk * self.sample.bytes()
    }

    fn bytes_in_rows(&self, rows: usize) -> u64 {
        (self.chunk_width as u64 * self.bands_in_chunk as u64 * self.bits as u64).div_ceil(8)
            * rows as u64
    }

    fn check_chunks(&self) -> Result<()> {
        if self.bytes_in_rows(self.chunk_height.min(self.height)) > MOST_CHUNK_BYTES {
            return Err(faults::unsupported("a strip or tile of more than 1 GiB"));
        }
        // Tiles may share their bytes, and reach far past the image.
        let all = self
            .bytes_in_rows(self.chunk_height)
            .min(MOST_CHUNK_BYTES)
            .saturating_mul(self.chunks_in_band() as u64);
        if all > 8 * MOST_CHUNK_BYTES {
            return Err(faults::unsupported(
                "strips or tiles that unpack to more than 8 GiB in all",
            ));
        }
        let is_long_enough = |(index, chunk): (usize, &&[u8])| {
            let top = index % self.chunks_in_band() / self.chunks_across() * self.chunk_height;
            let needed = self.bytes_in_rows(self.chunk_height.min(self.height - top));
            chunk.is_empty()
                || self.is_lerc
                || chunk.len() as u64 * self.compression.greatest_expansion() >= needed
        };
        let expected = self.chunks_in_band() as u64 * (self.bands / self.bands_in_chunk) as u64;
        if self.chunks.len() as u64 != expected
            || !self.chunks.iter().enumerate().all(is_long_enough)
        {
            return Err(faults::too_little_data(self.width, self.height));
        }
        Ok(())
    }

    pub fn read_band(&self, band: usize, nodata: Option<f64>) -> Result<Raster> {
        let chunks = &self.chunks[band / self.bands_in_chunk * self.chunks_in_band()..];
        let first_byte = band % self.bands_in_chunk * self.sample.bytes();
        let reader = SampleReader { sample: self.sample, order: self.order, nodata };
        let row_bytes = self.bytes_in_rows(1) as usize;
        let read_row_of_chunks = |(rows, chunks): (&mut [f32], &[&[u8]])| {
            for (chunk, left) in chunks.iter().zip((0..).step_by(self.chunk_width)) {
                let row_count = rows.len() / self.width;
                let columns = left..self.width.min(left + self.chunk_width);
                let rows = rows.chunks_mut(self.width).map(|row| &mut row[columns.clone()]);
                if chunk.is_empty() {
                    // As in GDAL, a missing chunk is nodata if the file has any, or else 0.
                    rows.for_each(|row| row.fill(to_sample(nodata.unwrap_or(0.0), nodata)));
                    continue;
                }
                if self.is_lerc {
                    let block =
                        self.lerc_block(chunk, band % self.bands_in_chunk, row_count, nodata)?;
                    rows.enumerate().for_each(|(y, row)| block.read_row(0, y as i64, row));
                    continue;
                }
                let mut bytes = self.unpack(chunk, row_count)?;
                for (row, stored) in rows.zip(bytes.chunks_mut(row_bytes)) {
                    if self.bits != 8 * self.sample.bytes() {
                        self.read_bits(stored, band % self.bands_in_chunk, nodata, row);
                        continue;
                    }
                    self.predictor.undo(
                        stored,
                        self.sample.bytes(),
                        self.bands_in_chunk,
                        self.order,
                    );
                    reader.read(&stored[first_byte..], self.pixel_bytes(), row);
                }
            }
            Ok(())
        };
        let mut raster = Raster::filled(self.width, self.height, 0.0);
        let rows = raster.values.par_chunks_mut(self.width * self.chunk_height.min(self.height));
        let outcomes = rows.zip(chunks.par_chunks(self.chunks_across())).map(read_row_of_chunks);
        outcomes.find_first(Result::is_err).unwrap_or(Ok(()))?;
        Ok(raster)
    }

    /// For samples that do not fill whole bytes. Their highest bits come first.
    fn read_bits(&self, stored: &[u8], band: usize, nodata: Option<f64>, row: &mut [f32]) {
        for (x, sample) in row.iter_mut().enumerate() {
            let first = (x * self.bands_in_chunk + band) * self.bits;
            let bit = |at: usize| u32::from(stored[at / 8] >> (7 - at % 8) & 1);
            *sample = to_sample(
                (first..first + self.bits).fold(0, |sum, at| sum << 1 | bit(at)).into(),
                nodata,
            );
        }
    }

    fn lerc_block(
        &self,
        chunk: &[u8],
        band: usize,
        rows: usize,
        nodata: Option<f64>,
    ) -> Result<Raster> {
        // A block that packs badly is a little longer than its samples.
        let most = 2 * self.bytes_in_rows(self.chunk_height).min(MOST_CHUNK_BYTES) as usize + 4096;
        let blob =
            self.compression.unpack(chunk, most).map_err(|cause| faults::damaged("TIFF", cause))?;
        let [width, height, depth] = lerc::shape(&blob)?;
        if (width, depth) != (self.chunk_width, self.bands_in_chunk)
            || !(rows..=self.chunk_height).contains(&height)
        {
            return Err(faults::damaged(
                "TIFF",
                "a LERC block is not of the size that its header says",
            ));
        }
        lerc::band(&blob, band, nodata)
    }

    /// At least `rows` rows of a chunk.
    fn unpack(&self, chunk: &[u8], rows: usize) -> Result<Vec<u8>> {
        let whole = self.bytes_in_rows(self.chunk_height).min(MOST_CHUNK_BYTES) as usize;
        let most = whole + MOST_PADDING_BYTES;
        let bytes = self.compression.unpack(chunk, most + 1);
        let bytes = bytes.map_err(|cause| faults::damaged("TIFF", cause))?;
        if (bytes.len() as u64) < self.bytes_in_rows(rows) {
            return Err(faults::too_little_data(self.width, self.height));
        }
        let has_part_of_a_row =
            bytes.len() as u64 % self.bytes_in_rows(1) > MOST_PADDING_BYTES as u64;
        if bytes.len() > most || has_part_of_a_row {
            return Err(faults::damaged("TIFF", "it holds more samples than its header says"));
        }
        Ok(bytes)
    }
}

fn sample_type(format: u64, bits: u64) -> Result<SampleType> {
    match (format, bits) {
        (1, 1..=8) => Ok(SampleType::U8),
        (1, 9..=16) => Ok(SampleType::U16),
        (1, 17..=23 | 25..=32) => Ok(SampleType::U32),
        (1, 64) => Ok(SampleType::U64),
        (2, 8) => Ok(SampleType::I8),
        (2, 16) => Ok(SampleType::I16),
        (2, 32) => Ok(SampleType::I32),
        (2, 64) => Ok(SampleType::I64),
        (3, 16) => Ok(SampleType::F16),
        (3, 32) => Ok(SampleType::F32),
        (3, 64) => Ok(SampleType::F64),
        (1..=3, _) => Err(faults::unsupported(format!("{bits}-bit samples"))),
        _ => Err(faults::unsupported("complex or untyped samples")),
    }
}
