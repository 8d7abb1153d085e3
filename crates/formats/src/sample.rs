//! Binary numbers to samples.

use crate::ByteOrder;
use half::f16;

/// How a number is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleType {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F16,
    F32,
    F64,
}

impl SampleType {
    pub fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    /// The greatest value, for the types in which pictures are stored.
    pub fn white(self) -> Option<f32> {
        match self {
            Self::U8 => Some(u8::MAX.into()),
            Self::U16 => Some(u16::MAX.into()),
            _ => None,
        }
    }
}

/// Reads numbers of one type.
#[derive(Clone, Copy, Debug)]
pub struct SampleReader {
    pub sample: SampleType,
    pub order: ByteOrder,
    pub nodata: Option<f64>,
}

impl SampleReader {
    /// Fills `out` from the numbers that start every `stride` bytes.
    pub fn read(&self, bytes: &[u8], stride: usize, out: &mut [f32]) {
        macro_rules! read_as {
            ($type:ty, $widen:expr) => {
                self.convert(bytes, stride, out, |little| $widen(<$type>::from_le_bytes(little)))
            };
        }
        match self.sample {
            SampleType::U8 => read_as!(u8, f64::from),
            SampleType::I8 => read_as!(i8, f64::from),
            SampleType::U16 => read_as!(u16, f64::from),
            SampleType::I16 => read_as!(i16, f64::from),
            SampleType::U32 => read_as!(u32, f64::from),
            SampleType::I32 => read_as!(i32, f64::from),
            SampleType::U64 => read_as!(u64, |number| number as f64),
            SampleType::I64 => read_as!(i64, |number| number as f64),
            SampleType::F16 => read_as!(f16, f64::from),
            SampleType::F32 => read_as!(f32, f64::from),
            SampleType::F64 => read_as!(f64, f64::from),
        }
    }

    /// All of `bytes`, as numbers with no gaps between them.
    pub fn read_all(&self, bytes: &[u8]) -> Vec<f32> {
        let mut values = vec![0.0; bytes.len() / self.sample.bytes()];
        self.read(bytes, self.sample.bytes(), &mut values);
        values
    }

    fn convert<const BYTES: usize>(
        &self,
        bytes: &[u8],
        stride: usize,
        out: &mut [f32],
        from_little: impl Fn([u8; BYTES]) -> f64,
    ) {
        // Nodata is declared in decimal, so it must be rounded as the samples were.
        let nodata = self.nodata.map(|nodata| match self.sample {
            SampleType::F16 => f16::from_f64(nodata).into(),
            SampleType::F32 => (nodata as f32).into(),
            _ => nodata,
        });
        for (sample, stored) in out.iter_mut().zip(bytes.chunks(stride)) {
            let mut stored: [u8; BYTES] = std::array::from_fn(|byte| stored[byte]);
            if self.order == ByteOrder::Big {
                stored.reverse();
            }
            *sample = to_sample(from_little(stored), nodata);
        }
    }
}

/// The number as a sample: NaN, always with the same bits, if it is nodata or not finite.
#[inline]
pub fn to_sample(number: f64, nodata: Option<f64>) -> f32 {
    let sample = number as f32;
    if sample.is_finite() && Some(number) != nodata { sample } else { f32::NAN }
}
