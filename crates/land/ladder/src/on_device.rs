//! The primitives of [`Planar`] as compute shaders. Planes stay on the device until they are read.

use crate::planar::{Keep, Lines, Near, Planar, Stencil, each};
use crate::plane::{Plane, below, first_hash};
use crate::spots::{Plot, Squares, covers};
use landwright_core::Rect;
use landwright_core::real::Real;
use landwright_device::{Buffer, Index, Symbol, Value, Window, Work, fold, load};

#[derive(Clone, Copy)]
pub struct Remote<'a> {
    rect: Rect,
    pub buffer: Buffer,
    work: &'a Work<'a>,
}

impl Near<Symbol> for (Buffer, Window) {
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

/// The words of a plot on a device: its middle, its reach, its outline, its rank and its lift.
const PLOT_WORDS: u32 = 13;

fn plot_words(plot: Plot, rect: Rect) -> [f32; PLOT_WORDS as usize] {
    let [x, y] = [plot.middle[0] - rect.x, plot.middle[1] - rect.y].map(|at| at as f32);
    let [columns, rows] = plot.reach().map(|cells| cells as f32);
    let ([a, b, c, d, e], [lift, east, south]) = (plot.outline(), plot.lift);
    [x, y, columns, rows, a, b, c, d, e, plot.rank, lift, east, south]
}

impl<'a> Remote<'a> {
    pub fn new(work: &'a Work<'a>, plane: &Plane) -> Self {
        Self { rect: plane.rect, buffer: work.upload(plane.values.clone()), work }
    }

    fn made(&self, rect: Rect, value: impl FnOnce(Window) -> Value) -> Self {
        let buffer = self.work.launch(rect.area(), |index| [value(Window::of(rect, index))])[0];
        Self { rect, buffer, work: self.work }
    }

