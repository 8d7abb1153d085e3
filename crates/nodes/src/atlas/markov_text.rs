//! `markov_text`: new sentences in the manner of a text.

use crate::prelude::*;
use landwright_society::language::decode;
use landwright_society::prose::Prose;

node! {
    /// Sentences and paragraphs from a chain of the words of your own text: rumours, inscriptions or old books.
    ///
    /// No sentence is one of the text's own. As an output it is a `.txt`.
    pub struct MarkovText("markov_text", Point) {
        /// A plain text to learn from.
        path: Option<Arc<InputFile>>,
        /// Or the text itself.
        text: Option<String>,
        /// The words that the chain remembers. More keeps closer to the text.
        order: usize = 2 => usual(1, 3) hard(1, 6),
        /// How many paragraphs to write.
        paragraphs: usize = 3 => hard(1, 1000),
        /// The sentences of each.
        sentences: usize = 4 => hard(1, 100),
        salt: Seed,
    }
    outputs {
        /// The paragraphs, with a blank line between each two.
        text: Text,
    }
    example r#"
        [nodes.rumors]
        op = "markov_text"
        text = """
        The miller saw a light in the old tower. The ferryman saw a wolf on the north road.
        A stranger paid in gold at the ferry. Nobody sleeps in the old mill after dark.
        A light burns on the north shore after dark. The abbot hid the gold in the well."""

        [outputs]
        rumors = "rumors"
    "#
}

impl MarkovText {
    fn build(self, cx: &Context) -> Result<Text> {
        let (key, source) = match (&self.path, &self.text) {
            (Some(file), None) => ("path", file.read(decode)?),
            (None, Some(text)) => ("text", decode("`text`", text.as_bytes())?),
            _ => {
                let help = "give it either a `path` or a `text`";
                return Err(cx.invalid("text", "`markov_text` needs one text to learn from", help));
            }
        };
        // A line that ends within a sentence was only wrapped there.
        let source = source.split_whitespace().collect::<Vec<_>>().join(" ");
        let text = Prose::learn(&source, self.order).paragraphs(
            self.salt.0,
            self.paragraphs,
            self.sentences,
        );
        let text = text.ok_or_else(|| {
            let help = "give it more sentences, with words in common";
            cx.invalid(key, "this text is too short to learn new sentences from", help)
        })?;
        Ok(Text::of(text))
    }
}
