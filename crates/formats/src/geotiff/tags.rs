//! The tags of a TIFF file's first image, with faults turned into errors for users.

use crate::{ByteOrder, faults};
use landwright_core::{Error, Result};
use std::io::Cursor;
use tiff::decoder::{Decoder, Limits, ifd::Value};
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

/// How many images are checked for a cut. Overviews and their masks number a few dozen at most.
const MOST_IMAGES_CHECKED: usize = 64;

pub struct Tags<'a> {
    decoder: Decoder<Cursor<&'a [u8]>>,
    file_length: usize,
}

impl<'a> Tags<'a> {
    /// Refuses a file that is cut anywhere, even in an overview that would not be read.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut tags = Self::at_first_image(bytes)?;
        for _ in 0..MOST_IMAGES_CHECKED {
            tags.check_whole()?;
            match tags.decoder.more_images().then(|| tags.decoder.next_image()) {
                Some(Ok(())) => {}
                Some(Err(TiffError::IoError(_))) => return Err(faults::cut_short()),
                _ => break,
            }
        }
        Self::at_first_image(bytes)
    }

    /// The image that masks the first, as GDAL writes one: of the same size, and marked as a mask.
    pub fn of_mask(bytes: &'a [u8]) -> Result<Option<Self>> {
        const FULL_SIZE_MASK: u64 = 4;
        let mut tags = Self::at_first_image(bytes)?;
        for _ in 0..MOST_IMAGES_CHECKED {
            if !tags.decoder.more_images() || tags.decoder.next_image().is_err() {
                break;
            }
            if tags.integer(Tag::NewSubfileType)? == Some(FULL_SIZE_MASK) {
                return tags.check_whole().map(|()| Some(tags));
            }
        }
        Ok(None)
    }

    fn at_first_image(bytes: &'a [u8]) -> Result<Self> {
        let mut limits = Limits::default();
        // No tag can have more values than the file has bytes.
        limits.decoding_buffer_size = bytes.len().saturating_mul(size_of::<Value>());
        let decoder = Decoder::new(Cursor::new(bytes)).map_err(fault)?.with_limits(limits);
        Ok(Self { decoder, file_length: bytes.len() })
    }

    fn check_whole(&mut self) -> Result<()> {
        let is_cut = |tag: TiffResult<_>| matches!(tag, Err(TiffError::IoError(_)));
        let file_length = self.file_length as u64;
        let runs_past = |&(start, length): &(u64, u64)| start.saturating_add(length) > file_length;
        if self.decoder.tag_iter().any(is_cut) || self.chunks()?.iter().any(runs_past) {
            return Err(faults::cut_short());
        }
        Ok(())
    }

    pub fn byte_order(&self) -> ByteOrder {
        match self.decoder.byte_order() {
            tiff::tags::ByteOrder::LittleEndian => ByteOrder::Little,
            tiff::tags::ByteOrder::BigEndian => ByteOrder::Big,
        }
    }

    pub fn is_tiled(&self) -> bool {
        self.decoder.get_chunk_type() == tiff::decoder::ChunkType::Tile
    }

    /// The offset and length of each strip or tile.
    pub fn chunks(&mut self) -> Result<Vec<(u64, u64)>> {
        let (starts, lengths) = if self.is_tiled() {
            (Tag::TileOffsets, Tag::TileByteCounts)
        } else {
            (Tag::StripOffsets, Tag::StripByteCounts)
        };
        Ok(self.integers(starts)?.into_iter().zip(self.integers(lengths)?).collect())
    }

    /// A tag's values; none if it is absent.
    pub fn integers<T: TryFrom<u64>>(&mut self, tag: Tag) -> Result<Vec<T>> {
        Ok(self.decoder.find_tag_unsigned_vec(tag).map_err(fault)?.unwrap_or_default())
    }

    /// A tag's first value.
    pub fn integer(&mut self, tag: Tag) -> Result<Option<u64>> {
        Ok(self.integers(tag)?.first().copied())
    }

    pub fn numbers(&mut self, tag: Tag) -> Result<Vec<f64>> {
        let value = self.decoder.find_tag(tag).map_err(fault)?;
        value.map_or(Ok(Vec::new()), Value::into_f64_vec).map_err(fault)
    }

    /// A tag's bytes. Text is read this way, since it is often not the ASCII that TIFF demands.
    pub fn bytes(&mut self, tag: Tag) -> Result<Vec<u8>> {
        let tag = Tag::from_u16_exhaustive(tag.to_u16());
        let mut directory = self.decoder.image_ifd();
        let length = directory.find_entry(tag).map_or(0, |entry| entry.count());
        if length > self.file_length as u64 {
            return Err(faults::cut_short());
        }
        let mut bytes = vec![0; length as usize];
        directory.find_tag_bytes(tag, &mut bytes, 0).map_err(fault)?;
        Ok(bytes)
    }

    pub fn text(&mut self, tag: Tag) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(tag)?).trim_end_matches('\0').into())
    }
}

fn fault(error: TiffError) -> Error {
    match error {
        TiffError::IoError(_) | TiffError::LimitsExceeded => faults::cut_short(),
        TiffError::UnsupportedError(what) => faults::unsupported(format!("this TIFF ({what})")),
        TiffError::FormatError(cause) => faults::damaged("TIFF", cause),
        cause => faults::damaged("TIFF", cause),
    }
}
