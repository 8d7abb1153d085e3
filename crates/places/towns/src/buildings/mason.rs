//! The terminals of a building's rules. Seen from the street, x runs right, y away and z up.

use glam::{Vec2, Vec3};
use landwright_core::{Error, Result, suggest};
use landwright_models::lsystem::{CLOSE, Grammar, OPEN, Word};
use landwright_models::{Model, Paint, Stuff, bearing};

/// Each with its number of values.
const TERMINALS: [(&str, usize); 17] = [
    ("move", 3),
    ("turn", 1),
    ("box", 3),
    ("wall", 2),
    ("gable", 2),
    ("roof", 5),
    ("window", 2),
    ("door", 2),
    ("beam", 3),
    ("dome", 2),
    ("plaster", 1),
    ("stone", 1),
    ("brick", 1),
    ("wood", 1),
    ("tile", 1),
    ("thatch", 1),
    ("glass", 1),
];
const PAINTS: usize = 10;

/// No part is larger, or further from the last.
const LARGEST_M: f64 = 1000.0;

/// Refuses a module that has no rule and is no terminal.
pub fn check(grammar: &Grammar) -> Result<()> {
    for (pattern @ (symbol, count), at) in &grammar.uses {
        let name = grammar.names[usize::from(*symbol)].as_str();
        if [OPEN, CLOSE].contains(symbol)
            || grammar.has_rule(*pattern)
            || TERMINALS.contains(&(name, *count))
        {
            continue;
        }
        let help = match TERMINALS.iter().find(|(own, _)| *own == name) {
            Some((_, wanted)) => format!("give it {wanted}"),
            None => format!("add a rule for it. {}", suggest(name, TERMINALS.map(|(own, _)| own))),
        };
        return Err(
            Error::input(format!("there is no `{name}` with {count} values"), help).at(at.clone())
        );
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Pose {
    at: Vec3,
    right: Vec2,
    paint: Paint,
}

struct Mason {
    pose: Pose,
    model: Model,
}

impl Mason {
    fn place(&self, [x, y, z]: [f32; 3]) -> Vec3 {
        self.pose.at + self.pose.right.rotate(Vec2::new(x, y)).extend(z)
    }

    fn face(&mut self, corners: &[[f32; 3]], paint: Paint) {
        self.model
            .face(&corners.iter().map(|&corner| self.place(corner)).collect::<Vec<_>>(), paint);
    }

    /// An upright rectangle that stands `proud` of the wall.
    fn panel(
        &mut self,
        [left, bottom]: [f32; 2],
        [right, top]: [f32; 2],
        proud: f32,
        paint: Paint,
    ) {
        self.face(
            &[
                [left, -proud, bottom],
                [right, -proud, bottom],
                [right, -proud, top],
                [left, -proud, top],
            ],
            paint,
        );
    }

    /// `hip` is the share of the depth by which the ends lean in. The ridge runs along x.
    fn roof(&mut self, [width, depth, height, hip, eaves]: [f32; 5]) {
        const THICKNESS: f32 = 0.16;
        let (middle, drop) = (0.5 * depth, eaves * height / (0.5 * depth).max(0.1));
        let inset = (hip * depth).min(0.5 * width) - if hip > 0.0 { 0.0 } else { eaves };
        let rim = [
            [-eaves, -eaves],
            [width + eaves, -eaves],
            [width + eaves, depth + eaves],
            [-eaves, depth + eaves],
        ]
        .map(|[x, y]| [x, y, THICKNESS - drop]);
        let ridge = [inset, width - inset].map(|x| [x, middle, height + THICKNESS]);
        let (paint, below) = (self.pose.paint, |[x, y, z]: [f32; 3]| [x, y, z - THICKNESS]);
        let mut edges = vec![[rim[0], rim[1]], [rim[2], rim[3]]];
        for (near, far, [first, last]) in [(0, 1, [1, 0]), (2, 3, [0, 1])] {
            self.face(&[rim[near], rim[far], ridge[first], ridge[last]], paint);
            let end = [rim[far], rim[(far + 1) % 4], ridge[first]];
            if hip > 0.0 {
                self.face(&end, paint);
                edges.push([end[0], end[1]]);
            } else {
                edges.extend([[end[0], end[2]], [end[2], end[1]]]);
            }
        }
        edges.into_iter().for_each(|[from, to]| {
            self.face(&[below(from), below(to), to, from], paint.toned(0.55))
        });
    }

    fn terminal(&mut self, name: &str, values: &[f32], is_ornate: bool) {
        let paint = self.pose.paint;
        match (name, values) {
            ("move", &[x, y, z]) => self.pose.at = self.place([x, y, z]),
            ("turn", &[degrees]) => {
                self.pose.right = self.pose.right.rotate(bearing(degrees.to_radians()))
            }
            ("box", &[x, y, z]) => {
                let [bottom, top] = [0.0, z].map(|z| {
                    [[0.0, 0.0, z], [x, 0.0, z], [x, y, z], [0.0, y, z]]
                        .map(|corner| self.place(corner))
                });
                self.model.block(bottom, top, paint);
            }
            ("wall", &[width, height]) => self.panel([0.0; 2], [width, height], 0.0, paint),
            ("gable", &[width, height]) => {
                self.face(&[[0.0; 3], [width, 0.0, 0.0], [0.5 * width, 0.0, height]], paint)
            }
            ("roof", &[width, depth, height, hip, eaves]) => {
                self.roof([width, depth, height, hip, eaves])
            }
            ("dome", &[width, height]) => {
                let ring = |step: u8| {
                    let way = bearing(f32::from(step) / 5.0 * std::f32::consts::FRAC_PI_2);
                    (
                        self.place([0.5 * width, 0.5 * width, way.y * height]),
                        0.5 * width * way.x.max(0.01),
                    )
                };
                let knots = Vec::from_iter((0..=5).map(ring));
                self.model.tube(&knots, 12, paint);
            }
            ("door", &[width, height]) => self.panel([0.0; 2], [width, height], 0.05, paint),
            ("window", &[width, height]) => {
                self.panel([0.0; 2], [width, height], 0.05, Paint::new(Stuff::Glass, 0x232a30));
                if is_ornate {
                    self.panel([-0.09; 2], [width + 0.09, height + 0.09], 0.04, paint);
                    self.panel(
                        [0.5 * width - 0.035, 0.0],
                        [0.5 * width + 0.035, height],
                        0.06,
                        paint,
                    );
                }
            }
            ("beam", &[x, z, width]) if is_ornate => {
                let aside = 0.5 * width * Vec2::new(x, z).normalize_or_zero().perp();
                // No two directions lie in one plane.
                let proud = 0.02 + 0.012 * aside.x.abs() / width.abs().max(1e-3);
                self.face(
                    &[-aside, Vec2::new(x, z) - aside, Vec2::new(x, z) + aside, aside]
                        .map(|at| [at.x, -proud, at.y]),
                    paint,
                );
            }
            _ => {}
        }
    }
}

pub fn build(
    grammar: &Grammar,
    word: &Word,
    is_ornate: bool,
    most_triangles: usize,
) -> Result<Model> {
    let pose = Pose { at: Vec3::ZERO, right: Vec2::X, paint: Paint::new(Stuff::Plaster, 0xd8cfbc) };
    let (mut mason, mut saved) = (Mason { pose, model: Model::default() }, Vec::new());
    for (symbol, parameters) in word.modules() {
        let name = grammar.names[usize::from(symbol)].as_str();
        match TERMINALS.iter().position(|&own| own == (name, parameters.len())) {
            _ if symbol == OPEN => saved.push(mason.pose),
            _ if symbol == CLOSE => mason.pose = saved.pop().unwrap_or(pose),
            Some(paint @ PAINTS..) => {
                mason.pose.paint = Paint::new(
                    <Stuff as strum::VariantArray>::VARIANTS[paint - PAINTS],
                    parameters[0] as u32,
                )
            }
            Some(_) => mason.terminal(
                name,
                &parameters
                    .iter()
                    .map(|value| value.clamp(-LARGEST_M, LARGEST_M) as f32)
                    .collect::<Vec<_>>(),
                is_ornate,
            ),
            None => {
                let message = format!("the rules never finish `{name}{parameters:.2?}`");
                return Err(Error::input(
                    message,
                    format!(
                        "give `{name}` a last rule with no condition, which does not make it again"
                    ),
                ));
            }
        }
        if mason.model.triangles.len() > most_triangles {
            let message = format!("a building has more than {most_triangles} triangles");
            let help = "give the rules fewer parts, or the town fewer people";
            return Err(Error::input(message, help));
        }
    }
    Ok(mason.model)
}
