//! The planes of a rung's land.

use crate::planar::Planar;
use crate::plane::Plane;
use landwright_core::real::{Real, Scalar};

/// Declares a struct of planes on one rectangle, which can also be treated as a list.
macro_rules! planes {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident,)* } $($inner:ident: $type:ident)?) => {
        $(#[$doc])*
        #[derive(Clone, serde::Serialize, serde::Deserialize)]
        pub struct $name<P = Plane> {
            $($(#[$field_doc])* pub $field: P,)*
            $(pub $inner: $type<P>,)?
        }

        impl<P> $name<P> {
            #[allow(dead_code, reason = "not every struct of planes is read as a list")]
            pub fn planes(&self) -> Vec<&P> {
                [$(&self.$field),*].into_iter()$(.chain(self.$inner.planes()))?.collect()
            }

            pub(crate) fn into_planes(self) -> Vec<P> {
                [$(self.$field),*].into_iter()$(.chain(self.$inner.into_planes()))?.collect()
            }

            /// Takes its planes in the order of [`Self::planes`].
            pub fn from_planes(next: &mut impl FnMut() -> P) -> Self {
                Self { $($field: next(),)* $($inner: $type::from_planes(next),)? }
            }

            #[must_use]
            pub fn map<Q>(&self, of: &impl Fn(&P) -> Q) -> $name<Q> {
                $name { $($field: of(&self.$field),)* $($inner: self.$inner.map(of),)? }
            }
        }
    };
}

pub(crate) use planes;

planes! {
    /// What the land is made of, as the user's fields say. It varies no faster than the root.
    Ground {
        /// Multiplies the slopes of new detail.
        steepness,
        /// From 0 to 1: how readily rock stands bare, in steps and cliffs.
        hardness,
        /// Multiplies the creep of soil, and the length of slope that has no gully.
        softness,
        /// Over the usual rain.
        rain,
        /// From 0 to 1: how strongly level beds show as cliffs and benches.
        strata,
        /// Multiplies the width and the sediment of large valleys.
        valley_floors,
        /// Multiplies how fast gullies cut. At 0 the ground stays smooth, and near 0.2 it is knobbly.
        gullying,
        /// From 0 to 1: how strongly joints steer them.
        jointing,
        /// As in [`Strata`](landwright_terrain::rock::Strata).
        bed_base_m,
        bed_contrast,
    }
}

planes! {
    /// The state of a rung.
    LandPlanes {
        /// The surface, which keeps the rule of drainage.
        height_m,
        /// The bedrock. It is the surface, except where the plain covers it.
        rock_m,
        /// The smooth surface of river sediment and beach. Under hills it lies buried.
        plain_m,
        /// The drained area, in cells of the usual rain.
        area,
        /// Above 0 on a river, and where the height is held.
        pinned,
        /// The plain's height above its river, roughened, which places terraces.
        terrace_m,
        /// The distance inland from the root's shore, roughened, which places cliffs.
        inland_m,
        /// The root's own surface.
        root_m,
    }
    ground: Ground
}

/// How far the rock shows at all, given its gullying. Under ice it does not.
#[inline(always)]
pub fn exposure<T: Scalar>(gullying: Real<T>) -> Real<T> {
    (gullying * 10.0).min(1.0)
}

impl LandPlanes {
    /// From all of its planes, in the order of [`Self::planes`].
    pub fn of_planes(planes: Vec<Plane>) -> Self {
        let mut planes = planes.into_iter();
        Self::from_planes(&mut || planes.next().expect("a plane for each field"))
    }
}

impl<P: Planar> LandPlanes<P> {
    pub fn rect(&self) -> landwright_core::Rect {
        self.height_m.rect()
    }
}
