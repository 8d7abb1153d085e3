//! `lsystem`: a word that rules rewrite, and what a turtle draws from it.

use super::Written;
use crate::prelude::*;
use landwright_cartography::map::Style;
use landwright_cartography::{Fonts, figure};
use landwright_models::lsystem::turtle::Turtle;
use landwright_models::lsystem::{Grammar, Spelling, Word};

const MOST_STEPS: u32 = 1000;

node! {
    /// An L-system in the notation of The Algorithmic Beauty of Plants: bracketed, stochastic, parametric and context-sensitive.
    ///
    /// A turtle draws its word in three dimensions. The pictures show that from the south, which is all of a flat
    /// curve. `plant` can make the model a species. See docs/lsystems.md.
    pub struct LSystem("lsystem", Local) {
        /// The first word. Left out, the rules give it.
        axiom: Option<String>,
        written: Written,
        /// How often the word is rewritten. Left out, it is the rules' own `n`, or 4.
        steps: Option<usize> => usual(1, 12) hard(0, MOST_STEPS),
        /// That of a turn with no parameter. Left out, it is the rules' own `δ`, or 90.
        angle: Option<f64> => unit("°") usual(10, 120) hard(-360, 360),
        /// That of a line with no parameter.
        length: f64 = 1 => unit("m") usual(0.05, 2) hard(1e-6, 1e6),
        /// That of the first line.
        width: f64 = 0.15 => unit("m") usual(0.01, 1) hard(1e-6, 1e6),
        /// How far each line bends toward the ground.
        tropism: f64 = 0 => usual(0, 0.3) hard(-1, 1),
        /// The letters that draw a line.
        draw: String = "F",
        /// The colours that `'` steps through. Each holds from its number on.
        colors: Vec<(f64, [u8; 4])> = [[0, "#5b4a32"], [1, "#56803a"], [3, "#d9c36a"]],
        salt: Seed,
    }
    outputs {
        /// Its lines and polygons.
        svg: Svg,
        /// The same in pixels.
        picture: Picture,
        /// Tubes and leaves, in metres.
        model: ModelFile,
        /// The last word.
        word: Text,
    }
    example r##"
        [nodes.weed]
        op = "lsystem"
        steps = 6
        angle = 24
        width = 0.5
        rules = """
        axiom: X
        X -> F-[[X]+/X]+F[+!FX]-'X : 0.7
        X -> F+[[X]-/X]-F[-!FX]+'X : 0.3
        F -> FF
        """
        colors = [[0, "#5b4a32"], [2, "#56803a"]]

        [outputs]
        picture = "weed"
        svg = "weed"
        model = "weed"
    "##
}

impl LSystem {
    fn read(&self, cx: &Context) -> Result<(Grammar, Word, usize)> {
        let mut grammar = Grammar::new(Spelling::Letters);
        self.written.texts()?.iter().try_for_each(|(source, text)| grammar.read(source, text))?;
        self.axiom.iter().try_for_each(|axiom| grammar.start_from("`axiom`", axiom))?;
        let axiom = grammar.axiom(self.salt.0).ok_or_else(|| {
            let help = "add `axiom = \"F\"`, or a line `axiom: F` to the rules";
            cx.invalid("rules", "there is no word to start from", help)
        })?;
        let steps = self.steps.or(grammar.steps).unwrap_or(4);
        if steps > MOST_STEPS as usize {
            let help = format!("take at most {MOST_STEPS} steps");
            return Err(cx.invalid("rules", format!("`n` cannot be {steps}"), help));
        }
        grammar.foresee(&axiom, steps).map(|()| (grammar, axiom, steps))
    }

    fn build(self, cx: &Context) -> Result<Outputs> {
        let (grammar, axiom, steps) = self.read(cx)?;
        let word = grammar.derive(axiom.clone(), steps, self.salt.0)?;
        cx.notes(&grammar.notes);
        if steps > 0 && word == axiom && grammar.has_rules() {
            cx.note("no rule ever applies, so the word is still the axiom");
        }
        let angle = self.angle.or(grammar.angle).unwrap_or(90.0);
        let mut drawing = Turtle {
            angle,
            length: self.length,
            width: self.width,
            tropism: self.tropism,
            drawing: &self.draw,
        }
        .draw(&grammar, &word);
        if drawing.strokes.is_empty() && drawing.polygons.is_empty() {
            cx.note(format!("nothing is drawn, since the word has none of the letters `{}`; list those that draw as `draw`", self.draw));
        }
        if let Some(factor) = drawing.thin_to_fit() {
            cx.note(format!(
                "the lines are wider than the drawing; multiplied their widths by {factor:.3}"
            ));
        }
        let colour = move |number: usize| {
            let own = self
                .colors
                .iter()
                .rfind(|(from, _)| *from <= number as f64)
                .or(self.colors.first());
            own.map_or(0, |(_, colour)| u32::from_be_bytes(*colour) >> 8)
        };
        let model = Arc::new(drawing.model(&colour));
        cx.holds(2 * model.bytes());
        let seen = Arc::new((drawing, colour));
        let (also_seen, fonts) = (seen.clone(), || Fonts::new(Style::Political, None));
        Ok(Outputs {
            svg: Arc::new(move |_, _| Ok(figure::draw(&seen.0, &seen.1, &fonts()).svg())),
            picture: Picture(Arc::new(move |_, _| {
                figure::draw(&also_seen.0, &also_seen.1, &fonts()).png(1.0)
            })),
            model: ModelFile { model, species: None },
            word: Text(Arc::new(move || grammar.spell(&word) + "\n")),
        })
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        self.read(cx).map(drop)
    }
}
