//! The tables that rooms are stocked from, as people type them.

use super::Furniture;
use crate::themed::Theme;
use landwright_core::hash::Dice;
use landwright_core::{Error, Location, Result, suggest};
use std::collections::BTreeMap;
use strum::VariantNames;

/// A room holds no more of one kind.
const MOST_OF_A_KIND: usize = 99;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::Display,
    strum::EnumString,
    VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Table {
    Titles,
    Pasts,
    Hooks,
    Stakes,
    Entrances,
    Rooms,
    Spares,
    Hearts,
    Vaults,
    Details,
    Inhabitants,
    Strangers,
    Masters,
    Traps,
    Treasures,
    Locks,
    Keys,
    Secrets,
    Exits,
}

#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// These two are those of a room.
    pub name: String,
    pub furniture: Vec<(Furniture, usize)>,
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Tables(BTreeMap<Table, Vec<Entry>>);

type Fault = (String, String);

fn furniture(item: &str) -> std::result::Result<(Furniture, usize), Fault> {
    let (counts, names): (Vec<&str>, Vec<&str>) =
        item.split_whitespace().partition(|word| word.parse::<usize>().is_ok());
    let name = names.join(" ").to_lowercase();
    let forms =
        [&name, name.trim_end_matches('s'), name.trim_end_matches("es"), &name.replace("ves", "f")]
            .map(str::parse);
    let kind = forms.into_iter().find_map(std::result::Result::ok);
    let kind = kind.ok_or_else(|| {
        (
            format!("there is no furniture `{name}`"),
            suggest(&name, Furniture::VARIANTS.iter().copied()),
        )
    })?;
    Ok((kind, counts.first().and_then(|count| count.parse().ok()).unwrap_or(1).min(MOST_OF_A_KIND)))
}

fn entry(table: Table, line: &str) -> std::result::Result<Entry, Fault> {
    if !line
        .chars()
        .filter(|letter| "{}".contains(*letter))
        .collect::<String>()
        .replace("{}", "")
        .is_empty()
    {
        return Err((
            "these braces do not pair".into(),
            "write choices as {one|another}, with none inside another".into(),
        ));
    }
    if !matches!(
        table,
        Table::Entrances | Table::Rooms | Table::Spares | Table::Hearts | Table::Vaults
    ) {
        return Ok(Entry { text: line.into(), ..Entry::default() });
    }
    let parts = line
        .split_once([':', '：'])
        .filter(|(head, text)| !head.trim().is_empty() && !text.trim().is_empty());
    let (head, text) = parts.ok_or((
        "a room needs a name and a description".into(),
        "write it as `Crypt (4 coffins, torch): What one sees.`".into(),
    ))?;
    let (name, items) = head.split_once('(').unwrap_or((head, ""));
    let items = items
        .trim_end()
        .trim_end_matches(')')
        .split([',', ';'])
        .filter(|item| !item.trim().is_empty());
    Ok(Entry {
        name: name.trim().into(),
        furniture: items.map(furniture).collect::<std::result::Result<_, _>>()?,
        text: text.trim().into(),
    })
}

impl Tables {
    /// A theme's own, in full.
    pub fn text(theme: Theme) -> String {
        let own = [
            include_str!("../../tables/tomb.txt"),
            include_str!("../../tables/keep.txt"),
            include_str!("../../tables/mine.txt"),
            include_str!("../../tables/temple.txt"),
            include_str!("../../tables/lair.txt"),
            include_str!("../../tables/sewer.txt"),
            include_str!("../../tables/cavern.txt"),
        ];
        format!("{}\n{}", own[theme as usize % own.len()], include_str!("../../tables/common.txt"))
    }

    pub fn of(theme: Theme) -> Self {
        let mut tables = Self::default();
        tables.read("the theme", &Self::text(theme)).expect("the bundled tables are sound");
        tables
    }

