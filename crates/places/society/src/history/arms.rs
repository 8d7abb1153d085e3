//! Coats of arms. Metal never lies on metal, nor colour on colour.

use crate::{Reason, Settlement};
use landwright_core::hash::Dice;
use std::collections::BTreeSet;
use strum::VariantArray;

/// After so many draws that others bear, any charge will do, and after twice as many a repeat.
const PATIENCE: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Tincture {
    Or,
    Argent,
    Gules,
    Azure,
    Vert,
    Sable,
    Purpure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Ordinary {
    Fess,
    #[strum(serialize = "fess wavy")]
    Wavy,
    Chevron,
    Pale,
    Bend,
    Cross,
    Chief,
    Bordure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Charge {
    Crown,
    Sword,
    Mullet,
    Crescent,
    Lozenge,
    Tower,
    Anchor,
    Fish,
    Bridge,
    Garb,
    Tree,
    Hammer,
    Horseshoe,
    Cup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arms {
    pub field: Tincture,
    pub ordinary: Option<(Ordinary, Tincture)>,
    /// They lie on the field.
    pub charge: (Charge, Tincture),
    pub count: usize,
}

impl Charge {
    pub(super) const NOBLE: [Self; 5] =
        [Self::Crown, Self::Sword, Self::Mullet, Self::Crescent, Self::Tower];

    /// Those that tell of a place.
    pub(super) fn suiting(own: &Settlement, goods: &[&str]) -> Vec<Self> {
        let reason = [Self::Lozenge, Self::Anchor, Self::Bridge, Self::Tower][own.reason as usize];
        let of_good = |good: &&str| match *good {
            "fish" => Some(Self::Fish),
            "grain" | "flax" => Some(Self::Garb),
            "timber" | "charcoal" => Some(Self::Tree),
            "iron" | "copper" | "silver" | "lead" | "stone" => Some(Self::Hammer),
            "horses" | "cattle" => Some(Self::Horseshoe),
            "wine" | "honey" => Some(Self::Cup),
            _ => None,
        };
        let own = Vec::from_iter(
            goods
                .iter()
                .filter_map(of_good)
                .chain((own.reason != Reason::Market).then_some(reason)),
        );
        if own.is_empty() { vec![reason, Self::Mullet] } else { own }
    }
}

impl Arms {
    pub(super) fn new(charges: &[Charge], borne: &mut BTreeSet<Self>, mut dice: Dice) -> Self {
        let mut draw = |attempt: usize| {
            let (metals, colours) = Tincture::VARIANTS.split_at(2);
            let (fields, others) =
                if dice.below(3) == 0 { (metals, colours) } else { (colours, metals) };
            let [field, first, second] =
                [fields, others, others].map(|all| all[dice.below(all.len())]);
            let ordinary =
                Ordinary::VARIANTS.get(dice.below(Ordinary::VARIANTS.len() + 2)).copied();
            let count = match ordinary {
                Some(Ordinary::Fess | Ordinary::Wavy | Ordinary::Chevron) => 3,
                Some(Ordinary::Pale | Ordinary::Bend) => 2,
                Some(Ordinary::Cross) => 4,
                Some(Ordinary::Chief | Ordinary::Bordure) => 1,
                None => [1, 3][dice.below(2)],
            };
            let charges = if attempt < PATIENCE { charges } else { Charge::VARIANTS };
            Self {
                field,
                ordinary: ordinary.map(|own| (own, first)),
                charge: (charges[dice.below(charges.len())], second),
                count,
            }
        };
        (0..2 * PATIENCE).map(&mut draw).find(|arms| borne.insert(*arms)).unwrap_or_else(|| draw(0))
    }

    pub fn blazon(&self) -> String {
        let (field, (charge, tincture)) = (self.field.to_string(), self.charge);
        let charges = match (self.count, charge) {
            (1, Charge::Anchor) => "an anchor".into(),
            (1, _) => format!("a {charge}"),
            (count, _) => format!(
                "{} {charge}{}",
                ["two", "three", "four"][count - 2],
                if charge == Charge::Fish { "" } else { "s" }
            ),
        };
        // A tincture that two things share is named once, after both.
        let unless_shared =
            |own: Tincture| if own == tincture { String::new() } else { format!(" {own}") };
        let rest = match self.ordinary {
            None => format!("{charges} {tincture}"),
            Some((edge @ (Ordinary::Chief | Ordinary::Bordure), own)) => {
                let first = if own == tincture { String::new() } else { format!(" {tincture}") };
                format!(
                    "{charges}{first} {} a {edge} {own}",
                    if edge == Ordinary::Chief { "and" } else { "within" }
                )
            }
            Some((ordinary, own)) => {
                format!("a {ordinary}{} between {charges} {tincture}", unless_shared(own))
            }
        };
        format!("{}{}, {rest}", field[..1].to_uppercase(), &field[1..])
    }
}
