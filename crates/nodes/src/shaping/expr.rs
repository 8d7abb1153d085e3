//! `expr`: arithmetic on fields.

use crate::prelude::*;

node! {
    /// Arithmetic on fields.
    ///
    /// A formula names nodes directly. Any parameter that takes a field takes a formula too; this node
    /// gives one a name. See docs/recipes.md for the operators and functions.
    pub struct Expr("expr", Point) {
        /// The formula.
        expr: Field,
    }
    outputs {
        /// The result.
        value: Field,
    }
    example on_hills!(4000 400 r#"
        [nodes.tilted]
        op = "expr"
        expr = "abs(hills) + 0.05 * x + 30 * sin(y / 400)"

        [outputs]
        height = "tilted"
    "#)
}

impl Expr {
    fn build(self, _: &Context) -> Result<Field> {
        Ok(self.expr)
    }
}
