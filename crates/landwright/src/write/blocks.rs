//! Cuts a window into the blocks that are sampled in turn.

use landwright_core::Rect;
use landwright_field::Engine;
use std::ops::Range;

/// Samples along a block's side: enough that halos cost little and many threads have work.
const SIDE: usize = 2048;
/// This many cores are kept busy by blocks of half that side, in a quarter of the memory.
const FEW_CORES: usize = 4;
/// Cuts fall on multiples of this in the lattice's own indices, where tiles of work also end.
const ALIGNMENT: usize = 256;
/// Samples in a block over all its fields. Many outputs make the blocks smaller.
const MAX_VALUES: usize = 16 * SIDE * SIDE;

/// It goes by the machine's cores, so that a build can be resumed on any number of threads.
pub(super) fn side_for(window: Rect, has_device: bool) -> usize {
    let is_small = std::thread::available_parallelism().is_ok_and(|cores| cores.get() <= FEW_CORES);
    if is_small && !has_device && split(window, SIDE, 1).len() > 1 { SIDE / 2 } else { SIDE }
}

/// How many blocks are sampled side by side. One thread prepares a block for a device, which is far quicker than that.
///
/// Timings are read from the clock of the whole process, so with those the blocks take turns.
pub(super) fn at_once(engine: &Engine, block: Rect, fields: usize) -> usize {
    if engine.device.is_none() || engine.ledger.is_some() {
        return 1;
    }
    (MAX_VALUES / 2 / (block.area() * fields)).clamp(1, rayon::current_num_threads())
}

/// The blocks of `window`, for sampling this many fields together.
///
/// They come in Z order, so that those which share coarser work find it still in the cache.
pub(super) fn split(window: Rect, mut side: usize, fields: usize) -> Vec<Rect> {
    if fields == 0 {
        return vec![window];
    }
    while side > ALIGNMENT && fields * side * side > MAX_VALUES {
        side /= 2;
    }
    let (columns, rows) = (spans(window.columns(), side), spans(window.rows(), side));
    let spread = |index: usize| (0..16).map(|bit| (index & (1 << bit)) << bit).sum::<usize>();
    let mut places: Vec<_> =
        (0..rows.len()).flat_map(|y| (0..columns.len()).map(move |x| (x, y))).collect();
    places.sort_by_key(|&(x, y)| spread(x) + 2 * spread(y));
    places.into_iter().map(|(x, y)| Rect::spanning(columns[x].clone(), rows[y].clone())).collect()
}

/// The last span takes in a sliver, so a range no longer than [`SIDE`] is never cut at that side.
fn spans(range: Range<i64>, side: usize) -> Vec<Range<i64>> {
    let alignment = ALIGNMENT.min(side) as i64;
    let origin = range.start - range.start.rem_euclid(alignment);
    let cuts = (origin + side as i64..range.end - side as i64 / 8).step_by(side);
    let edges: Vec<i64> = [range.start].into_iter().chain(cuts).chain([range.end]).collect();
    edges.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_fall_on_the_lattice_and_leave_no_sliver() {
        assert_eq!(spans(-300..5700, SIDE), [-300..1536, 1536..3584, 3584..5700]);
        assert_eq!(split(Rect::sized(2049, 2049), SIDE, 6).len(), 1);
        assert_eq!(split(Rect { x: -1, y: 255, width: SIDE, height: SIDE }, SIDE, 6).len(), 1);
    }

    #[test]
    fn each_quarter_is_finished_before_the_next() {
        let blocks = split(Rect::sized(8 * SIDE, 8 * SIDE), SIDE, 1);
        assert_eq!(blocks.len(), 64);
        for count in [4, 16] {
            for group in blocks.chunks(count) {
                let hull = group.iter().fold(group[0], |hull, block| hull.union(block));
                assert_eq!([hull.width, hull.height], [count.isqrt() * SIDE; 2]);
            }
        }
    }

    #[test]
    fn many_fields_make_smaller_blocks() {
        let side = |fields| split(Rect::sized(8192, 8192), SIDE, fields)[0].width;
        assert_eq!([0, 16, 17, 100, 100_000].map(side), [8192, 2048, 1024, 512, 256]);
    }
}
