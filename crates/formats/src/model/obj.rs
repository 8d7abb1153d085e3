//! Wavefront OBJ, and its library of materials.

use super::{Finish, Part};
use std::io::{self, Write};

/// Writes the parts of one level of detail. `library` is the name of the file from [`write_mtl`].
pub fn write_obj(
    mut out: impl Write,
    parts: &[Part],
    level: usize,
    (finishes, library): (&[Finish], &str),
) -> io::Result<()> {
    writeln!(out, "mtllib {library}")?;
    let (mut vertices, mut uvs) = (1, 1);
    for part in parts.iter().filter(|part| part.shows_at(level)) {
        writeln!(out, "o {}", part.name)?;
        part.positions.iter().try_for_each(|[x, y, z]| writeln!(out, "v {x} {y} {z}"))?;
        // Here a picture starts at its bottom.
        part.uvs.iter().try_for_each(|[u, v]| writeln!(out, "vt {u} {}", 1.0 - v))?;
        part.normals.iter().try_for_each(|[x, y, z]| writeln!(out, "vn {x:.4} {y:.4} {z:.4}"))?;
        writeln!(out, "usemtl {}\ns 1", finishes[part.finish].name)?;
        for triangle in &part.triangles {
            let [a, b, c] = triangle.map(|at| at as usize + vertices);
            let [s, t, u] = triangle.map(|at| at as usize + uvs);
            if part.uvs.is_empty() {
                writeln!(out, "f {a}//{a} {b}//{b} {c}//{c}")?;
            } else {
                writeln!(out, "f {a}/{s}/{a} {b}/{t}/{b} {c}/{u}/{c}")?;
            }
        }
        (vertices, uvs) = (vertices + part.positions.len(), uvs + part.uvs.len());
    }
    Ok(())
}

/// Each texture is a file of its own name beside it.
pub fn write_mtl(mut out: impl Write, finishes: &[Finish]) -> io::Result<()> {
    for Finish { name, colour: [red, green, blue, opacity], roughness, texture, .. } in finishes {
        // Blender's own mapping, so that it reads the roughness back.
        let gloss = 0.5 * (1.0 - roughness);
        let shininess = 1000.0 * (1.0 - roughness) * (1.0 - roughness);
        writeln!(
            out,
            "newmtl {name}\nKd {red} {green} {blue}\nKs {gloss:.3} {gloss:.3} {gloss:.3}\nNs {shininess:.1}\nd {opacity}\nillum 2"
        )?;
        texture.iter().try_for_each(|(name, _)| writeln!(out, "map_Kd {name}"))?;
    }
    Ok(())
}
