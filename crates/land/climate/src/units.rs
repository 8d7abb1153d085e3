//! Refuses a temperature or a rainfall that is plainly in other units.

use crate::table::{Row, Table};
use landwright_core::Result;
use landwright_field::Field;
use landwright_graph::Context;
use landwright_landforms::{Cells, Domain, on_lattice};

/// The cells across the world at which a field is looked at.
const LOOK: usize = 32;

/// No place on Earth has a mean above 35 °C.
const HOTTEST_C: f32 = 50.0;

/// Even the driest desert has places with more rain, and no region has so much everywhere.
pub const RAIN_MM: [f32; 2] = [12.0, 30_000.0];

/// The least and greatest of a field in the default view. A rehearsal knows them only of a constant,
/// and an endless world does not simulate that view just for a look.
fn range(field: &Field, is_rehearsal: bool, cx: &Context) -> Result<Option<(f32, f32)>> {
    if is_rehearsal || field.as_constant().is_some() || cx.frame.is_endless && field.may_simulate()
    {
        return Ok(field.as_constant().map(|value| (value, value)));
    }
    on_lattice!(Domain::of(Some(cx.frame.across_for(LOOK)), field, cx)?, |lattice| Ok(lattice
        .sample_one(field, cx)?
        .range()))
}

/// Checks the parameters `temperature` and `rain`.
pub fn check(
    [temperature, rain]: [Option<&Field>; 2],
    is_rehearsal: bool,
    cx: &Context,
) -> Result<()> {
    let range =
        |field: Option<&Field>| field.map_or(Ok(None), |field| range(field, is_rehearsal, cx));
    if let Some((low, high)) =
        range(temperature)?.filter(|&(low, high)| high > HOTTEST_C || low < -273.0)
    {
        let (value, guess, mend) = match high {
            150.0.. => (high, "kelvin", "subtract 273.15"),
            HOTTEST_C.. => (high, "°F", "subtract 32, and divide by 1.8"),
            _ => (low, "tenths of a degree", "divide by 10"),
        };
        let message =
            format!("`temperature` cannot be {value:.0}: it is in °C, and this looks like {guess}");
        return Err(cx.invalid("temperature", message, mend));
    }
    let fault = |value: f32, guess: &str, mend: &str| {
        Err(cx.invalid(
            "rain",
            format!("`rain` cannot be {value}: it is in mm a year, and this looks like {guess}"),
            mend,
        ))
    };
    match range(rain)? {
        Some((_, high)) if high < 0.0 => fault(high, "a deficit", "use 0 or more"),
        Some((_, high)) if high > 0.0 && high < RAIN_MM[0] => fault(
            high,
            "metres a year, or mm a day",
            "multiply by 1000, or by 365; for no rain at all, write 0",
        ),
        Some((low, _)) if low > RAIN_MM[1] => fault(low, "tenths of a millimetre", "divide by 10"),
        _ => Ok(()),
    }
}

/// Checks a table of biomes against whether a `temperature` and a `rain` are given.
pub fn check_table(table: &Table, is_given: [bool; 2], cx: &Context) -> Result<()> {
    if let Some(&most) = table.cuts[3].last().filter(|&&most| most > 0.0 && most < RAIN_MM[0]) {
        let message = format!(
            "the table's `rain` ends at {most}: it is in mm a year, and this looks like metres"
        );
        return Err(cx.invalid("table", message, "multiply by 1000"));
    }
    for (axis, is_given) in [2, 3].into_iter().zip(is_given) {
        if !is_given && !table.cuts[axis].is_empty() {
            let (name, ..) = Row::AXES[axis];
            let help = format!("add `{name} = ...`, from a `climate` node");
            return Err(cx.invalid("table", format!("this table needs `{name}`"), help));
        }
    }
    Ok(())
}
