//! Reads a glTF file's scene as one coloured mesh. Each vertex takes the colour of its texture there.

use super::Part;
use crate::{faults, read_colours};
use base64::Engine as _;
use glam::{Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Gltf, Primitive, Semantic};
use landwright_core::{Error, Result};
use std::collections::BTreeMap;

const MOST_NODES: usize = 100_000;
const MOST_PIXELS: usize = 8192 * 8192;

fn damaged(cause: impl std::fmt::Display) -> Error {
    faults::damaged("glTF", cause)
}

fn embedded(uri: &str) -> Result<Vec<u8>> {
    let Some((_, text)) = uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,"))
    else {
        return Err(Error::input(
            format!("this model keeps its data in another file, `{}`", uri.escape_debug()),
            "export it as one `.glb`",
        ));
    };
    base64::engine::general_purpose::STANDARD.decode(text).map_err(damaged)
}

struct Reading {
    buffers: Vec<Vec<u8>>,
    pictures: BTreeMap<usize, (usize, Vec<[u8; 4]>)>,
    most_triangles: usize,
    part: Part,
}

/// In the file's own axes and metres.
pub fn read_gltf(bytes: &[u8], most_triangles: usize) -> Result<Part> {
    // The library takes a binary file's length on trust.
    let length = bytes.strip_prefix(b"glTF").map(|rest| {
        rest.get(4..8).and_then(|four| four.try_into().ok()).map_or(0, u32::from_le_bytes)
    });
    if length.is_some_and(|length| !(20..=bytes.len()).contains(&(length as usize))) {
        return Err(faults::cut_short());
    }
    let file = Gltf::from_slice_without_validation(
        bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes),
    )
    .map_err(damaged)?;
    let root = file.document.into_json();
    if let Some(extension) = root.extensions_required.first() {
        return Err(Error::input(
            format!("this model needs the extension `{}`", extension.escape_debug()),
            "export it without compression or extensions",
        ));
    }
    let attributes = root
        .meshes
        .iter()
        .flat_map(|mesh| &mesh.primitives)
        .flat_map(|own| own.attributes.values());
    if attributes.into_iter().any(|accessor| accessor.value() >= root.accessors.len()) {
        return Err(damaged("a mesh names data that is not there"));
    }
    let is_found = |image: &gltf::json::Image| {
        if image.buffer_view.is_some() { image.mime_type.is_some() } else { image.uri.is_some() }
    };
    if !root.images.iter().all(is_found) {
        return Err(damaged("a picture has no data"));
    }
    let document = gltf::Document::from_json(root).map_err(damaged)?;
    let buffer = |buffer: gltf::Buffer| match buffer.source() {
        gltf::buffer::Source::Bin => file.blob.clone().ok_or_else(faults::cut_short),
        gltf::buffer::Source::Uri(uri) => embedded(uri),
    };
    let buffers = document.buffers().map(buffer).collect::<Result<_>>()?;
    let mut reading =
        Reading { buffers, pictures: BTreeMap::new(), most_triangles, part: Part::default() };
    let scene = document.default_scene().or(document.scenes().next());
    let mut pending = Vec::from_iter(
        scene.iter().flat_map(gltf::Scene::nodes).map(|node| (node, Mat4::IDENTITY)),
    );
    for _ in 0..MOST_NODES {
        let Some((node, parent)) = pending.pop() else { break };
        let place = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        pending.extend(node.children().map(|child| (child, place)));
        for primitive in node
            .mesh()
            .iter()
            .flat_map(gltf::Mesh::primitives)
            .filter(|own| own.mode() == Mode::Triangles)
        {
            reading.add(&primitive, place)?;
        }
        if pending.len() > MOST_NODES {
            break;
        }
    }
    if !pending.is_empty() || reading.part.triangles.is_empty() {
        let fault = if pending.is_empty() {
            "has no triangles"
        } else {
            "has too many nodes, or a ring of them"
        };
        return Err(Error::input(format!("this model {fault}"), "export one mesh, as triangles"));
    }
    Ok(reading.part)
}

impl Reading {
    /// The library takes these on trust too.
    fn check(
        &self,
        accessor: Option<Accessor>,
        types: &[DataType],
        shapes: &[Dimensions],
    ) -> Result<()> {
        let Some(accessor) = accessor else { return Ok(()) };
        if accessor.count() > 3 * self.most_triangles {
            return Err(self.too_large());
        }
        let is_held = accessor.view().is_some_and(|view| {
            let (stride, held) = (
                view.stride().unwrap_or(accessor.size()),
                self.buffers[view.buffer().index()].len(),
            );
            view.offset().saturating_add(view.length()) <= held
                && stride >= accessor.size()
                && accessor.count() > 0
                && accessor
                    .offset()
                    .saturating_add(stride * (accessor.count() - 1) + accessor.size())
                    <= view.length()
        });
        let is_sound = is_held
            && accessor.sparse().is_none()
            && types.contains(&accessor.data_type())
            && shapes.contains(&accessor.dimensions());
        is_sound
            .then_some(())
            .ok_or_else(|| damaged("a mesh's data is missing, sparse or of the wrong type"))
    }

