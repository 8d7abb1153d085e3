//! `arches`: natural arches.

use super::{BOUNDED, finished, marker, reporter};
use landwright_core::{Attribute, Marker, Result};
use landwright_field::Field;
use landwright_graph::{Build, Context, Seed, node};
use landwright_voxels::Volume;
use landwright_voxels::arches::{Arch, Arching};
use std::sync::Arc;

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
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// With the arches.
        volume: Arc<Volume>,
        /// The ground under each, with its `span_m`.
        arches: Arc<[Marker]>,
    }
    example example!(r#"arches = { op = "arches", volume = "land", count = 1, span = [14, 18] }
        view = { op = "volume_view", volume = "arches", look = "arch", pixels = 384 }

        [outputs]
        view = "view"
    "#)
}

impl Build for Arches {
    type Output = (Arc<Volume>, Arc<[Marker]>);

    fn build(self, cx: &Context) -> Result<Self::Output> {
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
        arching.raise(&mut volume, &reporter(cx))?;
        if volume.arches.len() - before < self.count {
            cx.note(format!(
                "found a place for only {} of {} arches",
                volume.arches.len() - before,
                self.count
            ));
        }
        let mark = |(id, arch): (u64, &Arch)| {
            marker(&volume, (id, arch.at), vec![("span_m", Attribute::Number(arch.span * cell_m))])
        };
        let markers = (1..).zip(&volume.arches).map(mark).collect();
        Ok((finished(volume, cx), markers))
    }
}
