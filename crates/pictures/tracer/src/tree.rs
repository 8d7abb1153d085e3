//! A tree of boxes. obvhs builds it in pairs; here those are merged into nodes of eight, which a ray tests at once.

use crate::Ray;
use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::Vec3;
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::reinsertion::ReinsertionOptimizer;
use obvhs::ploc::PlocBuilder;

const WIDTH: usize = 8;

/// In a child's number, the mark of a leaf.
const LEAF: u32 = 1 << 31;

/// Nodes that may wait for their turn. Any more are passed over, which takes a tree far deeper than these are.
const WAITING: usize = 64;

#[derive(Clone)]
#[repr(align(32))]
struct Node {
    /// For each axis, the children's low sides and then their high ones.
    sides: [[f32; WIDTH]; 6],
    children: [u32; WIDTH],
}

/// Room for them, each with its distance.
pub type Waiting = [(u32, f32); WAITING];

pub const NONE_WAITING: Waiting = [(0, 0.0); WAITING];

pub struct Tree<Leaf> {
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
}

/// A ray, ready for boxes.
struct Probe<S: Simd> {
    simd: S,
    from: [f32x8<S>; 3],
    pace: [f32x8<S>; 3],
    /// For each axis, the side that it enters by.
    entries: [usize; 3],
}

impl<S: Simd> Probe<S> {
    #[inline(always)]
    fn new(simd: S, &Ray { from, way }: &Ray) -> Self {
        let pace =
            Vec3::select(way.abs().cmplt(Vec3::splat(1e-12)), Vec3::splat(1e-12), way).recip();
        let zero = f32x8::splat(simd, 0.0);
        let mut probe = Self { simd, from: [zero; 3], pace: [zero; 3], entries: [0; 3] };
        for axis in 0..3 {
            probe.from[axis] = f32x8::splat(simd, from[axis]);
            probe.pace[axis] = f32x8::splat(simd, pace[axis]);
            probe.entries[axis] = 2 * axis + usize::from(pace[axis] < 0.0);
        }
        probe
    }

    #[inline(always)]
    fn to(&self, node: &Node, axis: usize, side: usize) -> f32x8<S> {
        (f32x8::from_slice(self.simd, &node.sides[side.min(5)]) - self.from[axis]) * self.pace[axis]
    }

    /// A bit for each child that it meets, and the distance to each.
    #[inline(always)]
    fn meets(&self, node: &Node, reach: f32) -> (u32, [f32; WIDTH]) {
        let (mut enter, mut leave) = (f32x8::splat(self.simd, 0.0), f32x8::splat(self.simd, reach));
        for axis in 0..3 {
            enter = enter.max(self.to(node, axis, self.entries[axis]));
            leave = leave.min(self.to(node, axis, self.entries[axis] ^ 1));
        }
        (enter.simd_le(leave).to_bitmask() as u32, enter.into())
    }
}

/// What lies under a node of the tree of pairs, if there are no more than `most`.
fn gather(pairs: &Bvh2, node: usize, most: usize, things: &mut Vec<u32>) -> bool {
    let (own, first) = (&pairs.nodes[node], pairs.nodes[node].first_index as usize);
    if own.is_leaf() {
        things.extend(&pairs.primitive_indices[first..][..own.prim_count as usize]);
        return things.len() <= most;
    }
    gather(pairs, first, most, things) && gather(pairs, first + 1, most, things)
}

