//! The languages of a named land, for what a closer look adds to it.

use super::{MOST_DRAWS, Naming, PATIENCE};
use crate::language::{Language, Taboos, bundled};
use landwright_core::hash;

pub struct Tongues {
    languages: Vec<Language>,
    /// With every name that the land already has.
    taboos: Taboos,
    seed: u64,
}

impl From<Naming> for Tongues {
    fn from(Naming { languages, taboos, seed, .. }: Naming) -> Self {
        Self { languages, taboos, seed }
    }
}

impl Tongues {
    /// For a place that belongs to no atlas.
    pub fn english(seed: u64) -> Self {
        Self::of_bundled(seed, |language| language == "english")
    }

    /// A culture for each bundled language that `is_spoken`.
    pub fn of_bundled(seed: u64, is_spoken: impl Fn(&str) -> bool) -> Self {
        let lists = || bundled().iter().filter(|list| is_spoken(&list.language));
        let mut taboos = Taboos::new(lists(), [].into_iter());
        taboos.bar_known();
        Self { languages: lists().map(|list| Language::learn(list, 3)).collect(), taboos, seed }
    }

    /// The first name for a subject that `is_free`. It depends on nothing else that has been drawn since the land was named.
    /// A list that is too short for a new name gives one again.
    pub fn draw(
        &self,
        culture: usize,
        (subject, id): (&str, u64),
        is_short: bool,
        mut is_free: impl FnMut(&str) -> bool,
    ) -> String {
        let (language, seed) = (
            &self.languages[culture % self.languages.len()],
            hash::derive(hash::salted(self.seed, subject), id),
        );
        let names = || {
            let draw = move |attempt: u64| {
                language.draw(hash::derive(seed, attempt), is_short, (attempt / PATIENCE) as usize)
            };
            (0..MOST_DRAWS).filter_map(draw).filter(|name| self.taboos.allows(name))
        };
        names().find(|name| is_free(name)).or_else(|| names().next()).unwrap_or_default()
    }

    /// A short name in one of its wordings, where `*` stands for it.
    pub fn worded(
        &self,
        culture: usize,
        subject @ (_, id): (&str, u64),
        wordings: &[&str],
    ) -> String {
        wordings[(hash::derive(self.seed, id) % wordings.len() as u64) as usize]
            .replace('*', &self.draw(culture, subject, true, |_| true))
    }
}
