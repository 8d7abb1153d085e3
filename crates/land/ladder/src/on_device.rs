//! The primitives of [`Planar`] as compute shaders. Planes stay on the device until they are read.

use crate::planar::{Keep, Lines, Near, Planar, Stencil, each};
use crate::plane::{Plane, below, first_hash};
use landwright_core::real::{Bits, Real};
use landwright_core::{Rect, Result};
use landwright_device::{
    Buffer, Device, Index, Symbol, Value, Window, launch, launch_written, load,
};

#[derive(Clone)]
pub struct Remote {
    rect: Rect,
    buffer: Buffer,
    device: Device,
}

impl Near<Symbol> for (&Buffer, Window) {
    fn here(self) -> Value {
        self.1.load(self.0)
    }

    fn row<const N: usize>(self, south: i32) -> [Value; N] {
        std::array::from_fn(|at| self.1.moved([at as i32 - N as i32 / 2, south]).load(self.0))
    }
}

/// Bits whose order, without a sign, is that of the numbers. It is reversed for [`Keep::Greatest`].
fn key<T: landwright_core::real::Scalar>(value: Real<T>, keep: Keep) -> Real<T> {
    let bits = if keep == Keep::Least { value } else { -value }.bits();
    (bits ^ (bits.halved(31) >> 1) ^ 0x8000_0000).real()
}

impl Remote {
    pub fn new(device: &Device, plane: &Plane) -> Self {
        Self { rect: plane.rect, buffer: device.upload(&plane.values), device: device.clone() }
    }

    pub fn read(&self) -> Result<Plane> {
        Ok(Plane { rect: self.rect, values: self.device.read(&self.buffer, self.rect.area())? })
    }

    fn made(&self, rect: Rect, value: impl FnOnce(Window) -> Value) -> Self {
        let buffer = launch(&self.device, rect.area(), |index| [value(Window::of(rect, index))])
            .swap_remove(0);
        Self { rect, buffer, device: self.device.clone() }
    }

    fn keyed(&self, keep: Keep) -> Self {
        each([self], |[value]| key(value, keep))
    }

    fn unkeyed(&self, keep: Keep) -> Self {
        each([self], |[key]| {
            let bits = key.bits() ^ 0x8000_0000;
            let value = (bits ^ (bits.halved(31) >> 1)).real();
            if keep == Keep::Least { value } else { -value }
        })
    }

    /// Its cell under a column and row of the rung above, which are counted from the corner of `above`.
    fn under(&self, above: Window) -> Window {
        Window { rect: below(above.rect), at: above.at.map(|at| at >> 1) }.within(self.rect)
    }
}

impl Planar for Remote {
    type Scalar = Symbol;

    fn rect(&self) -> Rect {
        self.rect
    }

    fn adopt(&self, plane: Plane) -> Self {
        Self::new(&self.device, &plane)
    }

    fn blank(&self, rect: Rect, value: f32) -> Self {
        self.made(rect, |_| Real::of(value))
    }

    fn hashed(&self, rect: Rect, seed: u64, of: impl Fn(Index) -> Value) -> Self {
        let firsts =
            Vec::from_iter(rect.rows().map(|y| f32::from_bits(first_hash(seed, rect.x, y))));
        let firsts = self.device.upload(&firsts);
        self.made(rect, |Window { at: [x, y], .. }| of((load(&firsts, y).bits() + x).mixed()))
    }

    fn crop(&self, rect: Rect) -> Self {
        self.made(rect, |cell| cell.within(self.rect).load(&self.buffer))
    }

    fn combined<const N: usize>(planes: [&Self; N], of: impl Fn([Value; N]) -> Value) -> Self {
        let Self { rect, device, .. } = planes[0].clone();
        let value = |index| [of(planes.map(|plane| load(&plane.buffer, index)))];
        Self { rect, buffer: launch(&device, rect.area(), value).swap_remove(0), device }
    }

    fn along(&self, axis: usize, of: impl Fn([Value; 3]) -> Value) -> Self {
        self.made(self.rect, |cell| {
            of([-1, 0, 1].map(|by| cell.moved([[by, 0], [0, by]][axis]).load(&self.buffer)))
        })
    }

