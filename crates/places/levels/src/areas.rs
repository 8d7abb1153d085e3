//! A level as a graph of rooms, caves and corridors.

use crate::parts::{NONE, Parts};
use crate::{Kind, Level, Tile};
use std::collections::BTreeMap;

/// Tiles of one kind that join.
pub struct Area {
    pub kind: Tile,
    /// Its least and greatest column, row and layer.
    pub bounds: [[usize; 3]; 2],
    pub tiles: usize,
    /// Its tile that is nearest to the middle of its bounds.
    pub heart: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Way {
    Opening,
    Door,
    Stairs,
    Secret,
}

pub struct Link {
    pub areas: [usize; 2],
    pub way: Way,
    pub cell: usize,
}

pub struct Areas {
    /// Rooms and caves in the order of reading or of their numbers, and then corridors.
    pub all: Vec<Area>,
    pub links: Vec<Link>,
    of: Vec<u32>,
}

impl Areas {
    pub fn new(level: &Level) -> Self {
        let (shape, tiles) = (level.space_shape(), &level.tiles);
        let (mut all, mut of): (Vec<Area>, Vec<u32>) = Default::default();
        for space in tiles.chunks(shape.count()) {
            let (first, start) = (all.len(), of.len());
            let parts = Parts::new(shape, |cell| {
                Some(space[cell])
                    .filter(|tile| ![Tile::Rock, Tile::Door].contains(tile))
                    .map(|tile| (tile, level.chambers.get(start + cell)))
            });
            for part in parts.of {
                let (cell, area) = (of.len(), first + part as usize);
                of.push(if part == NONE { NONE } else { area as u32 });
                if part != NONE {
                    let place = level.shape.place(cell);
                    if area == all.len() {
                        all.push(Area {
                            kind: tiles[cell],
                            bounds: [place; 2],
                            tiles: parts.sizes[part as usize],
                            heart: cell,
                        });
                    }
                    let [low, high] = all[area].bounds;
                    all[area].bounds = [
                        [0, 1, 2].map(|axis| low[axis].min(place[axis])),
                        [0, 1, 2].map(|axis| high[axis].max(place[axis])),
                    ];
                }
            }
        }
        let mut ranked: Vec<(usize, Area)> = all.into_iter().enumerate().collect();
        ranked
            .sort_by_key(|(_, area)| (area.kind == Tile::Corridor, level.chambers.get(area.heart)));
        let mut ranks = vec![0; ranked.len()];
        (0..).zip(&ranked).for_each(|(rank, (area, _))| ranks[*area] = rank);
        let mut all: Vec<Area> = ranked.into_iter().map(|(_, area)| area).collect();
        for (cell, area) in of.iter_mut().enumerate().filter(|(_, area)| **area != NONE) {
            *area = ranks[*area as usize];
            let Area { bounds: [low, high], heart, .. } = &mut all[*area as usize];
            let off = |cell: usize| {
                (0..3)
                    .map(|axis| {
                        (2 * level.shape.place(cell)[axis]).abs_diff(low[axis] + high[axis]).pow(2)
                    })
                    .sum::<usize>()
            };
            if off(cell) < off(*heart) {
                *heart = cell;
            }
        }
        let mut areas = Self { all, links: Vec::new(), of };
        areas.links = areas.find_links(level);
        areas
    }

    /// The area that a tile lies in. A door lies in none.
    pub fn at(&self, cell: usize) -> Option<usize> {
        (self.of[cell] != NONE).then_some(self.of[cell] as usize)
    }

    fn find_links(&self, level: &Level) -> Vec<Link> {
        let (shape, mut links, mut openings) = (level.space_shape(), Vec::new(), BTreeMap::new());
        for cell in (0..self.of.len()).filter(|&cell| level.tiles[cell].is_open()) {
            let Some(own) = self.at(cell) else {
                // Doors in a row are one way, which the first of them stands for.
                let stride = if level.narrows(cell) == Some(true) { 1 } else { shape.0[0] };
                let beyond = (cell..).step_by(stride).find(|&next| level.tiles[next] != Tile::Door);
                let ends = self.at(cell - stride).zip(beyond.and_then(|next| self.at(next)));
                let way = if level.is_secret(cell) { Way::Secret } else { Way::Door };
                links.extend(ends.map(|ends| Link { areas: ends.into(), way, cell }));
                continue;
            };
            for other in
                shape.sides(cell).filter_map(|side| self.at(side)).filter(|&other| other > own)
            {
                openings.entry([own, other]).or_insert(cell);
            }
        }
        links.extend(openings.into_iter().map(|(areas, cell)| Link {
            areas,
            way: Way::Opening,
            cell,
        }));
        for cell in level
            .things
            .iter()
            .filter(|thing| thing.kind == Kind::StairsDown)
            .map(|thing| thing.cell)
        {
            let ends = self.at(cell).zip(self.at(cell + shape.count()));
            links.extend(ends.map(|ends| Link { areas: ends.into(), way: Way::Stairs, cell }));
        }
        links
    }
}
