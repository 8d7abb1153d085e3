//! `ant`: Langton's ant (Langton 1986).

use super::{Canvas, Digging};
use crate::prelude::*;
use landwright_levels::ant::{self, Turn};

level_node! {
    /// Langton's ant: on each tile it turns by that one's colour, gives it the next colour, and steps on.
    ///
    /// Rock has the first colour, and all the others are floor. The first ant starts in the middle facing north, and
    /// the rest by chance. An ant that meets the outer wall comes back at the other side.
    pub struct Ant("ant") {
        canvas: Canvas,
        /// A turn for each colour: `L`, `R`, `N` for none and `U` for back; in 3D also `A` to ascend and `D` to dive.
        rule: String = "RL",
        /// Those of all the ants together.
        steps: usize = 11000 => usual(1000, 200_000) hard(0, 1_000_000_000),
        /// How many take turns.
        ants: usize = 1 => usual(1, 12) hard(1, 100_000),
        digging: Digging,
    }
    example r#"
        [world]
        tiles = 80

        [nodes.nest]
        op = "ant"
        rule = "RL"
        steps = 11000

        [outputs]
        level = "nest"
    "#
}

impl Ant {
    fn turns(&self, is_solid: bool, cx: &Context) -> Result<Vec<Turn>> {
        ant::parse(&self.rule, is_solid).map_err(|fault| {
            let help = "write turns such as \"RL\" or \"LLRR\", of L, R, N and U";
            cx.invalid("rule", format!("this is not a rule: {fault}"), help)
        })
    }

    fn build(self, cx: &Context) -> Result<Levels> {
        let level = self.canvas.open(cx)?;
        let rule = self.turns(level.is_solid, cx)?;
        self.digging.run(level, cx, |space| ant::dig(space, &rule, [self.ants, self.steps], drop))
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        let steps = self.steps as f64 * self.canvas.floors.unwrap_or(1) as f64;
        cx.check_work("steps", ("the steps on all floors", steps), 1e9)?;
        self.turns(true, cx).map(drop)
    }
}
