//! Places tiles that have no position by their names, as terrain editors write them: `land_x0_y1.png`.
//!
//! Programs differ on which way y runs, and on whether neighbours repeat their common edge. The seams tell.

use super::{Tile, refused};
use landwright_core::{Rect, Result};
use landwright_formats::{ReadOptions, Source};
use std::collections::BTreeMap;

fn index_in(name: &str) -> Option<[i64; 2]> {
    let name = name.rsplit(['/', '\\']).next()?.to_lowercase();
    let after = |axis: char| {
        let mut words = name.rsplit(['_', '-', '.', ' ']);
        words.find_map(|word| word.strip_prefix(axis)?.parse::<u16>().ok()).map(i64::from)
    };
    Some([after('x')?, after('y')?])
}

/// A tile's first and last column, and its first and last row.
type Edges = [[Vec<f32>; 2]; 2];

pub fn tiles(
    sources: Vec<Source>,
    reading: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Vec<Tile>> {
    let (mut edges, mut named, mut size) = (BTreeMap::<[i64; 2], Edges>::new(), Vec::new(), None);
    for source in sources {
        let help = "name tiles as land_x0_y0.png, land_x1_y0.png and so on, or put a world file beside each";
        let index = index_in(&source.name).ok_or_else(|| {
            refused(&source, "this file has no position, so it cannot join the others", help)
        })?;
        let samples = source.read(reading)?.samples;
        let own = [samples.width, samples.height];
        if *size.get_or_insert(own) != own {
            let help = "export all the tiles at one size";
            return Err(refused(&source, "this tile is not of the size of the first", help));
        }
        let columns = [0, own[0] - 1].map(|x| (0..own[1]).map(|y| samples.at(x, y)).collect());
        if edges.insert(index, [columns, [0, own[1] - 1].map(|y| samples.row(y).into())]).is_some()
        {
            let help = "name only the tiles that hold heights";
            return Err(refused(&source, "another file has this tile's x and y", help));
        }
        named.push((index, source));
    }
    // How far the edges differ, if the index along an axis rises with the samples, and if it falls.
    let misfits = [0, 1].map(|axis| {
        [0, 1].map(|side| {
            let pairs = edges.iter().filter_map(|(&[x, y], own)| {
                Some((own, edges.get(&[[x + 1, y], [x, y + 1]][axis])?))
            });
            let steps =
                pairs.flat_map(|(own, next)| own[axis][1 - side].iter().zip(&next[axis][side]));
            steps
                .map(|(a, b)| f64::from((a - b).abs()))
                .filter(|step| !step.is_nan())
                .reduce(|a, b| a + b)
        })
    });
    let runs_north = misfits[1][1] < misfits[1][0];
    let seams = [misfits[0][0], misfits[1][usize::from(runs_north)]];
    let shared = i64::from(seams.iter().flatten().all(|&misfit| misfit == 0.0));
    let way = if runs_north { "north" } else { "south" };
    let edge = if shared == 1 { ", with common edges" } else { "" };
    notes.push(format!("placed the tiles by their names, with y running {way}{edge}"));
    let [width, height] = size.unwrap_or_default();
    let tile = |([x, y], source): ([i64; 2], Source)| {
        let x = x * (width as i64 - shared);
        let y = if runs_north { -y } else { y } * (height as i64 - shared);
        Tile { source, rect: Rect { x, y, width, height }, mapping: None }
    };
    Ok(named.into_iter().map(tile).collect())
}
