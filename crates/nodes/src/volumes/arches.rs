//! `arches`: natural arches.

use super::{BOUNDED, finished};
use crate::prelude::*;
use landwright_voxels::Volume;
use landwright_voxels::arches::Arching;

node! {
    /// Adds natural arches to a volume, of its own beds. They spring from cliffs where there are any, and keep clear of caves.
    pub struct Arches("arches", Global(BOUNDED)) {
        /// The rock.
        volume: Arc<Volume>,
        /// The most that it adds.
        count: usize = 2 => usual(1, 8) hard(0, 200),
        /// The least and the greatest width of an opening.
        span: [f64; 2] = [14, 28] => unit("m") hard(0.1, 10_000),
        /// That of the crown, as a share of the span.
        thickness: f32 = 0.28 => usual(0.15, 0.45) hard(0.01, 1),
        /// Arches stand where this is ½ or more.
        mask: Field = 1 => hard(0, 1),
        salt: Seed,
    }
    outputs {
        /// With the arches.
        volume: Arc<Volume>,
        /// The ground under each, with its `span_m`.
        arches: Points,
    }
    memory { |node| memory::of_volume(node, |cells| memory::built(cells, [150.0, 50.0])) }
    example example!(r#"arches = { op = "arches", volume = "land", count = 1, span = [14, 18] }
        view = { op = "volume_view", volume = "arches", look = "arch", pixels = 384 }

        [outputs]
        view = "view"
    "#)
}

impl Arches {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let mut volume = Arc::unwrap_or_clone(self.volume);
        let ([mask], cell_m, before) =
            (cx.engine.sample([&self.mask], &volume.grid)?, volume.cell_m(), volume.arches.len());
        let [a, b] = self.span.map(|span_m| span_m as f32 / cell_m);
        let arching = Arching {
            count: self.count,
            spans: [a.min(b), a.max(b)],
            thickness: self.thickness,
            mask: &mask,
            seed: self.salt.0,
            cpu: cx.engine.cpu,
        };
        arching.raise(&mut volume, &cx.reporter())?;
        if volume.arches.len() - before < self.count {
            cx.note(format!(
                "found a place for only {} of {} arches",
                volume.arches.len() - before,
                self.count
            ));
        }
        Ok(Outputs { arches: volume.arch_markers().into(), volume: finished(volume, cx) })
    }
}
