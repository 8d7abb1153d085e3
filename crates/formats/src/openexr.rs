//! Reads one channel of an OpenEXR image as metres.

use crate::faults;
use crate::opened::{Decoded, Facts, Numbers, Opened};
use crate::sample::to_sample;
use exr::block::chunk::Chunk;
use exr::block::lines::LineRef;
use exr::block::{UncompressedBlock, reader::Reader};
use exr::compression::Compression;
use exr::meta::attribute::{ChannelList, SampleType};
use exr::prelude::{Vec2, f16};
use landwright_core::{Error, Raster, Result};
use std::io::Cursor;

pub fn open(bytes: &[u8]) -> Result<Opened<'static>> {
    let reader = Reader::read_from_buffered(Cursor::new(bytes), false).map_err(fault)?;
    let meta_data = reader.meta_data().clone();
    let header = meta_data.headers.first().ok_or_else(faults::empty)?;
    let Vec2(width, height) = header.layer_size;
    let (width, height) = faults::checked_size(width as u64, height as u64)?;
    let channel = height_channel(&header.channels)?;
    if matches!(header.compression, Compression::DWAA(_) | Compression::DWAB(_)) {
        // The library's decoder trusts the sizes in a block, so a damaged one exhausts memory.
        return Err(fault(exr::error::Error::NotSupported("lossy DWA compression".into())));
    }
    let stored_bytes = (width * height) as u64 * header.channels.bytes_per_pixel as u64;
    if stored_bytes > bytes.len() as u64 * greatest_expansion(header.compression) {
        return Err(faults::too_little_data(width, height));
    }
    let chunks = reader.all_chunks(false).and_then(Iterator::collect::<exr::error::Result<_>>);
    let chunks: Vec<Chunk> = chunks.map_err(fault)?;

    let mut samples = Raster::filled(width, height, f32::NAN);
    let mut samples_read = 0;
    for chunk in chunks.into_iter().filter(|chunk| chunk.layer_index == 0) {
        let block = UncompressedBlock::decompress_chunk(chunk, &meta_data, true).map_err(fault)?;
        let is_full_size = block.index.level == Vec2(0, 0);
        let lines = block.lines(&header.channels);
        for line in lines.filter(|line| is_full_size && line.location.channel == channel) {
            let Vec2(x, y) = line.location.position;
            let start = y * width + x;
            let row = samples.values.get_mut(start..start + line.location.sample_count);
            let row =
                row.ok_or_else(|| faults::damaged("EXR", "a block lies outside the image"))?;
            read_line(line, header.channels.list[channel].sample_type, row).map_err(fault)?;
            samples_read += row.len();
        }
    }
    if samples_read != width * height {
        return Err(faults::too_little_data(width, height));
    }
    Ok(Opened::decoded(Decoded::new(samples, Numbers::Heights), Facts::default()))
}

fn read_line(line: LineRef, sample: SampleType, row: &mut [f32]) -> exr::error::UnitResult {
    fn fill<T: exr::io::Data + Into<f64>>(
        line: LineRef,
        row: &mut [f32],
    ) -> exr::error::UnitResult {
        for (sample, stored) in row.iter_mut().zip(line.read_samples::<T>()) {
            *sample = to_sample(stored?.into(), None);
        }
        Ok(())
    }
    match sample {
        SampleType::F16 => fill::<f16>(line, row),
        SampleType::F32 => fill::<f32>(line, row),
        SampleType::U32 => fill::<u32>(line, row),
    }
}

fn height_channel(channels: &ChannelList) -> Result<usize> {
    let named = |name: &str| channels.list.iter().position(|channel| channel.name.eq(name));
    named("Y").or(named("R")).or((channels.list.len() == 1).then_some(0)).ok_or_else(|| {
        Error::input(
            format!("none of the image's {} channels is called Y or R", channels.list.len()),
            "export the heights as the only channel, or as grey or RGB",
        )
    })
}

/// A bound on the bytes that one stored byte can stand for.
fn greatest_expansion(compression: Compression) -> u64 {
    match compression {
        Compression::Uncompressed => 1,
        Compression::RLE => 64,
        Compression::ZIP1 | Compression::ZIP16 => faults::DEFLATE_EXPANSION,
        // The others shrink the data once more before they pack it.
        _ => 64 * faults::DEFLATE_EXPANSION,
    }
}

fn fault(error: exr::error::Error) -> Error {
    match error {
        exr::error::Error::NotSupported(what) => Error::input(
            format!("the image uses a feature of EXR that is not read: {what}"),
            "export it as a flat image with ZIP compression",
        ),
        cause => faults::damaged("EXR", cause),
    }
}
