//! Lengths as people type and read them.

pub const MILE_M: f64 = 1609.344;
pub const FOOT_M: f64 = 0.3048;

const UNITS: [(&[&str], f64); 4] = [
    (&["m", "metre", "metres", "meter", "meters"], 1.0),
    (&["km", "kilometre", "kilometres", "kilometer", "kilometers"], 1000.0),
    (&["mi", "mile", "miles"], MILE_M),
    (&["ft", "foot", "feet"], FOOT_M),
];

/// The metres in a number with its unit, such as `150 mi`.
pub fn parse(text: &str) -> Option<f64> {
    let text = text.trim();
    let number = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let unit = text[number.len()..].to_lowercase();
    let (_, unit_m) = UNITS.iter().find(|(names, _)| names.contains(&unit.as_str()))?;
    Some(number.trim_end().parse::<f64>().ok()? * unit_m)
}

/// The long unit and the short one that a reader wants, each with its metres and its sign.
pub fn units(uses_miles: bool) -> [(f64, &'static str); 2] {
    if uses_miles { [(MILE_M, "mi"), (FOOT_M, "ft")] } else { [(1000.0, "km"), (1.0, "m")] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_needs_a_number_and_a_known_unit() {
        assert_eq!(
            ["2km", " 2e3 M ", "1.25 miles", "-10ft"].map(parse),
            [2000.0, 2000.0, 2011.68, -3.048].map(Some)
        );
        assert_eq!(["2", "km", "2 leagues", "1,5 km", "x + 2 m"].map(parse), [None; 5]);
    }
}
