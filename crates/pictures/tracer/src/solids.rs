//! Models and their copies, in two levels of bounding boxes.

use crate::Ray;
use crate::tree::{NONE_WAITING, Tree};
use fearless_simd::{Simd, dispatch};
use glam::{Quat, Vec2, Vec3, Vec4};
use landwright_core::Cpu;
use landwright_models::{Model, Paint, Stuff};

/// A vector of each of four triangles.
type Wide = [Vec4; 3];

#[inline(always)]
fn cross(a: Wide, b: Wide) -> Wide {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline(always)]
fn dot(a: Wide, b: Wide) -> Vec4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Four triangles, each as a corner and the two sides from it.
struct Bundle {
    parts: [Wide; 3],
    triangles: [u32; 4],
}

impl Bundle {
    /// The last is repeated to fill it.
    fn new(model: &Model, own: &[u32]) -> Self {
        let triangles = [0, 1, 2, 3].map(|lane: usize| own[lane.min(own.len() - 1)]);
        let parts = triangles
            .map(|triangle| {
                model.triangles[triangle as usize].map(|corner| model.positions[corner as usize])
            })
            .map(|[a, b, c]| [a, b - a, c - a]);
        Self {
            parts: [0, 1, 2]
                .map(|part| [0, 1, 2].map(|axis| parts.map(|own| own[part][axis]).into())),
            triangles,
        }
    }

    /// A bit for each that a ray meets, with the distances and the shares of the second and the third corner
    /// (Möller and Trumbore 1997).
    #[inline(always)]
    fn meets(&self, ray: &Ray, reach: f32) -> (u32, Wide) {
        let [corner, first, second] = self.parts;
        let way = [Vec4::splat(ray.way.x), Vec4::splat(ray.way.y), Vec4::splat(ray.way.z)];
        let across = cross(way, second);
        let to = [ray.from.x - corner[0], ray.from.y - corner[1], ray.from.z - corner[2]];
        let (scale, turned) = (dot(first, across).recip(), cross(to, first));
        let (far, u, v) =
            (dot(second, turned) * scale, dot(to, across) * scale, dot(way, turned) * scale);
        let is_inside = u.cmpge(Vec4::ZERO) & v.cmpge(Vec4::ZERO) & (u + v).cmple(Vec4::ONE);
        ((is_inside & far.cmpgt(Vec4::ZERO) & far.cmplt(Vec4::splat(reach))).bitmask(), [far, u, v])
    }
}

/// A model that is ready for rays.
pub struct Solid {
    model: Model,
    tree: Tree<Bundle>,
    bounds: [Vec3; 2],
    /// From the upright through its origin.
    radius: f32,
}

impl Solid {
    pub fn new(model: Model) -> Self {
        let corners = model
            .triangles
            .iter()
            .map(|corners| corners.map(|corner| model.positions[corner as usize]));
        let tree =
            Tree::new(corners.map(|[a, b, c]| [a.min(b).min(c), a.max(b).max(c)]), 4, |own| {
                Bundle::new(&model, own)
            });
        let radius = model.positions.iter().map(|at| at.truncate().length()).fold(0.0, f32::max);
        Self { tree, bounds: model.bounds(), radius, model }
    }
}

/// One copy of a solid.
#[derive(Clone, Copy)]
pub struct Placement {
    pub solid: u32,
    pub at: Vec3,
    /// Where its own east points.
    pub facing: Vec2,
    /// What then turns it off the upright.
    pub tilt: Option<Quat>,
    pub scale: f32,
    /// Multiplies the colour of its leaves or its rock.
    pub tint: Vec3,
}

impl Placement {
    /// Distances along the ray stay the same.
    #[inline(always)]
    fn local(&self, ray: &Ray) -> Ray {
        let back = |vector: Vec3| {
            let vector = self.tilt.map_or(vector, |tilt| tilt.conjugate() * vector);
            (self.facing * Vec2::new(1.0, -1.0)).rotate(vector.truncate()).extend(vector.z)
                * self.scale.recip()
        };
        Ray { from: back(ray.from - self.at), way: back(ray.way) }
    }
}

