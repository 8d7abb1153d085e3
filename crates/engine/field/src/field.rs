//! Fields: shared expressions of position, and the ways to combine them.

use crate::stage::{Barrier, Bound};
use crate::{Binary, Curve, Key, Layer, Stage, Unary};
use landwright_core::Grid;
use landwright_noise::Noise;
use std::collections::HashMap;
use std::sync::Arc;

/// A number at every position. Cloning shares it.
#[derive(Clone)]
pub struct Field(pub(crate) Arc<Node>);

pub(crate) struct Node {
    pub expr: Expr,
    pub operands: Vec<Field>,
    depth: usize,
    home: Option<Grid>,
    has_stage: bool,
    has_height: bool,
}

#[derive(Clone)]
pub(crate) enum Expr {
    Constant(f32),
    /// x or y.
    Position(usize),
    /// z, which is 0 until [`Field::at_height`] sets it.
    Height,
    /// Its operands are the third and fourth coordinates.
    Noise(Noise),
    /// Its operands are all of its coordinates.
    Solid(Noise),
    Unary(Unary),
    Binary(Binary),
    /// The second operand where the first is not 0, or else the third.
    Select,
    Curve(Arc<Curve>),
    /// The first operand, read at a position moved by the other two.
    Warp,
    /// The operand, read at a mapped position.
    Transform(Affine),
    Layer(Arc<Layer>),
    Function(Arc<Function>),
    Stage(Arc<Bound>, usize),
    /// The first operand for samples closer than this, or else the second.
    FinerThan(f64),
    /// The operand, as a node's output.
    Output(Arc<Bound>),
    /// The operand, which is dear enough to be sampled once for all that read it.
    Shared(Arc<Bound>),
}

/// Sets a value for each position in metres.
pub(crate) type Function = dyn Fn(&[[f64; 2]], &mut [f32]) + Send + Sync;

/// Maps a position to `matrix` × position + `shift_m`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine {
    pub matrix: [[f64; 2]; 2],
    pub shift_m: [f64; 2],
}

impl Affine {
    pub const IDENTITY: Self = Self { matrix: [[1.0, 0.0], [0.0, 1.0]], shift_m: [0.0; 2] };

    /// Where to read a field so that it shows scaled about `from_m`, then turned anticlockwise,
    /// with `from_m` lying at `to_m`.
    pub fn placing(from_m: [f64; 2], to_m: [f64; 2], scale: [f64; 2], degrees: f64) -> Self {
        let (sin, cos) = libm::sincos(degrees.to_radians());
        let matrix = [[cos / scale[0], sin / scale[0]], [-sin / scale[1], cos / scale[1]]];
        let moved = Self { matrix, ..Self::IDENTITY }.apply(to_m);
        Self { matrix, shift_m: [from_m[0] - moved[0], from_m[1] - moved[1]] }
    }

    pub fn apply(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|row| self.matrix[row][0] * x + self.matrix[row][1] * y + self.shift_m[row])
    }

    /// This map, after `first`.
    pub(crate) fn after(&self, first: &Self) -> Self {
        let (a, b) = (self.matrix, first.matrix);
        let matrix = [0, 1]
            .map(|row| [0, 1].map(|column| a[row][0] * b[0][column] + a[row][1] * b[1][column]));
        Self { matrix, shift_m: self.apply(first.shift_m) }
    }
}

/// The depth charged for a stage that runs the engine itself, on threads that may nest further.
const NESTED_DEPTH: usize = 100;

/// The finest of the lattices that these fields have samples on.
fn finest_home(fields: &[Field]) -> Option<Grid> {
    fields.iter().filter_map(Field::home).min_by(|a, b| a.spacing_m().total_cmp(&b.spacing_m()))
}

fn depth_over(fields: &[Field]) -> usize {
    1 + fields.iter().map(Field::depth).max().unwrap_or(0)
}

impl Field {
    fn new(expr: Expr, operands: Vec<Self>) -> Self {
        let (depth, home) = match &expr {
            Expr::Layer(layer) => (1, Some(layer.grid())),
            // Reading a stage at moved positions nests the whole engine, and takes more stack.
            Expr::Stage(bound, _) => (bound.depth + 8, finest_home(&bound.inputs)),
            _ => (depth_over(&operands), finest_home(&operands)),
        };
        Self::at_depth(expr, operands, depth, home)
    }

    fn at_depth(expr: Expr, operands: Vec<Self>, depth: usize, home: Option<Grid>) -> Self {
        let has_stage = matches!(expr, Expr::Stage(..)) || operands.iter().any(Self::has_stage);
        let has_height =
            matches!(expr, Expr::Height) || operands.iter().any(|operand| operand.0.has_height);
        Self(Arc::new(Node { expr, operands, depth, home, has_stage, has_height }))
    }

    /// The world's x for axis 0, its y for axis 1, and its z for axis 2.
    pub fn position(axis: usize) -> Self {
        Self::new(if axis < 2 { Expr::Position(axis) } else { Expr::Height }, vec![])
    }

