//! `recurrent_text`: long passages in the manner of a text.

use crate::prelude::*;
use landwright_core::hash::Dice;
use landwright_society::language::decode;
use landwright_society::recurrent::Writer;

/// A text of fewer letters teaches nothing.
const LEAST_LETTERS: usize = 100;

/// Unless the recipe says, it reads the text so many times, but no more letters than that.
const USUAL_READING: (usize, usize) = (40, 6_000_000);

node! {
    /// A long passage from a small recurrent network, which learns your own text letter by letter.
    ///
    /// It keeps spelling, brackets and lines together better than `markov_text`, given some hundred kilobytes. Learning takes up to
    /// a few minutes, and is not done again while only `start`, `length`, `daring` or the seed changes. As an output it is a `.txt`.
    pub struct RecurrentText("recurrent_text", Point) {
        /// A plain text to learn from. Its 255 commonest characters count.
        path: Option<Arc<InputFile>>,
        /// Or the text itself.
        text: Option<String>,
        /// The size of its memory. The time grows with the square of this.
        units: usize = 160 => usual(64, 256) hard(8, 512),
        /// How many letters it reads in all. Left out, it is the text 40 times, up to six million.
        reading: Option<usize> => usual(1e5, 2e7) hard(1000, 1e8),
        /// The passage's first words.
        start: Option<String> => one_line(),
        /// Its letters. It goes on to the end of a sentence.
        length: usize = 1500 => hard(1, 1_000_000),
        /// Less keeps to the likeliest letters, and more makes up words.
        daring: f32 = 0.6 => usual(0.3, 1) hard(0.05, 3),
        salt: Seed,
    }
    outputs {
        /// The passage.
        text: Text,
    }
    example r#"
        [nodes.saga]
        op = "recurrent_text"
        text = """
        The miller saw a light in the old tower. The ferryman saw a wolf on the north road.
        A stranger paid in gold at the ferry. Nobody sleeps in the old mill after dark."""
        units = 16
        reading = 20000
        length = 400

        [outputs]
        saga = "saga"
    "#
}

impl RecurrentText {
    fn build(self, cx: &Context) -> Result<Text> {
        let (key, source) = match (&self.path, &self.text) {
            (Some(file), None) => ("path", file.read(decode)?),
            (None, Some(text)) => ("text", decode("`text`", text.as_bytes())?),
            _ => {
                return Err(cx.invalid(
                    "text",
                    "`recurrent_text` needs one text to learn from",
                    "give it either a `path` or a `text`",
                ));
            }
        };
        let source = Vec::from_iter(source.trim().lines().map(str::trim_end)).join("\n") + "\n";
        let letters = source.chars().count();
        if letters < LEAST_LETTERS {
            return Err(cx.invalid(
                key,
                "this text is too short to learn from",
                "give it some pages at least",
            ));
        }
        let sizes =
            [self.units, self.reading.unwrap_or((USUAL_READING.0 * letters).min(USUAL_READING.1))];
        let known = landwright_field::Key::default()
            .with(format!("recurrent_text {sizes:?}"))
            .with(&source);
        let writer = match cx.engine.cache.get::<Writer>(known) {
            Some(writer) => writer,
            None => {
                Arc::new(Writer::learn(&source, sizes, cx.engine.cpu, &|done| cx.progress(done))?)
            }
        };
        cx.engine.cache.put(known, writer.clone(), writer.bytes());
        // The end of the text leads up to a beginning.
        let (ending, start) = (
            String::from_iter(source.chars().skip(letters - LEAST_LETTERS)),
            self.start.unwrap_or_default(),
        );
        let passage = writer.write(&(ending + &start), self.length, self.daring, Dice(self.salt.0));
        Ok(Text::of(format!("{}\n", (start + &passage).trim())))
    }
}
