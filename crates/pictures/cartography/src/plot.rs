//! A Pareto front of three objectives, as a plot of each pair of them.

use crate::contact::{INK, PAPER, write};
use crate::svg::{Trace, add};
use crate::{Fonts, Picture};
use landwright_core::Point;

const SIDE: f64 = 380.0;
/// West and south of each plot, for its axes.
const AXES: f64 = 70.0;
const TOP: f64 = 56.0;
const DOT: f64 = 3.5;
const NUMBER: f64 = 11.0;

/// Round values that enclose a range, with the decimals that they need.
fn ticks(values: impl Iterator<Item = f64>) -> (Vec<f64>, usize) {
    let (low, high) =
        values.fold((f64::MAX, 0.0), |(low, high), value| (value.min(low), value.max(high)));
    let rough = ((high - low) / 5.0).max(1e-3);
    let exponent = libm::log10(rough).floor();
    let steps = [1.0, 2.0, 5.0, 10.0].map(|digit| digit * libm::exp10(exponent));
    let step = steps.into_iter().find(|&step| step >= rough).unwrap_or(rough);
    let range = (low / step).floor() as i64..=(high / step).floor() as i64 + 1;
    (range.map(|count| count as f64 * step).collect(), (-exponent).max(0.0) as usize)
}

/// Each member has a value for each of the `names`. They are numbered from 1, where there is room.
pub fn front<'a>(
    members: &[&[f64]],
    names: [&str; 3],
    chosen: usize,
    fonts: &'a Fonts,
) -> Picture<'a> {
    let size = [3.0 * (SIDE + AXES) + 30.0, TOP + SIDE + AXES];
    let mut out =
        format!("<rect width=\"{}\" height=\"{}\" fill=\"{PAPER}\"/>\n", size[0], size[1]);
    let mut words = String::new();
    let title = format!(
        "The Pareto front: {} maps, with number {} in red. Less is better.",
        members.len(),
        chosen + 1
    );
    write(&mut words, fonts, &title, 19.0, [0.5 * size[0], 34.0]);
    for (panel, pair) in [[0, 1], [0, 2], [1, 2]].into_iter().enumerate() {
        let (west, south) = (AXES + panel as f64 * (SIDE + AXES), TOP + SIDE);
        let axes = pair.map(|objective| ticks(members.iter().map(|member| member[objective])));
        let along = |axis: usize, value: f64| {
            let ticks = &axes[axis].0;
            SIDE * (value - ticks[0]) / (ticks[ticks.len() - 1] - ticks[0])
        };
        let mut grid = Trace::default();
        for (axis, (ticks, decimals)) in axes.iter().enumerate() {
            for &tick in ticks {
                let (x, y) = (west + along(axis, tick), south - along(axis, tick));
                grid.line(&[[[x, south], [x, TOP]], [[west, y], [west + SIDE, y]]][axis]);
                write(
                    &mut words,
                    fonts,
                    &format!("{tick:.decimals$}"),
                    12.0,
                    [[x, south + 18.0], [west - 20.0, y + 4.0]][axis],
                );
            }
        }
        grid.stroke(&mut out, "#ddd5c4", 1.0, "");
        Trace::default()
            .line(&[[west, TOP], [west, south], [west + SIDE, south]])
            .stroke(&mut out, INK, 1.2, "");
        write(&mut words, fonts, names[pair[0]], 15.0, [west + 0.5 * SIDE, south + 44.0]);
        add!(
            &mut words,
            "<g transform=\"translate({} {}) rotate(-90)\">",
            west - 46.0,
            TOP + 0.5 * SIDE
        );
        write(&mut words, fonts, names[pair[1]], 15.0, [0.0; 2]);
        words += "</g>\n";

        let mut taken: Vec<Point> = members
            .iter()
            .map(|member| [west + along(0, member[pair[0]]), south - along(1, member[pair[1]])])
            .collect();
        for index in (0..members.len()).filter(|&index| index != chosen).chain([chosen]) {
            let [x, y] = taken[index];
            let colour = if index == chosen { "#c8321e" } else { "#2f6690" };
            add!(
                &mut out,
                "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{DOT}\" fill=\"{colour}\" stroke=\"{PAPER}\" stroke-width=\"0.7\"/>\n"
            );
            let is_free = |at: &Point| {
                at[0] > west + NUMBER
                    && at[1] < south - NUMBER
                    && taken.iter().all(|other| {
                        (other[0] - at[0]).abs().max((other[1] - at[1]).abs()) >= NUMBER
                    })
            };
            let sides = [[1.0, 0.0], [0.0, -1.0], [-1.0, 0.0], [0.0, 1.0]];
            if let Some(at) = sides
                .map(|[east, down]| [x + 1.05 * NUMBER * east, y + 1.05 * NUMBER * down])
                .into_iter()
                .find(is_free)
            {
                write(
                    &mut words,
                    fonts,
                    &(index + 1).to_string(),
                    NUMBER,
                    [at[0], at[1] + 0.33 * NUMBER],
                );
                taken.push(at);
            }
        }
    }
    Picture::new([0.0; 2], size, [out + &words, words], fonts)
}