/// Where a ray meets a solid. Both normals face the ray.
pub(crate) struct Touch {
    pub far: f32,
    pub flat: Vec3,
    pub normal: Vec3,
    pub paint: Paint,
}

pub struct Solids {
    solids: Vec<Solid>,
    tree: Tree<Placement>,
    cpu: Cpu,
}

impl Solids {
    pub fn new(solids: Vec<Solid>, placements: &[Placement], cpu: Cpu) -> Self {
        let bounds = |own: &Placement| {
            let Solid { bounds: [low, high], radius, .. } = &solids[own.solid as usize];
            let sine = own.tilt.map_or(0.0, |tilt| (tilt * Vec3::Z).truncate().length());
            let (radius, more) = (radius + sine * high.z.max(-low.z), sine * radius);
            [Vec2::splat(-radius).extend(low.z - more), Vec2::splat(radius).extend(high.z + more)]
                .map(|corner| own.at + own.scale * corner)
        };
        Self {
            tree: Tree::new(placements.iter().map(bounds), 1, |own| placements[own[0] as usize]),
            solids,
            cpu,
        }
    }

    /// Shows `visit` each bundle along a ray, with its copy and the ray as that sees it. It returns what is left of the reach.
    #[inline(always)]
    fn walk<'a>(
        &'a self,
        simd: impl Simd,
        ray: &Ray,
        mut reach: f32,
        mut visit: impl FnMut(&'a Placement, &Bundle, &Ray) -> f32,
    ) {
        let (mut outer, mut inner) = (NONE_WAITING, NONE_WAITING);
        self.tree.walk(
            (simd, &mut outer),
            ray,
            reach,
            #[inline(always)]
            |own| {
                let local = own.local(ray);
                self.solids[own.solid as usize].tree.walk(
                    (simd, &mut inner),
                    &local,
                    reach,
                    #[inline(always)]
                    |bundle| {
                        reach = visit(own, bundle, &local);
                        reach
                    },
                );
                reach
            },
        );
    }

    pub(crate) fn blocks(&self, ray: &Ray) -> bool {
        let mut is_blocked = false;
        dispatch!(self.cpu.0, simd => self.walk(simd, ray, f32::MAX, #[inline(always)] |_, bundle, local| {
            is_blocked = bundle.meets(local, f32::MAX).0 != 0;
            if is_blocked { -1.0 } else { f32::MAX }
        }));
        is_blocked
    }

    pub(crate) fn hit(&self, ray: &Ray, mut far: f32) -> Option<Touch> {
        let mut nearest = None;
        dispatch!(self.cpu.0, simd => self.walk(simd, ray, far, #[inline(always)] |own, bundle, local| {
            let (mut met, [distances, u, v]) = bundle.meets(local, far);
            while met != 0 {
                let lane = met.trailing_zeros() as usize;
                met &= met - 1;
                if distances[lane] < far {
                    far = distances[lane];
                    nearest = Some((own, bundle.triangles[lane], Vec2::new(u[lane], v[lane])));
                }
            }
            far
        }));
        let (own, index, shares) = nearest?;
        let model = &self.solids[own.solid as usize].model;
        let (corners, stuff) = (model.triangles[index as usize], model.stuffs[index as usize]);
        let of = |values: &[Vec3]| corners.map(|corner| values[corner as usize]);
        let mixed = |[a, b, c]: [Vec3; 3]| a + shares.x * (b - a) + shares.y * (c - a);
        let turned = |vector: Vec3| {
            let upright =
                own.facing.rotate(vector.truncate()).extend(vector.z).normalize_or(Vec3::Z);
            own.tilt.map_or(upright, |tilt| tilt * upright)
        };
        let [a, b, c] = of(&model.positions);
        let (flat, normal) = (turned((b - a).cross(c - a)), turned(mixed(of(&model.normals))));
        let flat = flat * -flat.dot(ray.way).signum();
        let colour = mixed(of(&model.colours))
            * if matches!(stuff, Stuff::Leaf | Stuff::Rock) { own.tint } else { Vec3::ONE };
        Some(Touch {
            far,
            flat,
            normal: normal * normal.dot(flat).signum(),
            paint: Paint { stuff, colour },
        })
    }
}