    /// The slice of a 3D field at one height. A stage is flat, and still reads its inputs at 0.
    #[must_use]
    pub fn at_height(&self, z_m: f32) -> Self {
        self.sliced(z_m, &mut HashMap::new())
    }

    fn sliced(&self, z_m: f32, done: &mut HashMap<*const Node, Self>) -> Self {
        if let Some(known) =
            Some(self).filter(|_| !self.0.has_height).or(done.get(&Arc::as_ptr(&self.0)))
        {
            return known.clone();
        }
        let operands: Vec<Self> =
            self.0.operands.iter().map(|operand| operand.sliced(z_m, done)).collect();
        let slice = match &self.0.expr {
            Expr::Height => z_m.into(),
            Expr::Unary(operation) => operands[0].unary(*operation),
            Expr::Binary(operation) => operands[0].binary(*operation, &operands[1]),
            // Its key stands for the slice at 0.
            Expr::Output(_) | Expr::Shared(_) => operands[0].clone(),
            expr => Self::at_depth(expr.clone(), operands, self.depth(), self.home()),
        };
        done.insert(Arc::as_ptr(&self.0), slice.clone());
        slice
    }

    /// `slice` gives a coordinate for each dimension past the second.
    pub fn noise(noise: Noise, slice: Vec<Self>) -> Self {
        Self::new(Expr::Noise(Noise { dimensions: 2 + slice.len(), ..noise }), slice)
    }

    /// A noise that is read at three or four coordinates, such as those of a planet's surface.
    pub fn solid_noise(noise: Noise, coordinates_m: Vec<Self>) -> Self {
        Self::new(Expr::Solid(Noise { dimensions: coordinates_m.len(), ..noise }), coordinates_m)
    }

    pub fn layer(layer: Layer) -> Self {
        Self::new(Expr::Layer(Arc::new(layer)), vec![])
    }

    /// For what has no raster, such as the values on a mesh. It is called sample by sample.
    pub fn function(function: impl Fn([f64; 2]) -> f32 + Send + Sync + 'static) -> Self {
        Self::function_of_many(move |points_m, values| {
            values
                .iter_mut()
                .zip(points_m)
                .for_each(|(value, &point_m)| *value = function(point_m));
        })
    }

    /// The same, for one that is faster on many positions at once.
    pub fn function_of_many(
        function: impl Fn(&[[f64; 2]], &mut [f32]) + Send + Sync + 'static,
    ) -> Self {
        Self::new(Expr::Function(Arc::new(function)), vec![])
    }

    /// A field for each channel of `stage`. `key` must cover the stage and its inputs.
    pub fn stage<const CHANNELS: usize>(
        key: Key,
        owner: Arc<str>,
        stage: impl Stage + 'static,
        inputs: Vec<Self>,
    ) -> [Self; CHANNELS] {
        let bound = Arc::new(Bound {
            depth: depth_over(&inputs).max(
                stage.samples().iter().map(|field| field.depth() + NESTED_DEPTH).max().unwrap_or(0),
            ),
            stage: Box::new(stage),
            inputs,
            key,
            owner,
        });
        std::array::from_fn(|channel| Self::new(Expr::Stage(bound.clone(), channel), vec![]))
    }

    /// Marks this as an output of the node `owner`, whose time it then counts for.
    #[must_use]
    pub fn output_of(&self, owner: Arc<str>, key: Key) -> Self {
        self.marked(Expr::Output, owner, key)
    }

    /// The same field, sampled once for all the stages of a request that read it in its place.
    #[must_use]
    pub fn shared(&self, owner: Arc<str>, key: Key) -> Self {
        self.output_of(owner.clone(), key.with("own")).marked(Expr::Shared, owner, key)
    }

    fn marked(&self, mark: fn(Arc<Bound>) -> Expr, owner: Arc<str>, key: Key) -> Self {
        if self.as_constant().is_some() {
            return self.clone();
        }
        let (inputs, depth) = (vec![self.clone()], self.depth() + 1);
        let bound = Bound { stage: Box::new(Barrier), inputs, key, owner, depth };
        Self::new(mark(Arc::new(bound)), vec![self.clone()])
    }

    pub fn as_constant(&self) -> Option<f32> {
        if let Expr::Constant(value) = self.0.expr { Some(value) } else { None }
    }

    /// How deeply it nests.
    pub fn depth(&self) -> usize {
        self.0.depth
    }

    /// Whether sampling it may run a simulation, as it does in each new region of an endless world.
    pub fn may_simulate(&self) -> bool {
        self.0.depth >= NESTED_DEPTH
    }

    /// Whether any part of it is worked out on square cells, and not position by position.
    pub fn has_stage(&self) -> bool {
        self.0.has_stage
    }

    /// The finest lattice that it holds samples on, if it comes from a file or a simulation.
    pub fn home(&self) -> Option<Grid> {
        self.0.home
    }

