//! `distance`: the exact distance to a mask or to paths.

use crate::prelude::*;
use landwright_terrain::distance::to_mask;

node! {
    /// The distance to the nearest part of a mask, or to the nearest path.
    ///
    /// It is true to half a cell of this node's own lattice. With nothing to measure to, it is the
    /// world's diagonal.
    pub struct Distance("distance", Global("use `blur` on the mask, which fades with distance from it")) {
        /// Distance is measured to where this is ½ or more.
        input: Option<Field>,
        /// Distance is measured to these.
        paths: Option<Lines>,
        /// Makes it negative inside the mask, by the distance to the outside.
        signed: bool = false,
        whole: Whole,
    }
    outputs {
        /// Metres.
        value: Field,
    }
    memory { |node| memory::simulated(node, [22.0, 4.0]) }
    example on_hills!(4000 400 r#"
        [nodes.inland]
        op = "distance"
        input = "hills < 0"

        [outputs]
        inland = "inland"
    "#)
}

impl Distance {
    fn build(self, cx: &Context) -> Result<Field> {
        if self.input.is_none() && self.paths.is_none() {
            let help = "give it an `input`, `paths` or both";
            return Err(cx.invalid("input", "`distance` has nothing to measure to", help));
        }
        let (grid, distances) = cx.shared(|| {
            let (grid, mask) = self.whole.sample(&self.input.unwrap_or(0.0.into()), cx)?;
            let paths = self.paths.map(|paths| paths.near(&grid, 0.0, cx.engine)).transpose()?;
            Ok((grid, to_mask(&mask, paths.as_deref(), self.signed, &grid)))
        })?;
        Ok(cx.layer(grid, distances, Resampling::Smooth))
    }
}
