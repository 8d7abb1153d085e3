//! Binary glTF 2.0.

use super::{Copies, Finish, Part};
use landwright_core::maths::{max, min};
use serde_json::{Value, json};
use std::io::{self, Write};
use std::ops::Range;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const CLAMP_TO_EDGE: u32 = 33071;
const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// A stretch of the binary chunk.
enum Data<'a> {
    Floats(&'a [f32]),
    Indices(&'a [u32]),
    Bytes(&'a [u8]),
}

/// The binary chunk, and the parts of the JSON that describe it.
#[derive(Default)]
struct Buffer<'a> {
    data: Vec<Data<'a>>,
    bytes: usize,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl<'a> Buffer<'a> {
    fn view(&mut self, data: Data<'a>) -> usize {
        let (length, target) = match data {
            Data::Floats(floats) => (size_of_val(floats), Some(ARRAY_BUFFER)),
            Data::Indices(indices) => (size_of_val(indices), Some(ELEMENT_ARRAY_BUFFER)),
            Data::Bytes(bytes) => (bytes.len(), None),
        };
        let mut view = json!({ "buffer": 0, "byteOffset": self.bytes, "byteLength": length });
        target.into_iter().for_each(|target| view["target"] = target.into());
        self.bytes += length.next_multiple_of(4);
        self.data.push(data);
        push(&mut self.views, view)
    }

    fn vectors<const N: usize>(&mut self, vectors: &'a [[f32; N]]) -> usize {
        let view = self.view(Data::Floats(vectors.as_flattened()));
        let bound = |pick: fn(f32, f32) -> f32| -> Vec<f32> {
            (0..N)
                .filter_map(|axis| vectors.iter().map(|vector| vector[axis]).reduce(pick))
                .collect()
        };
        let accessor = json!({ "bufferView": view, "componentType": FLOAT, "count": vectors.len(), "type": format!("VEC{N}"), "min": bound(min), "max": bound(max) });
        push(&mut self.accessors, accessor)
    }

    /// Adds the nodes that show a part, and returns the one that holds the rest.
    fn nodes(&mut self, (mesh, part): (usize, &'a Part), nodes: &mut Vec<Value>) -> usize {
        let mut node = json!({ "name": part.name });
        match &part.copies {
            Some(Copies { translations, rotations, scales, are_nodes: true }) => {
                let copy = |copy: usize| json!({ "name": format!("{}_{copy}", part.name), "mesh": mesh, "translation": translations[copy], "rotation": rotations[copy], "scale": scales[copy] });
                node["children"] =
                    (0..scales.len()).map(|index| push(nodes, copy(index))).collect();
            }
            Some(Copies { translations, rotations, scales, .. }) => {
                let attributes = json!({ "TRANSLATION": self.vectors(translations), "ROTATION": self.vectors(rotations), "SCALE": self.vectors(scales) });
                (node["mesh"], node["extensions"]) =
                    (mesh.into(), json!({ INSTANCING: { "attributes": attributes } }));
            }
            None => node["mesh"] = mesh.into(),
        }
        push(nodes, node)
    }

    fn mesh(&mut self, part: &'a Part) -> Value {
        let mut attributes = json!({ "POSITION": self.vectors(&part.positions), "NORMAL": self.vectors(&part.normals) });
        if !part.uvs.is_empty() {
            attributes["TEXCOORD_0"] = self.vectors(&part.uvs).into();
        }
        if !part.colours.is_empty() {
            attributes["COLOR_0"] = self.vectors(&part.colours).into();
        }
        let view = self.view(Data::Indices(part.triangles.as_flattened()));
        let accessor = json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": 3 * part.triangles.len(), "type": "SCALAR" });
        let indices = push(&mut self.accessors, accessor);
        json!({ "name": part.name, "primitives": [{ "attributes": attributes, "indices": indices, "material": part.finish }] })
    }
}

fn push(list: &mut Vec<Value>, item: Value) -> usize {
    list.push(item);
    list.len() - 1
}

/// Writes a scene for each level of detail. The first is the one that opens.
pub fn write_glb(out: impl Write, parts: &[Part], finishes: &[Finish]) -> io::Result<()> {
    write_levels(out, parts, 0..level_count(parts), finishes)
}

/// Writes one level of detail. Engines merge the scenes of a file, or drop all but one.
pub fn write_glb_level(
    out: impl Write,
    parts: &[Part],
    level: usize,
    finishes: &[Finish],
) -> io::Result<()> {
    write_levels(out, parts, level..level + 1, finishes)
}

pub fn level_count(parts: &[Part]) -> usize {
    parts.iter().filter_map(|part| part.level).max().map_or(1, |last| last + 1)
}

fn write_levels(
    mut out: impl Write,
    parts: &[Part],
    levels: Range<usize>,
    finishes: &[Finish],
) -> io::Result<()> {
    let parts = Vec::from_iter(
        parts.iter().filter(|part| levels.clone().any(|level| part.shows_at(level))),
    );
    let (mut buffer, mut images) = (Buffer::default(), Vec::new());
    let meshes: Vec<Value> = parts.iter().map(|part| buffer.mesh(part)).collect();
    let mut nodes = Vec::new();
    let roots: Vec<usize> =
        parts.iter().copied().enumerate().map(|part| buffer.nodes(part, &mut nodes)).collect();
    let scenes = levels.map(|level| {
        let nodes: Vec<usize> = (0..parts.len())
            .filter(|&part| parts[part].shows_at(level))
            .map(|part| roots[part])
            .collect();
        json!({ "name": format!("lod{level}"), "nodes": nodes })
    });
    let mut materials = Vec::new();
    for Finish { name, colour, roughness, is_two_sided, texture } in finishes {
        let mut surface =
            json!({ "baseColorFactor": colour, "metallicFactor": 0, "roughnessFactor": roughness });
        if let Some((name, png)) = texture {
            let image = json!({ "name": name, "mimeType": "image/png", "bufferView": buffer.view(Data::Bytes(png)) });
            surface["baseColorTexture"] = json!({ "index": push(&mut images, image) });
        }
        materials.push(json!({ "name": name, "pbrMetallicRoughness": surface, "doubleSided": is_two_sided, "alphaMode": if colour[3] < 1.0 { "BLEND" } else { "OPAQUE" } }));
    }
    let mut document = json!({
        "asset": { "version": "2.0", "generator": "Landwright" },
        "scene": 0,
        "scenes": scenes.collect::<Value>(),
        "nodes": [],
        "meshes": meshes,
        "materials": materials,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{ "byteLength": buffer.bytes }],
    });
    document["nodes"] = nodes.into();
    if parts.iter().flat_map(|part| &part.copies).any(|copies| !copies.are_nodes) {
        // Were it required, an importer that lacks it, as Unreal's does, would refuse the land too.
        document["extensionsUsed"] = json!([INSTANCING]);
    }
    if !images.is_empty() {
        document["samplers"] = json!([{ "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE }]);
        document["textures"] =
            (0..images.len()).map(|source| json!({ "source": source, "sampler": 0 })).collect();
        document["images"] = images.into();
    }
    let mut text = serde_json::to_vec(&document)?;
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |count: usize| {
        u32::try_from(count).map(u32::to_le_bytes).map_err(|_| {
            io::Error::other("a .glb holds 4 GiB; raise the mesh's `error`, or use fewer levels")
        })
    };
    out.write_all(
        [*b"glTF", word(2)?, word(28 + text.len() + buffer.bytes)?, word(text.len())?, *b"JSON"]
            .as_flattened(),
    )?;
    out.write_all(&text)?;
    out.write_all([word(buffer.bytes)?, *b"BIN\0"].as_flattened())?;
    buffer.data.iter().try_for_each(|data| match data {
        Data::Floats(floats) => write_words(&mut out, floats, f32::to_le_bytes),
        Data::Indices(indices) => write_words(&mut out, indices, u32::to_le_bytes),
        Data::Bytes(bytes) => out
            .write_all(bytes)
            .and_then(|()| out.write_all(&[0; 3][..bytes.len().next_multiple_of(4) - bytes.len()])),
    })
}

fn write_words<T: Copy>(
    out: &mut impl Write,
    words: &[T],
    bytes: impl Fn(T) -> [u8; 4],
) -> io::Result<()> {
    words.chunks(1 << 14).try_for_each(|words| {
        out.write_all(words.iter().map(|&word| bytes(word)).collect::<Vec<_>>().as_flattened())
    })
}