    /// Sends items of `N` words, each of which offers `steps` values. `offer` is given an item and the step.
    fn offered<const N: usize>(
        &mut self,
        keep: Keep,
        (items, steps): (&[[f32; N]], usize),
        offer: impl Fn([Value; N], Index) -> (Index, Value),
    ) {
        if items.is_empty() {
            return;
        }
        let keys = self.keyed(keep);
        for items in items.chunks(self.work.device.most_words() / N) {
            let table = self.work.upload(items.as_flattened().into());
            self.work.lower(keys.buffer, items.len() * steps, |thread| {
                let item = thread / steps as u32;
                let words = std::array::from_fn(|word| load(table, item * N as u32 + word as u32));
                let (cell, value) = offer(words, thread - item * steps as u32);
                [cell, key(value, keep).bits()]
            });
        }
        *self = keys.unkeyed(keep);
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

impl Planar for Remote<'_> {
    type Scalar = Symbol;

    fn rect(&self) -> Rect {
        self.rect
    }

    fn adopt(&self, plane: Plane, blank: f32) -> Self {
        let (mut marked, cells) = (self.blank(plane.rect, f32::INFINITY), plane.values.iter());
        let is_set = |(_, value): &(usize, f32)| value.to_bits() != blank.to_bits();
        marked.mark(Keep::Least, cells.copied().enumerate().filter(is_set));
        each([&marked], |[value]| value.lt(f32::INFINITY).select(value, blank))
    }

    fn blank(&self, rect: Rect, value: f32) -> Self {
        self.made(rect, |_| Real::of(value))
    }

    fn hashed(&self, rect: Rect, seed: u64, of: impl Fn(Index) -> Value) -> Self {
        let firsts =
            Vec::from_iter(rect.rows().map(|y| f32::from_bits(first_hash(seed, rect.x, y))));
        let firsts = self.work.upload(firsts);
        self.made(rect, |Window { at: [x, y], .. }| of((load(firsts, y).bits() + x).mixed()))
    }

    fn crop(&self, rect: Rect) -> Self {
        if rect == self.rect {
            return *self;
        }
        self.made(rect, |cell| cell.within(self.rect).load(self.buffer))
    }

    fn combined<const N: usize>(planes: [&Self; N], of: impl Fn([Value; N]) -> Value) -> Self {
        let value = |index| [of(planes.map(|plane| load(plane.buffer, index)))];
        let Self { rect, work, .. } = *planes[0];
        Self { rect, buffer: work.launch(rect.area(), value)[0], work }
    }

    fn along(&self, axis: usize, of: impl Fn([Value; 3]) -> Value) -> Self {
        self.made(self.rect, |cell| {
            of([-1, 0, 1].map(|by| cell.moved([[by, 0], [0, by]][axis]).load(self.buffer)))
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
                    blend(rows.map(|y| Window { at: [x, y], ..parent }.load(self.buffer)))
                }),
            )
        })
    }

    fn halved(&self) -> Self {
        self.made(below(self.rect), |parent| {
            let first = Window { rect: self.rect, at: parent.at.map(|at| at * 2) };
            let [a, b, c, d] =
                [[0, 0], [1, 0], [0, 1], [1, 1]].map(|by| first.moved(by).load(self.buffer));
            ((a + b) + (c + d)) * 0.25
        })
    }

    fn sweep<const IN: usize, const OUT: usize>(
        stencil: &impl Stencil<IN, OUT>,
        planes: [&Self; IN],
        _: usize,
        out: [&mut Self; OUT],
    ) {
        let Self { rect, work, .. } = planes[0];
        let buffers = work.launch(rect.area(), |index| {
            let cell = Window::of(*rect, index);
            stencil.at(planes.map(|plane| (plane.buffer, cell)))
        });
        out.into_iter().zip(buffers).for_each(|(plane, buffer)| plane.buffer = buffer);
    }

    fn mark(&mut self, keep: Keep, marks: impl Iterator<Item = (usize, f32)>) {
        let marks = Vec::from_iter(marks.map(|(cell, value)| [f32::from_bits(cell as u32), value]));
        self.offered(keep, (&marks, 1), |[cell, value], _| (cell.bits(), value));
    }

    fn stroke<const N: usize>(
        &mut self,
        keep: Keep,
        strokes: impl Iterator<Item = [f32; N]>,
        mark: impl Fn([Value; N], Value) -> [Value; 3],
    ) {
        let (strokes, rect) = (Vec::from_iter(strokes), self.rect);
        let most = strokes.iter().map(|stroke| stroke[0] as usize).max().unwrap_or(0);
        let nothing = if keep == Keep::Least { f32::INFINITY } else { f32::NEG_INFINITY };
        self.offered(keep, (&strokes, most), |stroke, step| {
            let [east, south, value] = mark(stroke, step.counted());
            let at = [(1, east), (2, south)]
                .map(|(word, run)| stroke[word].truncated() + run.truncated());
            let is_void = Window { rect, at }.is_outside() | step.counted().ge(stroke[0]);
            let cell = (at[1] * rect.width as u32 + at[0]).real();
            (is_void.select(0.0, cell).bits(), is_void.select(nothing, value))
        });
    }

    /// Each cell looks through the plots that can reach it.
    fn parcel(&self, squares: Squares, plots: impl Iterator<Item = Plot>) -> [Self; 4] {
        let (rect, near, side) = (self.rect, squares.near(self.rect), squares.side);
        let table = Vec::from_iter(plots.map(|plot| plot_words(plot, rect)));
        let table = self.work.upload(table.into_flattened());
        let across = (2 * squares.reach).div_ceil(side as usize) as u32 + 1;
        let margins = [rect.x - near.x * side, rect.y - near.y * side];
        let buffers = self.work.launch(rect.area(), |index| {
            let cell = Window::of(rect, index).at;
            let first = [0, 1].map(|axis| {
                (cell[axis] + (margins[axis] as u32 - squares.reach as u32)) / side as u32
            });
            let word = |start: Index, word: usize| load(table, start + word as u32);
            let from = |start| [0, 1].map(|axis| cell[axis].counted() - word(start, axis));
            let none = [0.0; 2].map(Real::of);
            let [start, rank] = fold((across * across) as usize, none, |round, [top, most]| {
                let row = round / across;
                let x = (first[0] + (round - row * across)).min(near.width as u32 - 1);
                let y = (first[1] + row).min(near.height as u32 - 1);
                let start = (y * near.width as u32 + x) * PLOT_WORDS;
                let ([east, south], rank) = (from(start), word(start, 9));
                let is_top = east.abs().le(word(start, 2))
                    & south.abs().le(word(start, 3))
                    & covers(std::array::from_fn(|at| word(start, 4 + at)), [east, south])
                    & rank.ge(most);
                [is_top.select(start.real(), top), is_top.select(rank, most)]
            });
            let ([east, south], lift) =
                (from(start.bits()), [10, 11, 12].map(|at| word(start.bits(), at)));
            [east, south, lift[0] + lift[1] * east + lift[2] * south, rank]
                .map(|value| rank.gt(0.0).select(value, 0.0))
        });
        std::array::from_fn(|plane| Self { buffer: buffers[plane], ..*self })
    }

    fn draw(
        &Lines { height_m, area, ways, places, sea_m, seed }: &Lines<Self>,
        canvas: Rect,
    ) -> [Self; 2] {
        let (rect, sources) = (height_m.rect, below(canvas).padded(2));
        let ties = ways.hashed(sources, seed, |bits| (bits & 1).real());
        let inputs =
            [height_m, area, ways, &places[0], &places[1], &ties].map(|plane| plane.buffer);
        let [heights, areas] = [(f32::INFINITY, Keep::Least), (0.0, Keep::Greatest)]
            .map(|(blank, keep)| ways.blank(canvas, key(Real(blank), keep).0));
        let Rect { x, y, .. } = sources.relative_to(&rect);
        let sizes =
            [sources.width, rect.width, x as usize, y as usize, canvas.width, canvas.height];
        let constants =
            Vec::from_iter(sizes.map(|size| size as u32).into_iter().chain([sea_m.to_bits()]));
        let outputs = [&heights, &areas].map(|plane| plane.buffer);
        ways.work.launch_written(
            sources.area(),
            include_str!("draw.wgsl"),
            &constants,
            [&inputs, &outputs],
        );
        [heights.unkeyed(Keep::Least), areas.unkeyed(Keep::Greatest)]
    }

    fn looked_up(&self, table: &[f32]) -> Self {
        let table = self.work.upload(table.into());
        self.made(self.rect, |cell| {
            let place = cell.load(self.buffer);
            let index = place.truncated();
            let [low, high] = [index, index + 1].map(|index| load(table, index));
            low + (high - low) * (place - index.counted())
        })
    }

    fn may_be_positive(&self) -> bool {
        true
    }
}
