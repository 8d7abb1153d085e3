//! `landwright._native`, on which the package in `python/` is built.

use landwright::{Error, ErrorKind, Options, Recipe, Request};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::create_exception;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

create_exception!(
    landwright,
    InputError,
    PyValueError,
    "A recipe, an argument or an input file is wrong."
);
create_exception!(
    landwright,
    BuildError,
    PyRuntimeError,
    "Any other failure, such as a full disk."
);

/// How often Python's signals are looked at during work.
const PATIENCE: Duration = Duration::from_millis(50);

type Window = (i64, i64, usize, usize);
/// A size and a window.
type View = (Option<usize>, Option<Window>);
/// Threads, device, whether that may be inexact, and the cache's bytes.
type Settings = (usize, String, bool, Option<usize>);

fn raised(error: Error) -> PyErr {
    let kind: fn(String) -> PyErr =
        if error.kind() == ErrorKind::Input { InputError::new_err } else { BuildError::new_err };
    kind(error.to_string())
}

fn request((size, window): View) -> Request {
    let request = size.into_iter().fold(Request::new(), Request::size);
    window
        .into_iter()
        .fold(request, |request, (x, y, width, height)| request.window(x, y, width, height))
}

/// Set while a signal's exception waits for a world's work to stop.
#[derive(Clone, Default)]
struct Stop(Arc<AtomicBool>);

impl Stop {
    fn options(&self, (threads, device, is_inexact, cache): Settings) -> Options {
        let stop = self.0.clone();
        let options = Options::new()
            .threads(threads)
            .device(&device)
            .progress(move |_, _| !stop.load(Ordering::Relaxed));
        cache.into_iter().fold(if is_inexact { options.inexact() } else { options }, Options::cache)
    }

    /// Works on another thread, while this one waits without the GIL and heeds signals.
    fn run<T: Send>(
        &self,
        py: Python,
        work: impl Fn() -> landwright::Result<T> + Sync,
    ) -> PyResult<T> {
        let wait = || loop {
            let (done, finished) = mpsc::channel::<()>();
            let (result, signal) = std::thread::scope(|scope| {
                let (worker, mut signal) = (scope.spawn(|| (work(), drop(done)).0), Ok(()));
                while signal.is_ok()
                    && finished.recv_timeout(PATIENCE) == Err(mpsc::RecvTimeoutError::Timeout)
                {
                    signal = Python::attach(|py| py.check_signals());
                }
                self.0.fetch_or(signal.is_err(), Ordering::Relaxed);
                (worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), signal)
            });
            signal.inspect_err(|_| self.0.store(false, Ordering::Relaxed))?;
            // Only another thread's signal can have cancelled this work.
            if !result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Cancelled) {
                return result.map_err(raised);
            }
        };
        py.detach(wait)
    }
}

#[pyclass(frozen)]
struct World {
    inner: landwright::World,
    stop: Stop,
}

#[pymethods]
impl World {
    /// `source` is the text of a recipe, or a preset or a path.
    #[new]
    fn new(
        py: Python,
        source: (Option<String>, PathBuf),
        seed: Option<u64>,
        overrides: Vec<String>,
        layers: Vec<(String, PyReadonlyArray2<f32>, f64)>,
        settings: Settings,
    ) -> PyResult<Self> {
        let recipe = source.0.map_or_else(|| Recipe::find(source.1), |text| Recipe::parse(&text));
        let mut recipe = seed.into_iter().fold(recipe.map_err(raised)?, Recipe::seed);
        for (node, array, cell_size_m) in layers {
            recipe = recipe
                .layer(&node, array.shape()[1], cell_size_m, array.as_slice()?)
                .map_err(raised)?;
        }
        let recipe =
            overrides.iter().try_fold(recipe, |recipe, own| recipe.set(own)).map_err(raised)?;
        let stop = Stop::default();
        let options = stop.options(settings);
        Ok(Self {
            inner: stop.run(py, || landwright::World::with_options(&recipe, &options))?,
            stop,
        })
    }

    #[staticmethod]
    fn unpack(py: Python, bytes: &[u8], settings: Settings) -> PyResult<Self> {
        let stop = Stop::default();
        let options = stop.options(settings);
        Ok(Self { inner: stop.run(py, || landwright::World::unpack(bytes, &options))?, stop })
    }

    fn pack(&self, py: Python, outputs: Vec<String>) -> PyResult<Vec<u8>> {
        self.stop.run(py, || self.inner.pack(&Vec::from_iter(outputs.iter().map(String::as_str))))
    }

    /// The extent, the default size, the outputs and the notes.
    fn facts(&self) -> ([f64; 2], usize, Vec<&str>, Vec<String>) {
        (self.inner.extent_m(), self.inner.size(), self.inner.outputs(), self.inner.notes())
    }

    fn window(&self, view: View) -> PyResult<Window> {
        self.inner.window(&request(view)).map_err(raised)
    }

    /// The size and the window that a view comes to, with an area and a cell in metres.
    fn place(
        &self,
        view: View,
        area: Option<[f64; 4]>,
        cell: Option<f64>,
    ) -> PyResult<(usize, Window)> {
        let request = cell.into_iter().fold(request(view), Request::cell);
        let request = area.into_iter().fold(request, |request, [west, south, width, height]| {
            request.area(west, south, width, height)
        });
        Ok((
            self.inner.size_of(&request).map_err(raised)?,
            self.inner.window(&request).map_err(raised)?,
        ))
    }

    fn cell_size(&self, view: View) -> PyResult<f64> {
        self.inner.cell_size_m(&request(view)).map_err(raised)
    }

    fn layer<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        view: View,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let layer = self.stop.run(py, || self.inner.layer(name, &request(view)))?;
        PyArray1::from_vec(py, layer.values).reshape([layer.height, layer.width])
    }

    fn file(&self, py: Python, name: &str, view: View) -> PyResult<Vec<u8>> {
        self.stop.run(py, || self.inner.file(name, &request(view)))
    }

    fn write(
        &self,
        py: Python,
        folder: PathBuf,
        view: View,
        only: Option<Vec<String>>,
        exports: Vec<String>,
        force: bool,
    ) -> PyResult<Vec<String>> {
        let request = exports
            .into_iter()
            .fold(only.into_iter().fold(request(view), Request::only), Request::export)
            .force(force);
        let report = self.stop.run(py, || self.inner.write(&request, &folder))?;
        Ok(report
            .files
            .into_iter()
            .chain(report.exports.into_iter().flat_map(|export| export.files))
            .collect())
    }
}

#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>, program: std::path::PathBuf) -> u8 {
    py.detach(|| landwright_cli::main(arguments, &program))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("InputError", module.py().get_type::<InputError>())?;
    module.add("BuildError", module.py().get_type::<BuildError>())?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_class::<World>()
}
