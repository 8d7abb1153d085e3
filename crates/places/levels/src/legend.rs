//! The classes of a level's tiles, as a recipe names them.

use landwright_core::{Class, Result, hash, suggest};
use landwright_graph::Context;
/// With a level's own kinds of voxel, they fill one palette.
const MOST_CLASSES: usize = 230;

const USUAL_COLOURS: [(&str, u32); 9] = [
    ("water", 0x4f94c4),
    ("lava", 0xe8642c),
    ("moss", 0x7fa04e),
    ("rubble", 0x9a9084),
    ("sand", 0xe0c683),
    ("ice", 0xa9dcec),
    ("mud", 0x80643f),
    ("fungus", 0xa678b8),
    ("ore", 0xd1a03a),
];

/// Adds classes to a legend, and returns their numbers.
pub fn enter(
    classes: &[String],
    colours: Option<&[String]>,
    legend: &mut Vec<Class>,
    cx: &Context,
) -> Result<Vec<u8>> {
    if colours.is_some_and(|colours| colours.len() != classes.len()) {
        let help = format!("list {}", classes.len());
        return Err(cx.invalid("class_colors", "there is not one colour for each class", help));
    }
    let mut numbers = Vec::new();
    for (index, name) in classes.iter().enumerate() {
        if name.is_empty() || name.len() > 200 || name.contains(char::is_control) {
            let message = "a class has no name, or more than one short line";
            return Err(cx.invalid("classes", message, "list names such as [\"water\", \"moss\"]"));
        }
        let usual = USUAL_COLOURS.iter().find(|(known, _)| name.eq_ignore_ascii_case(known));
        let rgb = match colours.map(|colours| &colours[index]) {
            Some(text) => {
                let digits = text
                    .strip_prefix('#')
                    .filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
                digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).ok_or_else(|| {
                    let help = "write \"#rrggbb\"";
                    cx.invalid("class_colors", format!("`{text}` is not a colour"), help)
                })?
            }
            None => {
                usual.map_or((hash::salted(0, name) as u32 & 0x7f7f7f) + 0x505050, |&(_, rgb)| rgb)
            }
        };
        let colour = (rgb << 8 | 0xff).to_be_bytes();
        match legend.iter_mut().find(|class| class.name == *name) {
            Some(known) if colours.is_some() => known.colour = colour,
            Some(_) => {}
            None => legend.push(Class { name: name.clone(), colour }),
        }
        if legend.len() > MOST_CLASSES {
            let message = format!("the level would have more than {MOST_CLASSES} classes");
            return Err(cx.invalid("classes", message, "use fewer"));
        }
        numbers.extend(number(legend, name));
    }
    Ok(numbers)
}

/// The numbers of each pair, which is written as `water/lava`.
pub fn pairs(pairs: &[String], legend: &[Class], cx: &Context) -> Result<Vec<[u8; 2]>> {
    let find = |name: &str| {
        number(legend, name.trim()).ok_or_else(|| {
            let help = suggest(name.trim(), legend.iter().map(|class| class.name.as_str()));
            cx.invalid("apart", format!("there is no class `{}`", name.trim()), help)
        })
    };
    let pair = |text: &String| match text.split_once('/') {
        Some((a, b)) => Ok([find(a)?, find(b)?]),
        None => Err(cx.invalid(
            "apart",
            format!("`{text}` is not a pair"),
            "write two classes, such as \"water/lava\"",
        )),
    };
    pairs.iter().filter(|text| !text.is_empty()).map(pair).collect()
}

fn number(legend: &[Class], name: &str) -> Option<u8> {
    legend.iter().position(|class| class.name == name).map(|index| index as u8 + 1)
}
