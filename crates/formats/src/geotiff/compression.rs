//! Undoes the compression of a strip or tile, and the prediction that went before it.

use crate::{ByteOrder, faults};
use landwright_core::Result;
use std::io::{self, Read};
use weezl::{BitOrder, LzwStatus};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    None,
    Lzw,
    Deflate,
    PackBits,
    Zstandard,
}

impl Compression {
    pub fn from_tag(code: u64) -> Result<Self> {
        match code {
            1 => Ok(Self::None),
            5 => Ok(Self::Lzw),
            8 | 32946 => Ok(Self::Deflate),
            32773 => Ok(Self::PackBits),
            50000 => Ok(Self::Zstandard),
            6 | 7 => Err(faults::unsupported("JPEG compression")),
            34925 => Err(faults::unsupported("LZMA compression")),
            _ => Err(faults::unsupported(format!("TIFF compression {code}"))),
        }
    }

    /// What lies around a LERC block, by the second number of its tag.
    pub fn around_lerc(code: u64) -> Result<Self> {
        let known = [Self::None, Self::Deflate, Self::Zstandard].get(code as usize).copied();
        known.ok_or_else(|| faults::unsupported(format!("LERC within compression {code}")))
    }

    /// A bound on the bytes that one stored byte can stand for.
    pub fn greatest_expansion(self) -> u64 {
        match self {
            Self::None => 1,
            Self::PackBits => 64,
            Self::Deflate => faults::DEFLATE_EXPANSION,
            Self::Lzw => 1 << 12,
            Self::Zstandard => 1 << 15,
        }
    }

    /// The bytes that `stored` stands for. It may stop early once it has `enough` of them.
    pub fn unpack(self, stored: &[u8], enough: usize) -> io::Result<Vec<u8>> {
        let drain = |source: &mut dyn Read| {
            let mut bytes = Vec::new();
            source.take(enough as u64).read_to_end(&mut bytes).map(|_| bytes)
        };
        match self {
            Self::None => Ok(stored.into()),
            Self::Lzw => unpack_lzw(stored, enough),
            Self::Deflate => drain(&mut flate2::bufread::ZlibDecoder::new(stored)),
            Self::PackBits => Ok(unpack_runs(stored, enough)),
            Self::Zstandard => {
                let decoder = ruzstd::decoding::StreamingDecoder::new(stored);
                drain(&mut decoder.map_err(io::Error::other)?)
            }
        }
    }
}

/// Accepts a stream with no end code, as libtiff does.
fn unpack_lzw(mut stored: &[u8], enough: usize) -> io::Result<Vec<u8>> {
    let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(BitOrder::Msb, 8);
    let (mut bytes, mut buffer) = (Vec::new(), [0; 1 << 14]);
    while bytes.len() < enough {
        let step = decoder.decode_bytes(stored, &mut buffer);
        stored = &stored[step.consumed_in..];
        bytes.extend_from_slice(&buffer[..step.consumed_out]);
        let is_done = matches!(step.status.map_err(io::Error::other)?, LzwStatus::Done);
        if is_done || step.consumed_in + step.consumed_out == 0 {
            break;
        }
    }
    Ok(bytes)
}

fn unpack_runs(stored: &[u8], enough: usize) -> Vec<u8> {
    let (mut bytes, mut stored) = (Vec::new(), stored.iter().copied());
    while let Some(header) = stored.next().filter(|_| bytes.len() < enough) {
        match usize::from(header) {
            literal @ ..128 => bytes.extend(stored.by_ref().take(literal + 1)),
            128 => {}
            run => {
                bytes.extend(stored.next().iter().flat_map(|&b| std::iter::repeat_n(b, 257 - run)))
            }
        }
    }
    bytes
}

/// How each row was turned into differences, which compress better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predictor {
    None,
    /// Each sample less the one to its west, as integers.
    Samples,
    /// The samples' bytes sorted by significance, then each byte less the one before.
    Bytes,
}

impl Predictor {
    /// Restores a row, whose pixels have `bands` samples of `size` bytes, to the file's order.
    pub fn undo(self, row: &mut [u8], size: usize, bands: usize, order: ByteOrder) {
        match (self, size) {
            (Self::None, _) => {}
            (Self::Samples, 1) => accumulate::<1>(row, bands, order),
            (Self::Samples, 2) => accumulate::<2>(row, bands, order),
            (Self::Samples, 4) => accumulate::<4>(row, bands, order),
            (Self::Samples, _) => accumulate::<8>(row, bands, order),
            (Self::Bytes, _) => {
                accumulate::<1>(row, bands, order);
                let planes = row.to_vec();
                for (rank, plane) in planes.chunks(planes.len() / size).enumerate() {
                    let byte = if order == ByteOrder::Big { rank } else { size - 1 - rank };
                    row.chunks_mut(size).zip(plane).for_each(|(sample, &b)| sample[byte] = b);
                }
            }
        }
    }
}

/// Adds to each integer the one `distance` before it.
fn accumulate<const BYTES: usize>(row: &mut [u8], distance: usize, order: ByteOrder) {
    let (integers, _) = row.as_chunks_mut::<BYTES>();
    let shift = |byte: usize| 8 * if order == ByteOrder::Big { BYTES - 1 - byte } else { byte };
    let value =
        |bytes: [u8; BYTES]| (0..BYTES).fold(0, |n, at| n | u64::from(bytes[at]) << shift(at));
    for at in distance..integers.len() {
        let sum = value(integers[at]).wrapping_add(value(integers[at - distance]));
        integers[at] = std::array::from_fn(|byte| (sum >> shift(byte)) as u8);
    }
}