    #[must_use]
    pub fn unary(&self, operation: Unary) -> Self {
        match self.as_constant() {
            Some(a) => operation.apply(a).into(),
            None => Self::new(Expr::Unary(operation), vec![self.clone()]),
        }
    }

    #[must_use]
    pub fn binary(&self, operation: Binary, other: impl Into<Self>) -> Self {
        let other = other.into();
        match (self.as_constant(), operation, other.as_constant()) {
            (Some(a), _, Some(b)) => operation.apply(a, b).into(),
            (_, Binary::Power, Some(2.0)) => self * self,
            (_, Binary::Power, Some(0.5)) => self.unary(Unary::Sqrt),
            (_, Binary::Power | Binary::Multiply | Binary::Divide, Some(1.0)) => self.clone(),
            _ => Self::new(Expr::Binary(operation), vec![self.clone(), other]),
        }
    }

    #[must_use]
    pub fn min(&self, other: impl Into<Self>) -> Self {
        self.binary(Binary::Min, other)
    }

    #[must_use]
    pub fn max(&self, other: impl Into<Self>) -> Self {
        self.binary(Binary::Max, other)
    }

    #[must_use]
    pub fn clamp(&self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        self.max(low).min(high)
    }

    #[must_use]
    pub fn hypot(&self, other: &Self) -> Self {
        (self * self + other * other).unary(Unary::Sqrt)
    }

    /// This where `share` is 0, and `other` where it is 1, both exactly.
    #[must_use]
    pub fn mix(&self, other: &Self, share: &Self) -> Self {
        match share.as_constant() {
            Some(0.0) => self.clone(),
            Some(1.0) => other.clone(),
            _ => self * (Self::from(1.0) - share) + other * share,
        }
    }

    /// Eases from 0 where this is `from` to 1 where it is `to`.
    #[must_use]
    pub fn smoothstep(&self, from: impl Into<Self>, to: impl Into<Self>) -> Self {
        let from = from.into();
        let t = ((self - &from) / (to.into() - &from)).clamp(0.0, 1.0);
        &t * &t * (&t * -2.0 + 3.0)
    }

    /// `yes` where this is not 0, and `no` elsewhere.
    #[must_use]
    pub fn select(&self, yes: &Self, no: &Self) -> Self {
        Self::new(Expr::Select, vec![self.clone(), yes.clone(), no.clone()])
    }

    #[must_use]
    pub fn through(&self, curve: Curve) -> Self {
        Self::new(Expr::Curve(Arc::new(curve)), vec![self.clone()])
    }

    /// This, read so many metres east and north of each position.
    #[must_use]
    pub fn warped(&self, [east_m, north_m]: [Self; 2]) -> Self {
        Self::new(Expr::Warp, vec![self.clone(), east_m, north_m])
    }

    /// This, read where `map` takes each position.
    #[must_use]
    pub fn transformed(&self, map: Affine) -> Self {
        Self::new(Expr::Transform(map), vec![self.clone()])
    }

    /// This field, known to hold its samples on `home`.
    #[must_use]
    pub fn at_home_on(&self, home: Grid) -> Self {
        let (expr, operands) = (Expr::Transform(Affine::IDENTITY), vec![self.clone()]);
        let depth = depth_over(&operands);
        Self::at_depth(expr, operands, depth, Some(home))
    }

    /// This field, which holds a simulation's samples, or `finer` for a request finer than those.
    #[must_use]
    pub fn or_finer(&self, finer: &Self) -> Self {
        let expr = Expr::FinerThan(self.home().map_or(0.0, |home| home.spacing_m()));
        let operands = vec![finer.clone(), self.clone()];
        let depth = depth_over(&operands);
        Self::at_depth(expr, operands, depth, self.home())
    }

    /// This field, or `coarser` for a request whose samples lie `spacing_m` apart or more.
    #[must_use]
    pub fn or_coarser(&self, spacing_m: f64, coarser: &Self) -> Self {
        let operands = vec![self.clone(), coarser.clone()];
        let depth = depth_over(&operands);
        Self::at_depth(Expr::FinerThan(spacing_m), operands, depth, self.home())
    }
}

impl From<f32> for Field {
    fn from(value: f32) -> Self {
        Self::new(Expr::Constant(value), vec![])
    }
}

impl From<&Self> for Field {
    fn from(field: &Self) -> Self {
        field.clone()
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $operation:ident,)*) => {$(
        impl<T: Into<Field>> std::ops::$trait<T> for &Field {
            type Output = Field;
            fn $method(self, other: T) -> Field {
                self.binary(Binary::$operation, other)
            }
        }

        impl<T: Into<Field>> std::ops::$trait<T> for Field {
            type Output = Field;
            fn $method(self, other: T) -> Field {
                self.binary(Binary::$operation, other)
            }
        }
    )*};
}

operators! { Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide, }
