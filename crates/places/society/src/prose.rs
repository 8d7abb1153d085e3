//! Makes sentences like those of a text, by a chain of words (Shannon 1948).

use landwright_core::hash;
use std::collections::{BTreeMap, BTreeSet};
use unicode_segmentation::UnicodeSegmentation;

/// It stands before a sentence's first word, and after its last.
const EDGE: &str = "";

const MOST_WORDS: usize = 80;

/// Draws of a new sentence with each length of memory.
const PATIENCE: u64 = 40;

pub struct Prose<'a> {
    sentences: BTreeSet<Vec<&'a str>>,
    /// What followed each run of up to `order` words, as often as it did.
    followers: BTreeMap<Vec<&'a str>, Vec<&'a str>>,
    order: usize,
    /// What stands between two words.
    gap: &'static str,
}

impl<'a> Prose<'a> {
    /// `text` has no line ends within its sentences. A script without spaces is chained letter by letter.
    pub fn learn(text: &'a str, order: usize) -> Self {
        let is_spaced = 20 * text.matches(' ').count() > text.chars().count();
        let split = |sentence: &'a str| -> Vec<&'a str> {
            if is_spaced {
                sentence.split_whitespace().collect()
            } else {
                sentence.trim().graphemes(true).collect()
            }
        };
        let sentences: BTreeSet<Vec<&str>> = text
            .unicode_sentences()
            .map(|sentence| [vec![EDGE], split(sentence), vec![EDGE]].concat())
            .collect();
        let mut followers = BTreeMap::<_, Vec<_>>::new();
        for words in &sentences {
            for next in 1..words.len() {
                (1..=order.min(next)).for_each(|kept| {
                    followers
                        .entry(words[next - kept..next].to_vec())
                        .or_default()
                        .push(words[next])
                });
            }
        }
        Self { sentences, followers, order, gap: if is_spaced { " " } else { "" } }
    }

    fn draw(&self, seed: u64, order: usize) -> Option<Vec<&'a str>> {
        let mut words = vec![EDGE];
        while words.len() == 1 || words[words.len() - 1] != EDGE {
            let followers = self
                .followers
                .get(&words[words.len().saturating_sub(order)..])
                .filter(|_| words.len() <= MOST_WORDS)?;
            words.push(
                followers
                    [(hash::derive(seed, words.len() as u64) % followers.len() as u64) as usize],
            );
        }
        Some(words)
    }

    /// So many sentences that the text does not hold, unless it allows none. None comes twice while new ones are found.
    pub fn paragraphs(&self, seed: u64, count: usize, sentences: usize) -> Option<String> {
        let mut said = BTreeSet::new();
        let mut sentence = |number: usize| {
            let seed = hash::derive(seed, number as u64);
            let attempts = (1..=self.order)
                .rev()
                .flat_map(|order| (0..PATIENCE).map(move |attempt| (order, attempt)));
            let mut new = attempts
                .filter_map(|(order, attempt)| self.draw(hash::derive(seed, attempt), order))
                .filter(|words| !self.sentences.contains(words));
            let words = new.clone().find(|words| !said.contains(words)).or_else(|| new.next())?;
            said.insert(words.clone());
            Some(words[1..words.len() - 1].join(self.gap))
        };
        let paragraph = |number: usize| {
            Some(
                (0..sentences)
                    .map(|own| sentence(number * sentences + own))
                    .collect::<Option<Vec<_>>>()?
                    .join(self.gap)
                    + "\n",
            )
        };
        Some((0..count).map(paragraph).collect::<Option<Vec<_>>>()?.join("\n"))
    }
}