    fn too_large(&self) -> Error {
        Error::input(
            format!("this model has more than {} triangles", self.most_triangles),
            "export a simpler one, and name the full one as `asset`",
        )
    }

    /// The linear colour of a texture at each of some places.
    fn sample(&mut self, texture: &gltf::Texture, uvs: &[[f32; 2]]) -> Result<Vec<Vec3>> {
        let image = texture.source();
        if !self.pictures.contains_key(&image.index()) {
            let bytes = match image.source() {
                gltf::image::Source::View { view, .. } => {
                    let own = self.buffers[view.buffer().index()]
                        .get(view.offset()..view.offset().saturating_add(view.length()));
                    own.ok_or_else(faults::cut_short)?.to_vec()
                }
                gltf::image::Source::Uri { uri, .. } => embedded(uri)?,
            };
            self.pictures.insert(image.index(), read_colours("texture.png", &bytes, MOST_PIXELS)?);
        }
        let (width, pixels) = &self.pictures[&image.index()];
        let colour = |uv: &[f32; 2]| {
            let [x, y] = [(uv[0], *width), (uv[1], pixels.len() / width)]
                .map(|(at, count)| (((at - at.floor()) * count as f32) as usize).min(count - 1));
            let [red, green, blue, _] =
                pixels[y * width + x].map(|part| libm::powf(f32::from(part) / 255.0, 2.2));
            Vec3::new(red, green, blue)
        };
        Ok(uvs.iter().map(colour).collect())
    }

    fn add(&mut self, primitive: &Primitive, place: Mat4) -> Result<()> {
        use DataType::{F32, U8, U16, U32};
        let finish = primitive.material().pbr_metallic_roughness();
        let set = finish.base_color_texture().map_or(0, |info| info.tex_coord());
        self.check(primitive.indices(), &[U8, U16, U32], &[Dimensions::Scalar])?;
        self.check(primitive.get(&Semantic::Positions), &[F32], &[Dimensions::Vec3])?;
        self.check(primitive.get(&Semantic::Normals), &[F32], &[Dimensions::Vec3])?;
        self.check(
            primitive.get(&Semantic::Colors(0)),
            &[U8, U16, F32],
            &[Dimensions::Vec3, Dimensions::Vec4],
        )?;
        self.check(primitive.get(&Semantic::TexCoords(set)), &[U8, U16, F32], &[Dimensions::Vec2])?;

        let reader = primitive.reader(|buffer| self.buffers.get(buffer.index()).map(Vec::as_slice));
        let positions = Vec::from_iter(
            reader
                .read_positions()
                .into_iter()
                .flatten()
                .map(|at| place.transform_point3(at.into())),
        );
        let corners: Vec<u32> = reader
            .read_indices()
            .map_or_else(|| (0..positions.len() as u32).collect(), |own| own.into_u32().collect());
        let turn = place.inverse().transpose();
        let mut normals = Vec::from_iter(
            reader
                .read_normals()
                .into_iter()
                .flatten()
                .map(|own| turn.transform_vector3(own.into())),
        );
        let own =
            Vec::from_iter(reader.read_colors(0).into_iter().flat_map(|own| own.into_rgb_f32()));
        let uvs =
            Vec::from_iter(reader.read_tex_coords(set).into_iter().flat_map(|own| own.into_f32()));
        if corners.iter().any(|&corner| corner as usize >= positions.len())
            || positions.iter().any(|at| !at.is_finite())
        {
            return Err(damaged("a triangle has a corner that is nowhere"));
        }
        if self.part.triangles.len() + corners.len() / 3 > self.most_triangles
            || self.part.positions.len() > 3 * self.most_triangles
        {
            return Err(self.too_large());
        }
        let is_mirrored = place.determinant() < 0.0;
        let triangles = Vec::from_iter(
            corners
                .as_chunks()
                .0
                .iter()
                .map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] }),
        );
        if normals.len() != positions.len() {
            normals = vec![Vec3::ZERO; positions.len()];
            for corners in &triangles {
                let [a, b, c] = corners.map(|corner| positions[corner as usize]);
                corners.iter().for_each(|&corner| normals[corner as usize] += (b - a).cross(c - a));
            }
        }
        let painted = finish
            .base_color_texture()
            .map(|info| self.sample(&info.texture(), &uvs))
            .transpose()?
            .unwrap_or_default();
        let (first, base) =
            (self.part.positions.len() as u32, Vec3::from_slice(&finish.base_color_factor()));
        for (vertex, (at, normal)) in positions.into_iter().zip(normals).enumerate() {
            let colour = base
                * own.get(vertex).map_or(Vec3::ONE, |&own| own.into())
                * painted.get(vertex).unwrap_or(&Vec3::ONE);
            self.part.positions.push(at.into());
            self.part.normals.push(normal.normalize_or(Vec3::Y).into());
            self.part.colours.push(colour.max(Vec3::ZERO).min(Vec3::ONE).into());
        }
        self.part
            .triangles
            .extend(triangles.into_iter().map(|corners| corners.map(|corner| first + corner)));
        Ok(())
    }
}
