//! Makes names like those of a list, by a chain of letters with back-off (Katz 1987).

mod lists;

use landwright_core::hash;
pub use lists::{
    List, SEPARATORS, bare_entry, blocked_words, bundled, decode, further, own_lists, read_lists,
};
use std::collections::{BTreeMap, BTreeSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;

/// It stands before a name's first letter, and after its last.
const EDGE: u32 = 0;

/// A context that is rarer than this would only recite the names that hold it.
const LEAST_SIGHTINGS: usize = 3;

/// Backing off to fewer letters than this gives clusters that nobody could say.
const SHORTEST_MEMORY: usize = 2;

/// In lower case, without accents, spaces or stops, as two names are compared.
pub fn folded(name: &str) -> String {
    let is_accent = |letter: &char| ('\u{300}'..='\u{36f}').contains(letter);
    let is_kept = |letter: &char| {
        (letter.is_alphanumeric() || is_combining_mark(*letter)) && !is_accent(letter)
    };
    name.nfd().filter(is_kept).flat_map(char::to_lowercase).collect()
}

pub struct Language {
    pub name: String,
    /// Each is what a reader takes for one letter. The first is [`EDGE`].
    letters: Vec<String>,
    /// What followed each run of up to `order` letters, as often as it did.
    followers: BTreeMap<Vec<u32>, Vec<u32>>,
    order: usize,
    /// The shortest, the middle and the longest of the usual lengths.
    lengths: [usize; 3],
}

impl Language {
    pub fn learn(list: &List, order: usize) -> Self {
        let letters: BTreeSet<&str> =
            list.names.iter().flat_map(|name| name.graphemes(true)).chain([""]).collect();
        let letters: Vec<String> = letters.into_iter().map(String::from).collect();
        let number = |letter: &str| {
            letters
                .binary_search_by(|known| known.as_str().cmp(letter))
                .map_or(EDGE, |index| index as u32)
        };
        let spelt: Vec<Vec<u32>> = list
            .names
            .iter()
            .map(|name| {
                [EDGE].into_iter().chain(name.graphemes(true).map(number)).chain([EDGE]).collect()
            })
            .collect();
        let mut lengths: Vec<usize> = spelt.iter().map(|name| name.len() - 2).collect();
        lengths.sort_unstable();
        let lengths = [1, 5, 8].map(|tenths| lengths[tenths * (lengths.len() - 1) / 10]);
        // Where a letter is a whole syllable, names are too short for a long memory.
        let order = order.min(lengths[1] / 2).max(1);
        let mut followers = BTreeMap::<_, Vec<u32>>::new();
        for name in &spelt {
            for next in 1..name.len() {
                (0..=order.min(next)).for_each(|kept| {
                    followers.entry(name[next - kept..next].to_vec()).or_default().push(name[next])
                });
            }
        }
        Self { name: list.language.clone(), letters, followers, order, lengths }
    }

    /// A name of a usual length, if this seed gives one. `daring` letters of memory are given up.
    pub fn draw(&self, seed: u64, is_short: bool, daring: usize) -> Option<String> {
        let [shortest, middle, longest] = self.lengths;
        let (longest, mut name) = (if is_short { middle } else { longest } + daring, vec![EDGE]);
        let memory = self.order.saturating_sub(daring).max(1);
        let after = |name: &[u32], kept: usize| {
            self.followers.get(&name[name.len().saturating_sub(kept)..])
        };
        while name.len() <= longest + 1 {
            let draw = hash::derive(seed, name.len() as u64);
            // Only a list that allows nothing else is ever followed with no memory at all.
            let forgets = daring > self.order && name.len() > 1 && draw >> 62 == 0;
            let (least, most) =
                if forgets { (0, 0) } else { (memory.min(SHORTEST_MEMORY), memory) };
            let followers = (least..=most).rev().find_map(|kept| {
                after(&name, kept).filter(|seen| kept == least || seen.len() >= LEAST_SIGHTINGS)
            })?;
            match followers[((u64::from(draw as u32) * followers.len() as u64) >> 32) as usize] {
                EDGE => {
                    // An ending marks a language more than any other part, so it must be a real one.
                    let ends_well = after(&name, most).is_some_and(|seen| seen.contains(&EDGE));
                    return (name.len() > shortest && ends_well).then(|| {
                        name.iter().map(|&letter| self.letters[letter as usize].as_str()).collect()
                    });
                }
                letter => name.push(letter),
            }
        }
        None
    }
}

/// What no name may be, or hold.
pub struct Taboos {
    names: BTreeSet<String>,
    words: BTreeSet<String>,
    /// Rising.
    known: Vec<&'static str>,
}

impl Taboos {
    /// The names of all the `lists`, the bundled block list, and further `words`.
    pub fn new<'a>(
        lists: impl Iterator<Item = &'a List>,
        words: impl Iterator<Item = &'a str>,
    ) -> Self {
        let words =
            include_str!("../../words/blocked.txt").split(',').map(folded).chain(words.map(folded));
        Self {
            names: lists.flat_map(|list| &list.names).map(|name| folded(name)).collect(),
            words: words.filter(|word| !word.is_empty()).collect(),
            known: Vec::new(),
        }
    }

    /// Bars well-known places and plain English words too.
    pub fn bar_known(&mut self) {
        self.known = include_str!("../../words/known.txt").trim_end().split(',').collect();
    }

    /// Allows again a name that was claimed.
    pub fn free(&mut self, name: &str) {
        self.names.remove(&folded(name));
    }

    /// Whether a name is allowed. If so, it is not allowed again.
    pub fn claim(&mut self, name: &str) -> bool {
        self.allows(name) && self.names.insert(folded(name))
    }

    pub fn allows(&self, name: &str) -> bool {
        let name = folded(name);
        let cuts: Vec<usize> = name.char_indices().map(|(at, _)| at).chain([name.len()]).collect();
        let mut parts = cuts
            .iter()
            .enumerate()
            .flat_map(|(index, &from)| cuts[index + 1..].iter().map(move |&to| from..to));
        !parts.any(|part| self.words.contains(&name[part]))
            && !self.names.contains(&name)
            && self.known.binary_search(&name.as_str()).is_err()
    }
}
