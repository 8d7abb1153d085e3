//! Draws and summaries that several searches use.

use landwright_core::hash::Dice;

/// Nearly normal, with a deviation of 1.
pub fn bell(dice: &mut Dice) -> f64 {
    2.0 * (dice.roll() + dice.roll() + dice.roll()) - 3.0
}

/// Pearson's coefficient, or 1 if either is constant.
pub fn correlation(pairs: impl Iterator<Item = (f32, f32)>) -> f64 {
    let [count, a, b, aa, bb, ab] = pairs.fold([0.0; 6], |sums, (a, b)| {
        let (a, b) = (f64::from(a), f64::from(b));
        let terms = [1.0, a, b, a * a, b * b, a * b];
        std::array::from_fn(|index| sums[index] + terms[index])
    });
    let scale = (count * aa - a * a) * (count * bb - b * b);
    if scale > 0.0 { (count * ab - a * b) / scale.sqrt() } else { 1.0 }
}

/// By what share the greatest exceeds the least.
pub fn spread(values: impl Iterator<Item = f64>) -> f64 {
    let (least, most) =
        values.fold((f64::MAX, 0.0), |(least, most), value| (value.min(least), value.max(most)));
    (most - least) / least.max(1e-9)
}