    fn doubled_by(&self, rect: Rect, blend: impl Fn([Value; 4]) -> Value) -> Self {
        self.made(rect, |child| {
            let (parent, lean) = (self.under(child), child.at.map(|at| (at & 1) * 2 - 1));
            let line = |axis: usize| {
                [-1, 0, 1, 2].map(|step: i32| parent.at[axis] + lean[axis] * step as u32)
            };
            let rows = line(1);
            blend(
                line(0).map(|x| {
                    blend(rows.map(|y| Window { at: [x, y], ..parent }.load(&self.buffer)))
                }),
            )
        })
    }

    fn halved(&self) -> Self {
        self.made(below(self.rect), |parent| {
            let first = Window { rect: self.rect, at: parent.at.map(|at| at * 2) };
            let [a, b, c, d] =
                [[0, 0], [1, 0], [0, 1], [1, 1]].map(|by| first.moved(by).load(&self.buffer));
            ((a + b) + (c + d)) * 0.25
        })
    }

    fn sweep<const IN: usize, const OUT: usize>(
        stencil: &impl Stencil<IN, OUT>,
        planes: [&Self; IN],
        _: usize,
        out: [&mut Self; OUT],
    ) {
        let Self { rect, device, .. } = planes[0];
        let buffers = launch(device, rect.area(), |index| {
            let cell = Window::of(*rect, index);
            stencil.at(planes.map(|plane| (&plane.buffer, cell)))
        });
        out.into_iter().zip(buffers).for_each(|(plane, buffer)| plane.buffer = buffer);
    }

    fn mark(&mut self, keep: Keep, marks: impl Iterator<Item = (usize, f32)>) {
        let marks = Vec::from_iter(
            marks.map(|(cell, value)| [Bits::<f32>::from(cell as u32).0, key(Real(value), keep).0]),
        );
        let keys = self.keyed(keep);
        for marks in marks.chunks(self.device.most_words() / 2) {
            let buffers = [self.device.upload(marks.as_flattened()), keys.buffer.clone()];
            let body = "atomicMin(&output0[input0[2u * v0]], input0[2u * v0 + 1u]);\n";
            launch_written(&self.device, marks.len(), body, &[], [&buffers[..1], &buffers[1..]]);
        }
        *self = keys.unkeyed(keep);
    }

    fn draw(
        &Lines { height_m, area, ways, places, sea_m, seed }: &Lines<Self>,
        canvas: Rect,
    ) -> [Self; 2] {
        let (rect, sources) = (height_m.rect, below(canvas).padded(2));
        let ties = ways.hashed(sources, seed, |bits| (bits & 1).real());
        let inputs =
            [height_m, area, ways, &places[0], &places[1], &ties].map(|plane| plane.buffer.clone());
        let [heights, areas] = [(f32::INFINITY, Keep::Least), (0.0, Keep::Greatest)]
            .map(|(blank, keep)| ways.blank(canvas, key(Real(blank), keep).0));
        let Rect { x, y, .. } = sources.relative_to(&rect);
        let sizes =
            [sources.width, rect.width, x as usize, y as usize, canvas.width, canvas.height];
        let constants =
            Vec::from_iter(sizes.map(|size| size as u32).into_iter().chain([sea_m.to_bits()]));
        let outputs = [&heights, &areas].map(|plane| plane.buffer.clone());
        launch_written(
            &ways.device,
            sources.area(),
            include_str!("draw.wgsl"),
            &constants,
            [&inputs, &outputs],
        );
        [heights.unkeyed(Keep::Least), areas.unkeyed(Keep::Greatest)]
    }

    fn looked_up(&self, table: &[f32]) -> Self {
        let table = self.device.upload(table);
        self.made(self.rect, |cell| {
            let place = cell.load(&self.buffer);
            let index = place.truncated();
            let [low, high] = [index, index + 1].map(|index| load(&table, index));
            low + (high - low) * (place - index.counted())
        })
    }

    fn may_be_positive(&self) -> bool {
        true
    }
}
