//! Digs the rooms and the passages of a scheme.

use super::scheme::{Scheme, Slot};
use super::{Laid, Manner, PORCH, Theme, Themed};
use crate::{Space, Tile};

/// A column and a row.
type Place = [usize; 2];

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Square,
    Round,
    /// With its corners cut square.
    Cross,
    Ragged,
}

struct Chamber {
    /// Passages that have no better line lead here.
    hub: Place,
    low: Place,
    high: Place,
    form: Form,
}

pub struct Mason<'a, 'b> {
    pub asked: Themed,
    pub manner: Manner,
    pub scheme: &'a Scheme,
    pub space: &'a mut Space<'b>,
}

impl Mason<'_, '_> {
    fn cell(&self, [x, y]: Place) -> usize {
        self.space.shape.cell([x, y, 0])
    }

    /// The column that a mirrored floor is folded on.
    fn axis(&self) -> usize {
        (self.space.shape.0[0] - 1) / 2
    }

    /// The line of rock before a column or a row of slots.
    fn border(&self, axis: usize, index: usize) -> usize {
        let last = [2 * self.axis() - 1, self.space.shape.0[1] - 1 - PORCH][axis];
        1 + index * (last - 1) / self.scheme.size[axis]
    }

    fn form(&mut self, slot: usize) -> Form {
        let [columns, rows] = self.scheme.size;
        let is_corner = [0, columns - 1].contains(&(slot % columns))
            && [0, rows - 1].contains(&(slot / columns));
        let is_ornate = self.space.dice.roll() < self.asked.ornate;
        match self.asked.theme {
            theme if theme.is_rough() => Form::Ragged,
            Theme::Keep if is_corner => Form::Round,
            Theme::Temple if slot == self.scheme.goal => Form::Round,
            Theme::Sewer if is_ornate => Form::Round,
            Theme::Temple if is_ornate => [Form::Round, Form::Cross][self.space.dice.below(2)],
            Theme::Tomb if is_ornate => Form::Cross,
            _ => Form::Square,
        }
    }

    fn chamber(&mut self, slot: usize) -> Chamber {
        let (columns, form, theme) = (self.scheme.size[0], self.form(slot), self.asked.theme);
        let (index, inset) = (
            [slot % columns, slot / columns],
            1 + usize::from(!matches!(theme, Theme::Keep | Theme::Lair)),
        );
        let (mut hub, mut low, mut high) = ([0; 2], [0; 2], [0; 2]);
        for axis in 0..2 {
            let [first, last] = [
                self.border(axis, index[axis]) + inset,
                self.border(axis, index[axis] + 1) - inset,
            ];
            let is_on_axis = axis == 0 && self.manner.is_mirrored && index[0] == columns / 2;
            let [least, most] = self.manner.fill;
            let share = if slot == self.scheme.goal {
                1.0
            } else {
                self.space.dice.within(least, most + 0.15).min(1.0)
            };
            let side = ((share * (last + 1 - first) as f64).round() as usize).max(4);
            hub[axis] = if is_on_axis { self.axis() } else { first.midpoint(last) };
            let [from, to] = [
                first.max((hub[axis] + 2).saturating_sub(side)),
                (hub[axis] - 1).min(last + 1 - side),
            ];
            low[axis] = from + self.space.dice.below(to.saturating_sub(from) + 1);
            high[axis] = low[axis] + side - 1;
            if form == Form::Ragged {
                hub[axis] = low[axis].midpoint(high[axis]);
            } else if is_on_axis || form != Form::Square {
                let half = (side / 2).min(hub[axis] - first).min(last - hub[axis]);
                (low[axis], high[axis]) = (hub[axis] - half, hub[axis] + half);
            }
        }
        if form == Form::Round {
            let half = (hub[0] - low[0]).min(hub[1] - low[1]);
            (low, high) = (hub.map(|at| at - half), hub.map(|at| at + half));
        }
        match self.scheme.slots[slot] {
            Slot::Crossing | Slot::Rock => Chamber { hub, low: hub, high: hub, form: Form::Round },
            _ => Chamber { hub, low, high, form },
        }
    }

    fn carve(&mut self, &Chamber { low, high, form, .. }: &Chamber) {
        let tile = if matches!(self.asked.theme, Theme::Lair | Theme::Cavern) {
            Tile::Cave
        } else {
            Tile::Room
        };
        let bulges = [(); 4].map(|()| self.space.dice.within(0.55, 1.6));
        for place in (low[1]..=high[1]).flat_map(|y| (low[0]..=high[0]).map(move |x| [x, y])) {
            // From -1 to 1 across the room.
            let [x, y] = [0, 1].map(|axis| {
                (2.0 * place[axis] as f64 - (low[axis] + high[axis]) as f64)
                    / (high[axis] - low[axis] + 1) as f64
            });
            let is_inside = match form {
                Form::Square => true,
                Form::Round => x * x + y * y < 1.0,
                Form::Cross => x.abs().min(y.abs()) < 0.62,
                Form::Ragged => {
                    x * x + y * y < bulges[usize::from(x > 0.0) + 2 * usize::from(y > 0.0)]
                }
            };
            if is_inside {
                self.space.open(self.cell(place), tile);
            }
        }
    }

