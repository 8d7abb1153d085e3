//! Parts the rivers of an endless world that are too long for every region along them to see whole.
//!
//! The cuts lie on fixed lines, among them the regions' borders. So each piece belongs to the region
//! that cuts its bed, and flows `into` the next one.

use landwright_core::{Attribute, Grid, Path, Paths, Rect, Vertex};
use landwright_terrain::Topology;
use landwright_terrain::rivers::{DISCHARGE, INTO};
use std::collections::BTreeMap;

/// A river that spans more root cells is cut.
const WHOLE_CELLS: f64 = 128.0;

/// The root cells between the lines that it is cut at.
const PIECE_CELLS: i64 = 64;

/// The rivers on `grid` with the long ones in pieces, and whether `region` answers for each.
pub fn of_region(rivers: Paths, grid: &Grid, region: Rect) -> (Paths, Vec<bool>) {
    let cell = |vertex: &Vertex| grid.cell_at(vertex.position_m);
    let is_inside = |vertex: &Vertex| grid.with_rect(region).holds(vertex.position_m);
    // For a cut river's id and each of its cells, the id of the piece there.
    let (mut all, mut own, mut pieces_at) = (Vec::new(), Vec::new(), BTreeMap::new());
    for river in rivers.0 {
        if !is_long(&river, grid) {
            own.push(river.vertices.iter().any(is_inside));
            all.push(river);
            continue;
        }
        let pieces = pieces(&river, grid);
        for piece in pieces.iter().rev() {
            pieces_at.extend(piece.vertices.iter().map(|at| ((river.id, cell(at)), piece.id)));
        }
        own.extend(pieces.iter().map(|piece| is_inside(&piece.vertices[0])));
        all.extend(pieces);
    }
    for river in &mut all {
        let mouth = cell(&river.vertices[river.vertices.len() - 1]);
        if let Some(&Attribute::Integer(id)) = river.attribute(INTO)
            && let Some(&piece) = pieces_at.get(&(id as u64, mouth))
        {
            river.set(INTO, Attribute::Integer(piece as i64));
        }
    }
    (Paths(all), own)
}

/// Leads each piece into the one that starts at its end. Where two equal rivers meet further on,
/// regions may differ on which goes on, and so on that piece's id.
pub fn link(rivers: &mut [Path]) {
    let place = |vertex: &Vertex| vertex.position_m.map(f64::to_bits);
    let starts = BTreeMap::from_iter(rivers.iter().map(|next| (place(&next.vertices[0]), next.id)));
    for river in rivers {
        if let Some(Attribute::Integer(_)) = river.attribute(INTO)
            && let Some(&next) = starts.get(&place(&river.vertices[river.vertices.len() - 1]))
        {
            river.set(INTO, Attribute::Integer(next as i64));
        }
    }
}

fn is_long(river: &Path, grid: &Grid) -> bool {
    (0..2).any(|axis| {
        let places = || river.vertices.iter().map(|vertex| vertex.position_m[axis]);
        places().fold(f64::MIN, f64::max) - places().fold(f64::MAX, f64::min)
            > WHOLE_CELLS * grid.spacing_m()
    })
}

/// From the mouth up. Each piece but the lowest flows into the river's own id, as a tributary does.
fn pieces(river: &Path, grid: &Grid) -> Vec<Path> {
    let square = |vertex: &Vertex| {
        grid.lattice.index(vertex.position_m).map(|at| (at.round() as i64).div_euclid(PIECE_CELLS))
    };
    let (line, mut pieces) = (&river.vertices, Vec::<Path>::new());
    let mut end = line.len() - 1;
    for reaches in line[..end].chunk_by(|a, b| square(a) == square(b)).rev() {
        let (start, last) = (end - reaches.len(), line[end - 1]);
        let mut piece = Path {
            id: river.id,
            vertices: line[start..=end].to_vec(),
            attributes: river.attributes.clone(),
        };
        if let (Some(&Attribute::Number(at_mouth)), false) =
            (river.attribute(DISCHARGE), pieces.is_empty())
        {
            // Widths go by the root of the discharge.
            let narrowing = last.width_m / line[line.len() - 1].width_m.max(f32::MIN_POSITIVE);
            piece.id = grid.id(grid.cell_at(last.position_m));
            piece.set(DISCHARGE, Attribute::Number(at_mouth * narrowing * narrowing));
            piece.set(INTO, Attribute::Integer(river.id as i64));
        }
        pieces.push(piece);
        end = start;
    }
    pieces
}
