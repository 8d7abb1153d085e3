//! A box of tiles, and the neighbours within it.

/// Columns, rows and layers. Cells count east, then south, then down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape(pub [usize; 3]);

impl Shape {
    pub fn count(self) -> usize {
        self.0.iter().product()
    }

    /// 2 for a single layer, and otherwise 3.
    #[inline]
    pub fn axes(self) -> usize {
        2 + usize::from(self.0[2] > 1)
    }

    /// One of its layers.
    #[must_use]
    pub fn flat(self) -> Self {
        Self([self.0[0], self.0[1], 1])
    }

    #[inline]
    pub fn strides(self) -> [usize; 3] {
        [1, self.0[0], self.0[0] * self.0[1]]
    }

    #[inline]
    pub fn cell(self, [x, y, z]: [usize; 3]) -> usize {
        (z * self.0[1] + y) * self.0[0] + x
    }

    #[inline]
    pub fn place(self, cell: usize) -> [usize; 3] {
        let (cell, [width, height, _]) = (cell as u32, self.0.map(|side| side as u32));
        let row = cell / width;
        [cell % width, row % height, row / height].map(|at| at as usize)
    }

    /// Whether it is not one of the outermost.
    #[inline]
    pub fn is_inner(self, cell: usize) -> bool {
        let place = self.place(cell);
        (0..self.axes()).all(|axis| place[axis] > 0 && place[axis] + 1 < self.0[axis])
    }

    /// The 4 or 6 that share a side with an inner cell. Each is beside its opposite.
    #[inline]
    pub fn sides(self, cell: usize) -> impl Iterator<Item = usize> {
        let [_, row, layer] = self.strides();
        let all =
            [cell - 1, cell + 1, cell - row, cell + row, cell.wrapping_sub(layer), cell + layer];
        all.into_iter().take(2 * self.axes())
    }

    /// The 8 or 26 that touch an inner cell.
    #[inline]
    pub fn around(self, cell: usize) -> impl Iterator<Item = usize> {
        let ([_, row, layer], is_solid) = (self.strides(), self.axes() == 3);
        let first = cell - 1 - row - if is_solid { layer } else { 0 };
        (0..if is_solid { 27 } else { 9 })
            .map(move |at| first + at % 3 + at / 3 % 3 * row + at / 9 * layer)
            .filter(move |&other| other != cell)
    }

    /// The cells of a box.
    pub fn within(self, low: [usize; 3], size: [usize; 3]) -> impl Iterator<Item = usize> {
        let rows = (0..size[2]).flat_map(move |z| (0..size[1]).map(move |y| (y, z)));
        rows.flat_map(move |(y, z)| {
            let first = self.cell([low[0], low[1] + y, low[2] + z]);
            first..first + size[0]
        })
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let sides: Vec<String> = self.0[..self.axes()].iter().map(usize::to_string).collect();
        write!(f, "{} tiles", sides.join(" by "))
    }
}
