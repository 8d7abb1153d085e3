//! `normalize`: stretches a field to a range.

use crate::prelude::*;

node! {
    /// Stretches a field so that it spans a range over the whole world.
    ///
    /// Its ends are measured on this node's own lattice, so every window and size has the same scale.
    /// What a finer request finds beyond them is clamped.
    pub struct Normalize("normalize", Global("scale the field with `curve` or `expr`")) {
        /// The field to stretch.
        input: Field,
        /// What its least and greatest value become.
        range: [f64; 2] = [0, 1],
        whole: Whole,
        masked: Masked,
    }
    outputs {
        /// The result.
        value: Field,
    }
    memory { |node| memory::filtering(node, [5.0, 0.0], false) }
    example on_hills!(4000 400 r#"
        [nodes.scaled]
        op = "normalize"
        input = "hills"
        range = [0, 1200]

        [outputs]
        height = "scaled"
    "#)
}

impl Normalize {
    fn build(self, cx: &Context) -> Result<Field> {
        let (low, high) =
            cx.shared(|| Ok(self.whole.sample(&self.input, cx)?.1.range().unwrap_or_default()))?;
        let share = ((&self.input - low) / (high - low)).clamp(0.0, 1.0);
        let [from, to] = self.range.map(|end| Field::from(end as f32));
        Ok(self.masked.apply(&self.input, &from.mix(&to, &share)))
    }
}
