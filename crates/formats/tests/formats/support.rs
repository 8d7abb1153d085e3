//! Makes small elevation files, without the crate's own writers.

use landwright_core::{Result, hash};
use landwright_formats::{Elevation, ReadOptions, read_elevation};
use std::collections::BTreeMap;
use std::io::{Cursor, Write};

pub const WIDTH: usize = 21;
pub const HEIGHT: usize = 18;

/// Lopsided whole metres, some below 0.
pub fn heights() -> Vec<f32> {
    let height =
        |at: usize| 9 * (at % WIDTH) + 31 * (at / WIDTH) + hash::mix(at as u64) as usize % 7;
    (0..WIDTH * HEIGHT).map(|at| height(at) as f32 - 40.0).collect()
}

pub fn read(name: &str, bytes: &[u8]) -> Result<Elevation> {
    read_with(name, bytes, ReadOptions::default(), ("", ""))
}

pub fn read_with(
    name: &str,
    bytes: &[u8],
    options: ReadOptions,
    (extension, sidecar): (&str, &str),
) -> Result<Elevation> {
    read_elevation(name, bytes, &options, &mut |asked| {
        Ok((asked == extension).then(|| sidecar.into()))
    })
}

#[track_caller]
pub fn assert_refused<T>(outcome: Result<T>, words: &[&str]) {
    let message = outcome.err().expect("it should be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} not in:\n{message}");
}

#[derive(Clone, Debug)]
pub enum Field {
    Shorts(Vec<u16>),
    Longs(Vec<u32>),
    Doubles(Vec<f64>),
    Text(&'static str),
}

/// A TIFF file of [`heights`].
#[derive(Clone, Debug, Default)]
pub struct Tiff {
    pub is_float: bool,
    pub is_big_endian: bool,
    pub is_tiled: bool,
    pub is_predicted: bool,
    /// The code in the tag, with 0 for none.
    pub compression: u16,
    pub omits_first_chunk: bool,
    /// Added to the usual ones, or in their place.
    pub tags: Vec<(u16, Field)>,
}

impl Tiff {
    /// With cells of 30 units, and keys that each hold one code.
    pub fn placed(codes: &[[u16; 2]]) -> Self {
        let keys = codes.iter().flat_map(|&[key, code]| [key, 0, 1, code]);
        let directory = [1, 1, 0, codes.len() as u16].into_iter().chain(keys).collect();
        Self::default()
            .with(33550, Field::Doubles(vec![30.0, 30.0, 0.0]))
            .with(33922, Field::Doubles(vec![0.0, 0.0, 0.0, 5000.0, 9000.0, 0.0]))
            .with(34735, Field::Shorts(directory))
    }

    pub fn with(mut self, tag: u16, field: Field) -> Self {
        self.tags.push((tag, field));
        self
    }

    fn ordered<const N: usize>(&self, mut little: [u8; N]) -> [u8; N] {
        if self.is_big_endian {
            little.reverse();
        }
        little
    }

    fn row(&self, values: &[f32]) -> Vec<u8> {
        if self.is_float && self.is_predicted {
            let planes = (0..4).flat_map(|rank| values.iter().map(move |v| v.to_be_bytes()[rank]));
            return planes
                .scan(0, |last, b| Some(b.wrapping_sub(std::mem::replace(last, b))))
                .collect();
        }
        if self.is_float {
            return values.iter().flat_map(|value| self.ordered(value.to_le_bytes())).collect();
        }
        let before = |x: usize| if self.is_predicted && x > 0 { values[x - 1] } else { 0.0 };
        let integer = |x: usize| (values[x] - before(x)) as i16;
        (0..values.len()).flat_map(|x| self.ordered(integer(x).to_le_bytes())).collect()
    }

    fn compress(&self, bytes: Vec<u8>) -> Vec<u8> {
        let lzw = || weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
        match self.compression {
            5 => lzw().encode(&bytes).unwrap(),
            8 => {
                let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
                encoder.write_all(&bytes).unwrap();
                encoder.finish().unwrap()
            }
            32773 => {
                let run = |run: &[u8]| [(257 - run.len()) as u8, run[0]];
                bytes
                    .chunk_by(|a, b| a == b)
                    .flat_map(|same| same.chunks(128))
                    .flat_map(run)
                    .collect()
            }
            50000 => {
                let level = ruzstd::encoding::CompressionLevel::Fastest;
                ruzstd::encoding::compress_to_vec(&bytes[..], level)
            }
            _ => bytes,
        }
    }

    fn chunks(&self) -> Vec<Vec<u8>> {
        let heights = heights();
        let at = |x, y| if x < WIDTH && y < HEIGHT { heights[y * WIDTH + x] } else { 0.0 };
        let across = if self.is_tiled { 16 } else { WIDTH };
        let mut chunks = Vec::new();
        for top in (0..HEIGHT).step_by(16) {
            let bottom = if self.is_tiled { top + 16 } else { HEIGHT.min(top + 16) };
            for left in (0..WIDTH).step_by(across) {
                let row =
                    |y| self.row(&(left..left + across).map(|x| at(x, y)).collect::<Vec<_>>());
                chunks.push(self.compress((top..bottom).flat_map(row).collect()));
            }
        }
        if self.omits_first_chunk {
            chunks[0].clear();
        }
        chunks
    }

