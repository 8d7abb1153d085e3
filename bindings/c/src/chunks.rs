//! Chunks, and streams of them.

use crate::{Status, Window, free, given, guarded, hand_over};
use landwright::{Request, Stream, World};
use std::collections::BTreeMap;
use std::ffi::{CString, c_char};

const PARTS: [&str; 3] = ["water", "materials", "plants"];

#[repr(C)]
pub struct Plant {
    position_m: [f64; 3],
    yaw_deg: f32,
    scale: f32,
    up: [f32; 3],
    model: *const c_char,
}

/// C sees all but the last field.
#[repr(C)]
pub struct Chunk {
    width: u32,
    height: u32,
    cell_size_m: f64,
    north_west_m: [f64; 2],
    heights_m: *const f32,
    water_m: *const f32,
    material_count: usize,
    materials: *const *const c_char,
    weights: *const u8,
    plant_count: usize,
    plants: *const Plant,
    _owner: Box<dyn std::any::Any>,
}

fn pointer<T>(items: &[T]) -> *const T {
    if items.is_empty() { std::ptr::null() } else { items.as_ptr() }
}

impl From<landwright::Chunk> for Chunk {
    fn from(mut chunk: landwright::Chunk) -> Self {
        let mut texts = BTreeMap::new();
        let mut text = |name: &str| {
            texts
                .entry(name.to_owned())
                .or_insert_with(|| CString::new(name).unwrap_or_default())
                .as_ptr()
        };
        let materials = Vec::from_iter(chunk.materials.iter().map(|name| text(name)));
        let plant = |own: landwright::Plant| Plant {
            position_m: own.position_m,
            yaw_deg: own.yaw_deg,
            scale: own.scale,
            up: own.up,
            model: text(&own.model),
        };
        let plants = Vec::from_iter(std::mem::take(&mut chunk.plants).into_iter().map(plant));
        Self {
            width: chunk.width as u32,
            height: chunk.height as u32,
            cell_size_m: chunk.cell_size_m,
            north_west_m: chunk.north_west_m,
            heights_m: pointer(&chunk.heights_m),
            water_m: pointer(&chunk.water_m),
            material_count: materials.len(),
            materials: pointer(&materials),
            weights: pointer(&chunk.weights),
            plant_count: plants.len(),
            plants: pointer(&plants),
            _owner: Box::new((chunk, texts, materials, plants)),
        }
    }
}

/// Bit n of `parts` stands for the nth of [`PARTS`].
fn request(window: &Window, parts: u32) -> Request {
    window
        .request()
        .only((0..).zip(PARTS).filter(|(bit, _)| parts >> bit & 1 == 1).map(|(_, name)| name))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_world_chunk(
    world: *const World,
    window: Window,
    parts: u32,
    chunk: *mut *mut Chunk,
) -> Status {
    unsafe {
        hand_over(chunk, "chunk", || {
            given(world, "world")?.as_ref().chunk(&request(&window, parts)).map(Chunk::from)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_chunk_free(chunk: *mut Chunk) {
    unsafe { free(chunk) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_stream_new(
    world: *const World,
    threads: u32,
    stream: *mut *mut Stream,
) -> Status {
    unsafe {
        hand_over(stream, "stream", || {
            Stream::new(given(world, "world")?.as_ref(), threads as usize)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_stream_ask(
    stream: *const Stream,
    window: Window,
    parts: u32,
    priority: f64,
    ticket: *mut u64,
) -> Status {
    guarded(|| {
        let (stream, out) =
            (unsafe { given(stream, "stream")?.as_ref() }, given(ticket, "ticket")?);
        stream.ask(&request(&window, parts), priority).map(|ticket| unsafe { out.write(ticket) })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_stream_set_priority(
    stream: *const Stream,
    ticket: u64,
    priority: f64,
) -> Status {
    guarded(|| {
        given(stream, "stream")
            .map(|stream| unsafe { stream.as_ref() }.set_priority(ticket, priority))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_stream_cancel(stream: *const Stream, ticket: u64) -> Status {
    guarded(|| given(stream, "stream").map(|stream| unsafe { stream.as_ref() }.cancel(ticket)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_stream_next(
    stream: *const Stream,
    waits: bool,
    ticket: *mut u64,
    chunk: *mut *mut Chunk,
) -> Status {
    guarded(|| {
        let (stream, ticket, chunk) = (
            unsafe { given(stream, "stream")?.as_ref() },
            given(ticket, "ticket")?,
            given(chunk, "chunk")?,
        );
        let next = if waits { stream.wait() } else { stream.poll() };
        unsafe {
            ticket.write(next.as_ref().map_or(0, |(ticket, _)| *ticket));
            chunk.write(std::ptr::null_mut());
        }
        next.map_or(Ok(()), |(_, made)| {
            made.map(|made| unsafe { chunk.write(Box::into_raw(Box::new(made.into()))) })
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_stream_free(stream: *mut Stream) {
    unsafe { free(stream) }
}