impl<Leaf> Tree<Leaf> {
    /// `leaf` is given the numbers of up to `most` things.
    pub fn new(
        bounds: impl Iterator<Item = [Vec3; 2]>,
        most: usize,
        leaf: impl Fn(&[u32]) -> Leaf,
    ) -> Self {
        let bounds: Vec<Aabb> = bounds
            .map(|[low, high]| Aabb::new((low - 1e-3).into(), (high + 1e-3).into()))
            .collect();
        let empty = Node {
            sides: std::array::from_fn(|side| [[1e20, -1e20][side % 2]; WIDTH]),
            children: [0; WIDTH],
        };
        let mut tree = Self { nodes: vec![empty.clone()], leaves: Vec::new() };
        if bounds.is_empty() {
            return tree;
        }
        // The library's own builder reads the clock, which WebAssembly lacks.
        let (how, numbers) = (BvhBuildParams::fast_build(), (0..bounds.len() as u32).collect());
        let mut pairs = PlocBuilder::with_capacity(bounds.len()).build(
            how.ploc_search_distance,
            &bounds,
            numbers,
            how.sort_precision,
            how.search_depth_threshold,
        );
        for share in [1.0, how.post_collapse_reinsertion_batch_ratio_multiplier] {
            ReinsertionOptimizer::default().run(
                &mut pairs,
                share * how.reinsertion_batch_ratio,
                None,
            );
        }
        let (mut waiting, mut things) = (vec![(0, 0)], Vec::new());
        let mut as_leaf = |node: usize| {
            things.clear();
            gather(&pairs, node, most, &mut things).then(|| things.clone())
        };
        while let Some((own, root)) = waiting.pop() {
            let mut children = vec![(root, as_leaf(root))];
            let area = |(node, _): &(usize, _)| pairs.nodes[*node].aabb().half_area();
            while let Some(widest) = (0..children.len())
                .filter(|&child| children.len() < WIDTH && children[child].1.is_none())
                .max_by(|&a, &b| area(&children[a]).total_cmp(&area(&children[b])))
            {
                let first = pairs.nodes[children.swap_remove(widest).0].first_index as usize;
                children.extend([first, first + 1].map(|node| (node, as_leaf(node))));
            }
            for (slot, (node, things)) in children.into_iter().enumerate() {
                let Aabb { min, max } = *pairs.nodes[node].aabb();
                (0..6).for_each(|side| {
                    tree.nodes[own].sides[side][slot] = [min, max][side % 2][side / 2]
                });
                tree.nodes[own].children[slot] = if let Some(things) = things {
                    tree.leaves.push(leaf(&things));
                    LEAF | (tree.leaves.len() as u32 - 1)
                } else {
                    waiting.push((tree.nodes.len(), node));
                    tree.nodes.push(empty.clone());
                    tree.nodes.len() as u32 - 1
                };
            }
        }
        tree
    }

    /// Shows `visit` the leaves along a ray, about from near to far. It returns what is left of the
    /// reach; a negative one ends the walk.
    #[inline(always)]
    pub fn walk<'a, S: Simd>(
        &'a self,
        (simd, waiting): (S, &mut Waiting),
        ray: &Ray,
        mut reach: f32,
        mut visit: impl FnMut(&'a Leaf) -> f32,
    ) {
        let (probe, mut count, mut next) = (Probe::new(simd, ray), 0, 0);
        loop {
            if next & LEAF != 0 {
                reach = visit(&self.leaves[(next ^ LEAF) as usize]);
                if reach < 0.0 {
                    return;
                }
            } else {
                let node = &self.nodes[next as usize];
                let (mut met, distances) = probe.meets(node, reach);
                let mut take = || {
                    let slot = met.trailing_zeros() as usize;
                    met &= met.wrapping_sub(1);
                    (slot < WIDTH).then(|| (node.children[slot], distances[slot]))
                };
                if let Some(mut nearest) = take() {
                    while let Some(other) = take() {
                        let is_nearer = other.1 < nearest.1;
                        waiting[count % WAITING] = if is_nearer { nearest } else { other };
                        (nearest, count) =
                            (if is_nearer { other } else { nearest }, (count + 1).min(WAITING - 1));
                    }
                    next = nearest.0;
                    continue;
                }
            }
            loop {
                let Some(last) = count.checked_sub(1) else { return };
                count = last;
                if waiting[last % WAITING].1 <= reach {
                    next = waiting[last % WAITING].0;
                    break;
                }
            }
        }
    }
}