    /// Each table of the text replaces that of its name.
    pub fn read(&mut self, source: &str, text: &str) -> Result<()> {
        let (mut own, mut current) = (BTreeMap::<Table, Vec<Entry>>::new(), None);
        for (number, line) in (1..).zip(text.lines()) {
            let refuse = |(message, help): Fault| {
                Error::input(message, help).at(Location::named(format!("{source}:{number}")))
            };
            let line =
                Vec::from_iter(line.replace(char::is_control, " ").split_whitespace()).join(" ");
            let line = line.trim().trim_start_matches(['-', '*', '•']).trim_start();
            if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                let unknown = |_| {
                    refuse((
                        format!("there is no table `{name}`"),
                        suggest(name, Table::VARIANTS.iter().copied()),
                    ))
                };
                current = Some(name.trim().parse().map_err(unknown)?);
            } else if !line.is_empty() && !line.starts_with('#') {
                let table = current.ok_or_else(|| {
                    refuse((
                        "this line belongs to no table".into(),
                        "put a line such as [rooms] or [inhabitants] above it".into(),
                    ))
                })?;
                own.entry(table).or_default().push(entry(table, line).map_err(refuse)?);
            }
        }
        // Inhabitants of the user's own are for some rule system, and the bundled strangers for none.
        if let Some(inhabitants) = own.get(&Table::Inhabitants).cloned() {
            own.entry(Table::Strangers).or_insert(inhabitants);
        }
        // The bundled stakes are those of the bundled hooks.
        if own.contains_key(&Table::Hooks) {
            own.entry(Table::Stakes).or_insert_with(|| vec![Entry::default()]);
        }
        self.0.extend(own);
        Ok(())
    }
}

/// Deals each entry of a table once, before any comes again.
pub struct Dealer<'a> {
    tables: &'a Tables,
    decks: BTreeMap<Table, Vec<&'a Entry>>,
    pub dice: Dice,
}

impl<'a> Dealer<'a> {
    pub fn new(tables: &'a Tables, dice: Dice) -> Self {
        Self { tables, decks: BTreeMap::new(), dice }
    }

    pub fn deal(&mut self, table: Table) -> Entry {
        let deck = self.decks.entry(table).or_default();
        if deck.is_empty() {
            deck.extend(&self.tables.0[&table]);
            self.dice.shuffle(deck);
        }
        let entry = deck.pop().expect("no table is empty");
        self.worded(entry)
    }

    /// The line of a number, counted round. Those of the stakes and the masters answer that of the hooks.
    pub fn line(&mut self, table: Table, number: usize) -> String {
        let entries = &self.tables.0[&table];
        self.worded(&entries[number % entries.len()]).text
    }

    /// With one of each `{choice|of words}`.
    fn worded(&mut self, entry: &Entry) -> Entry {
        let mut chosen = |text: &str| {
            let part = |(index, part): (usize, &str)| match index % 2 {
                0 => part.to_string(),
                _ => part
                    .split('|')
                    .nth(self.dice.below(part.split('|').count()))
                    .unwrap_or_default()
                    .into(),
            };
            text.split(['{', '}']).enumerate().map(part).collect::<String>()
        };
        Entry {
            name: chosen(&entry.name),
            furniture: entry.furniture.clone(),
            text: chosen(&entry.text),
        }
    }

    /// Each entry of a theme's own table once, and then those of the spare one.
    pub fn own_first(&mut self, own: Table, spare: Table) -> Entry {
        self.deal(if self.decks.get(&own).is_some_and(Vec::is_empty) { spare } else { own })
    }

    pub fn room(&mut self) -> Entry {
        self.own_first(Table::Rooms, Table::Spares)
    }

    pub fn inhabitant(&mut self) -> String {
        self.own_first(Table::Inhabitants, Table::Strangers).text
    }

    pub fn text(&mut self, table: Table) -> String {
        self.deal(table).text
    }
}
