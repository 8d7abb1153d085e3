//! Randomness by hashing: a draw depends on its seed and its place, never on earlier draws.

/// The finaliser of SplitMix64 (Steele, Lea and Flood 2014): a bijection that mixes every bit.
#[inline]
pub fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// A new seed for item `index` of `seed`. Neighbouring seeds share no items.
#[inline]
pub fn derive(seed: u64, index: u64) -> u64 {
    mix(mix(seed.wrapping_add(0x9e37_79b9_7f4a_7c15)) ^ index)
}

/// A new seed for the part of `seed` that is called `salt`.
pub fn salted(seed: u64, salt: &str) -> u64 {
    salt.bytes().fold(derive(seed, salt.len() as u64), |seed, byte| derive(seed, byte.into()))
}

/// A number in [0, 1) from a hash.
#[inline]
pub fn unit(hash: u64) -> f32 {
    (hash >> 40) as f32 / (1 << 24) as f32
}

/// Draws one after another, for work that is done in one order by one thread.
pub struct Dice(pub u64);

impl Dice {
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = derive(self.0, 1);
        self.0
    }

    /// From 0 up to 1.
    #[inline]
    pub fn roll(&mut self) -> f64 {
        unit(self.bits()).into()
    }

    #[inline]
    pub fn within(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.roll()
    }

    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
    }
}

/// For loops that are vectorised.
#[inline(always)]
pub fn mix32(bits: u32) -> u32 {
    crate::real::Bits::<f32>::from(bits).mixed().0.to_bits()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_seed_bit_flips_half_the_result() {
        for bit in 0..64 {
            let flips = |seed| (salted(seed, "a") ^ salted(seed ^ (1 << bit), "a")).count_ones();
            let mean = (0..400).map(|n| flips(mix(n))).sum::<u32>() as f32 / 400.0;
            assert!((mean - 32.0).abs() < 1.0, "bit {bit} flips {mean}");
        }
    }
}
