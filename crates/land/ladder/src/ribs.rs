//! Noise that is drawn out down the slope, from which spurs and gullies grow.

use crate::planar::{Near, Planar, Stencil, each};
use crate::rung::{Draw, Rung};
use landwright_core::real::{Lanes, Real};

const PASSES: usize = 6;

/// The cells that [`ribs`] reaches.
pub const REACH: usize = 1 + PASSES;

/// The share of its second derivative along the slope that a pass adds. Past a half, it would grow.
const COMBING: f32 = 0.45;

/// On wider cells the ribs are broader, since the rungs above add the narrow ones.
const BROAD_M: f32 = 42.0;

/// Its deviation is about 0.6.
pub fn ribs<P: Planar>(rung: &Rung, z: &P) -> P {
    let [east, south] = [0, 1].map(|axis| z.along(axis, |[a, _, c]| c - a));
    let heading = [&east, &south].map(|other| {
        each([&east, &south, other], |[east, south, other]| {
            east * other / (east * east + south * south + 1e-9)
        })
    });
    let noise = z.noise(rung.seed(Draw::Ribs), if rung.guard.cell_m > BROAD_M { 2 } else { 1 });
    combed(noise, &heading, PASSES)
}

/// `plane` blurred along a direction, which is given as [`Comb`] takes it. Reaches `passes`, and 1 at least is rubbish already.
pub fn combed<P: Planar>(mut plane: P, [xx, xy]: &[P; 2], passes: usize) -> P {
    let mut next = plane.clone();
    for pass in 0..passes {
        P::sweep(&Comb, [&plane, xx, xy], 2 + pass, [&mut next]);
        std::mem::swap(&mut plane, &mut next);
    }
    plane
}

/// Blurs along a direction, which is given as the square of its cosine, and that times its tangent.
struct Comb;

impl Stencil<3, 1> for Comb {
    #[inline(always)]
    fn at<T: Lanes>(&self, [noise, xx, xy]: [impl Near<T>; 3]) -> [Real<T>; 1] {
        let (here, near) = (noise.here(), noise.around());
        let (across, down) = (near[0] + near[1], near[2] + near[3]);
        let twist = (near[4] + near[5]) - (near[6] + near[7]);
        let bend = down - here * 2.0 + (across - down) * xx.here() + twist * xy.here() * 0.5;
        [here + bend * COMBING]
    }
}
