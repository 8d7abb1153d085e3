//! The functions of `include/landwright.h`.
//!
//! # Safety
//! Each pointer is null, or is valid for what the header says of it.
#![expect(clippy::missing_safety_doc, reason = "one rule holds for them all")]

mod chunks;

use landwright::{Error, ErrorKind, Options, Recipe, Request, Result, World};
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;

type Status = i32;

#[repr(C)]
pub struct Window {
    x: i64,
    y: i64,
    width: u32,
    height: u32,
    size: u32,
}

impl Window {
    fn request(&self) -> Request {
        Request::new().size(self.size as usize).window(
            self.x,
            self.y,
            self.width as usize,
            self.height as usize,
        )
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// No panic leaves it.
fn guarded(work: impl FnOnce() -> Result<()>) -> Status {
    let fault = |_| Err(Error::failure("Landwright met a fault of its own"));
    let Err(error) = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(fault) else { return 0 };
    LAST_ERROR.set(CString::new(error.to_string().replace('\0', " ")).unwrap_or_default());
    if error.kind() == ErrorKind::Input { 2 } else { 1 }
}

fn given<T>(pointer: *const T, name: &str) -> Result<NonNull<T>> {
    NonNull::new(pointer.cast_mut())
        .ok_or_else(|| Error::input(format!("`{name}` is NULL"), "pass a valid pointer"))
}

unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    let bytes = unsafe { CStr::from_ptr(given(pointer, name)?.as_ptr()) };
    bytes.to_str().map_err(|_| Error::input(format!("`{name}` is not UTF-8"), "convert it"))
}

unsafe fn hand_over<T>(out: *mut *mut T, name: &str, make: impl FnOnce() -> Result<T>) -> Status {
    guarded(|| {
        let out = given(out, name)?;
        make().map(|made| unsafe { out.write(Box::into_raw(Box::new(made))) })
    })
}

unsafe fn change(recipe: *mut Recipe, changed: impl FnOnce(Recipe) -> Result<Recipe>) -> Status {
    guarded(|| {
        let recipe = unsafe { given(recipe, "recipe")?.as_mut() };
        changed(recipe.clone()).map(|new| *recipe = new)
    })
}

unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        let _ = catch_unwind(AssertUnwindSafe(|| drop(unsafe { Box::from_raw(handle) })));
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn lw_last_error() -> *const c_char {
    LAST_ERROR.with_borrow(|error| error.as_ptr())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_recipe_open(source: *const c_char, recipe: *mut *mut Recipe) -> Status {
    unsafe { hand_over(recipe, "recipe", || Recipe::find(text(source, "source")?)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_recipe_parse(toml: *const c_char, recipe: *mut *mut Recipe) -> Status {
    unsafe { hand_over(recipe, "recipe", || Recipe::parse(text(toml, "text")?)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_recipe_seed(recipe: *mut Recipe, seed: u64) -> Status {
    unsafe { change(recipe, |recipe| Ok(recipe.seed(seed))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_recipe_set(recipe: *mut Recipe, assignment: *const c_char) -> Status {
    unsafe { change(recipe, |recipe| recipe.set(text(assignment, "assignment")?)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_recipe_free(recipe: *mut Recipe) {
    unsafe { free(recipe) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_world_new(
    recipe: *const Recipe,
    threads: u32,
    world: *mut *mut World,
) -> Status {
    let options =
        if threads == 0 { Options::new() } else { Options::new().threads(threads as usize) };
    unsafe {
        hand_over(world, "world", || {
            World::with_options(given(recipe, "recipe")?.as_ref(), &options)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_world_extent(world: *const World, extent_m: *mut [f64; 2]) -> Status {
    guarded(|| {
        unsafe { given(extent_m, "extent_m")?.write(given(world, "world")?.as_ref().extent_m()) };
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_world_window(
    world: *const World,
    area_m: *const [f64; 4],
    cell_m: f64,
    window: *mut Window,
) -> Status {
    guarded(|| {
        let (world, [west, south, width, height]) =
            unsafe { (given(world, "world")?.as_ref(), given(area_m, "area_m")?.read()) };
        let request = Request::new().cell(cell_m).area(west, south, width, height);
        let ((x, y, width, height), size) = (world.window(&request)?, world.size_of(&request)?);
        let [width, height, size] = [width, height, size].map(|count| count as u32);
        unsafe { given(window, "window")?.write(Window { x, y, width, height, size }) };
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_world_layer(
    world: *const World,
    name: *const c_char,
    window: Window,
    values: *mut f32,
    count: usize,
) -> Status {
    guarded(|| {
        let (&Window { width, height, .. }, values) = (&window, given(values, "values")?);
        if u64::from(width) * u64::from(height) > count as u64 {
            let message = format!("{width} by {height} samples do not fit in {count}");
            return Err(Error::input(message, "pass room for width × height floats"));
        }
        let layer = unsafe {
            given(world, "world")?.as_ref().layer(text(name, "name")?, &window.request())?
        };
        unsafe {
            values.as_ptr().copy_from_nonoverlapping(layer.values.as_ptr(), layer.values.len())
        };
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_world_free(world: *mut World) {
    unsafe { free(world) }
}