    pub fn bytes(&self) -> Vec<u8> {
        let chunks = self.chunks();
        let lengths: Vec<u32> = chunks.iter().map(|chunk| chunk.len() as u32).collect();
        let starts = (0..chunks.len()).map(|at| 8 + lengths[..at].iter().sum::<u32>()).collect();
        let (starts, lengths) = (Field::Longs(starts), Field::Longs(lengths));
        let short = |value: u16| Field::Shorts(vec![value]);
        let (bits, format) = if self.is_float { (32, 3) } else { (16, 2) };
        let mut tags = BTreeMap::from([
            (256, short(WIDTH as u16)),
            (257, short(HEIGHT as u16)),
            (258, short(bits)),
            (259, short(self.compression.max(1))),
            (262, short(1)),
            (317, short(if self.is_predicted { format } else { 1 })),
            (339, short(format)),
        ]);
        if self.is_tiled {
            tags.extend([(322, short(16)), (323, short(16)), (324, starts), (325, lengths)]);
        } else {
            tags.extend([(278, short(16)), (273, starts), (279, lengths)]);
        }
        tags.extend(self.tags.clone());
        self.assemble(&chunks.concat(), &tags)
    }

    fn assemble(&self, data: &[u8], tags: &BTreeMap<u16, Field>) -> Vec<u8> {
        let short = |value: &u16| self.ordered(value.to_le_bytes());
        let long = |value: &u32| self.ordered(value.to_le_bytes());
        let double = |value: &f64| self.ordered(value.to_le_bytes());
        let mark = if self.is_big_endian { b"MM" } else { b"II" };
        let mut file = [mark, &short(&42)[..], &long(&(8 + data.len() as u32)), data].concat();
        file.extend(short(&(tags.len() as u16)));
        let (mut heap, heap_start) = (Vec::new(), file.len() + 12 * tags.len() + 4);
        for (tag, field) in tags {
            let (kind, count, mut bytes): (u16, _, Vec<u8>) = match field {
                Field::Shorts(values) => (3, values.len(), values.iter().flat_map(short).collect()),
                Field::Longs(values) => (4, values.len(), values.iter().flat_map(long).collect()),
                Field::Doubles(values) => {
                    (12, values.len(), values.iter().flat_map(double).collect())
                }
                Field::Text(text) => (2, text.len() + 1, text.bytes().chain([0]).collect()),
            };
            if bytes.len() > 4 {
                let start = long(&((heap_start + heap.len()) as u32));
                heap.extend(std::mem::replace(&mut bytes, start.into()));
            }
            bytes.resize(4, 0);
            file.extend([&short(tag)[..], &short(&kind), &long(&(count as u32)), &bytes].concat());
        }
        [file, vec![0; 4], heap].concat()
    }
}

pub fn png(width: usize, colour: png::ColorType, depth: png::BitDepth, data: &[u8]) -> Vec<u8> {
    let height = data.len() * 8 / (width * colour.samples() * depth as usize);
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == png::ColorType::Indexed {
        encoder.set_palette(vec![200, 200, 200, 10, 10, 10]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

/// An image with [`heights`] in the first channel that is named, and 1 in the others.
pub fn exr(names: &[&str], is_half: bool, encoding: exr::image::Encoding) -> Vec<u8> {
    use exr::prelude::*;
    let channel = |(index, &name): (usize, &&str)| {
        let values = if index == 0 { heights() } else { vec![1.0; WIDTH * HEIGHT] };
        let halves = FlatSamples::F16(values.iter().copied().map(f16::from_f32).collect());
        AnyChannel::new(name, if is_half { halves } else { FlatSamples::F32(values) })
    };
    let channels = AnyChannels::sort(names.iter().enumerate().map(channel).collect());
    let mut file = Cursor::new(Vec::new());
    let image = Image::from_encoded_channels((WIDTH, HEIGHT), encoding, channels);
    image.write().to_buffered(&mut file).unwrap();
    file.into_inner()
}

/// A tile at 3 arc-seconds that is 0 but for 838 m in the north-west, and a void next to that.
pub fn hgt() -> Vec<u8> {
    let mut bytes = [838, i16::MIN].map(i16::to_be_bytes).concat();
    bytes.resize(2 * 1201 * 1201, 0);
    bytes
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(names: &[&str], bytes: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in names {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub const ASC: &str = "ncols 3\nnrows 2\nxllcorner 5000\nyllcorner 9000\ncellsize 30\n\
                       NODATA_value -9999\n1.5 2 3\n4 -9999 6\n";