    /// The cells of straight runs from each corner to the next.
    fn run(&self, corners: &[Place]) -> Vec<usize> {
        let straight = |pair: &[Place]| {
            let span =
                |axis: usize| pair[0][axis].min(pair[1][axis])..=pair[0][axis].max(pair[1][axis]);
            Vec::from_iter(span(1).flat_map(|y| span(0).map(move |x| [x, y])))
        };
        corners.windows(2).flat_map(straight).map(|place| self.cell(place)).collect()
    }

    fn passage(
        &mut self,
        link @ [first, second]: [usize; 2],
        chambers: &[Chamber],
        wet: &mut Vec<usize>,
    ) {
        let ([a, b], along) = (link.map(|slot| &chambers[slot]), usize::from(second - first > 1));
        let (across, columns) = (1 - along, self.scheme.size[0]);
        let is_channel = self.asked.theme == Theme::Sewer
            && link.iter().all(|&slot| self.scheme.slots[slot] != Slot::DeadEnd);
        let is_on_axis = self.manner.is_mirrored && along == 1 && first % columns == columns / 2;
        let (mut from, mut to) = (a.hub, b.hub);
        if a.form == Form::Square && b.form == Form::Square && !is_channel && !is_on_axis {
            let [least, most] =
                [a.low[across].max(b.low[across]) + 1, a.high[across].min(b.high[across]) - 1];
            from[across] = least + self.space.dice.below(most.saturating_sub(least) + 1);
            to[across] = from[across];
        }
        // It steps aside in the rock between the slots.
        let mut bends = [from, to];
        bends.iter_mut().for_each(|bend| {
            bend[along] = self.border(along, [second % columns, second / columns][along])
        });
        for cell in self.run(&[from, bends[0], bends[1], to]) {
            self.space.open(cell, Tile::Corridor);
            if is_channel {
                let stride = self.space.shape.strides()[across];
                [cell - stride, cell + stride]
                    .into_iter()
                    .for_each(|walk| _ = self.space.open(walk, Tile::Corridor));
                wet.push(cell);
            }
        }
    }

    /// Recesses for the dead, along the east and the west wall.
    fn niches(&mut self, &Chamber { low, high, .. }: &Chamber) {
        for place in
            (low[1] + 1..high[1]).step_by(2).flat_map(|y| [[low[0] - 1, y], [high[0] + 1, y]])
        {
            let (cell, tiles) = (self.cell(place), &self.space.tiles);
            if self
                .space
                .shape
                .around(cell)
                .filter(|&near| tiles[near].is_open())
                .map(|near| tiles[near])
                .eq([Tile::Room; 3])
            {
                self.space.open(cell, Tile::Room);
            }
        }
    }

    pub fn dig(mut self, has_way_in: bool) -> Laid {
        let (scheme, mut wet) = (self.scheme, Vec::new());
        let mut chambers = Vec::from_iter((0..scheme.slots.len()).map(|slot| self.chamber(slot)));
        if let Some([north, south]) = scheme.nave {
            let (hub, columns) = (chambers[north].hub[0], scheme.size[0]);
            let half = hub - self.border(0, columns / 2) - 2;
            let (low, high) =
                ([hub - half, chambers[north].low[1]], [hub + half, chambers[south].high[1]]);
            self.carve(&Chamber { hub: low, low, high, form: Form::Square });
            // A form that is not square takes its passages at its hub.
            [north, south].into_iter().for_each(|slot| {
                (chambers[slot].low, chambers[slot].high, chambers[slot].form) =
                    (chambers[slot].hub, chambers[slot].hub, Form::Round)
            });
        }
        chambers.iter().filter(|own| own.low != own.high).for_each(|own| self.carve(own));
        scheme.links.iter().for_each(|&link| self.passage(link, &chambers, &mut wet));
        let (hall, goal) = (chambers[scheme.entry].hub, chambers[scheme.goal].hub);
        let threshold = [hall[0], self.space.shape.0[1] - 2];
        for cell in self.run(&[hall, threshold]).into_iter().filter(|_| has_way_in) {
            self.space.open(cell, Tile::Corridor);
        }
        if self.asked.theme == Theme::Tomb {
            chambers.iter().filter(|own| own.form == Form::Square).for_each(|own| self.niches(own));
        }
        if self.manner.is_mirrored {
            let axis = self.axis();
            for row in self.space.tiles.chunks_mut(self.space.shape.0[0]) {
                (1..=axis).for_each(|off| row[axis + off] = row[axis - off]);
            }
        }
        let far = (0..=goal[1])
            .rev()
            .map(|y| self.cell([goal[0], y]))
            .take_while(|&cell| self.space.tiles[cell] == self.space.tiles[self.cell(goal)]);
        Laid { ends: [self.cell(threshold), far.last().unwrap_or(self.cell(goal))], wet }
    }
}
