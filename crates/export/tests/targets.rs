//! Exports of a plane into memory, from a node that is declared here.

use landwright_core::Result;
use landwright_export::{Export, Exportable, Prepared, Store, Target, prepare};
use landwright_field::{Engine, Field};
use landwright_formats::{ReadOptions, read_elevation};
use landwright_graph::{Context, NodeSpec, Recipe};
use landwright_values::{Out, node};
use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::sync::{Arc, LazyLock, Mutex};

node! {
    /// Its input.
    pub struct Given("given", Point) {
        /// Any.
        input: Field,
    }
    outputs {
        /// The same.
        value: Field,
    }
    example ""
}

impl Given {
    fn build(self, _: &Context) -> Result<Field> {
        Ok(self.input)
    }
}

static SPECS: LazyLock<[NodeSpec; 1]> = LazyLock::new(|| [spec()]);

#[derive(Default)]
struct Memory(Mutex<BTreeMap<String, Vec<u8>>>);

impl Store for Memory {
    fn write(
        &self,
        name: &str,
        write: &mut dyn FnMut(&mut dyn Out) -> io::Result<()>,
    ) -> Result<()> {
        let mut out = Cursor::new(Vec::new());
        write(&mut out).unwrap();
        self.0.lock().unwrap().insert(name.into(), out.into_inner());
        Ok(())
    }

    fn take(&self, name: &str) -> Result<Vec<u8>> {
        Ok(self.0.lock().unwrap().remove(name).unwrap())
    }
}

/// Of 1600 m of ground that has this height, in 16 samples.
fn exported(target: Target, height: &str) -> Result<Memory> {
    let text = format!(
        "format = 1\nworld.extent = 1600\nnodes.it = {{ op = 'given', input = '{height}' }}\noutputs.height = 'it'"
    );
    let (recipe, engine, store) =
        (Recipe::parse("test", text.as_bytes())?, Engine::default(), Memory::default());
    let files = Arc::new(|_: &str| Ok(Vec::new()));
    let Prepared { evaluator, sources, .. } = prepare(&recipe, &*SPECS, &(files as _), &engine)?;
    let export =
        Export::plan(target, &recipe, (&evaluator.frame().grid(16), evaluator.frame()), &sources)?;
    let written = export.write(
        &Exportable { sources: &sources, evaluator: &evaluator, engine: &engine, sites: None },
        &store,
    )?;
    assert!(written.files.iter().all(|file| export.possible_files(&sources).contains(file)));
    Ok(store)
}

#[test]
fn a_print_rises_toward_the_east_as_its_land_does() {
    let stl = exported(Target::Stl, "100 + 0.1 * x").unwrap().take("stl/terrain.stl").unwrap();
    let corners = stl[84..].chunks(50).flat_map(|triangle| triangle[12..48].chunks(12));
    let corners = corners.map(|corner| {
        [0, 4, 8].map(|at| f32::from_le_bytes(corner[at..at + 4].try_into().unwrap()))
    });
    let top = Vec::from_iter(corners.filter(|&[.., z]| z > 0.0));
    let [west, _, low] = *top.iter().min_by(|a, b| a[0].total_cmp(&b[0])).unwrap();
    let [east, _, high] = *top.iter().max_by(|a, b| a[0].total_cmp(&b[0])).unwrap();
    let slope = (high - low) / (east - west);
    assert!(
        slope >= 0.099 && top.iter().all(|[x, _, z]| (z - low - slope * (x - west)).abs() < 0.01)
    );
}

#[test]
fn azgaar_gets_darker_sea_than_land_with_north_at_the_top() {
    let png = exported(Target::Azgaar, "y - 800").unwrap().take("azgaar/heightmap.png").unwrap();
    let greys =
        read_elevation("a.png", &png, &ReadOptions::default(), &mut |_| Ok(None)).unwrap().samples;
    let column = Vec::from_iter((0..16).map(|y| greys.at(5, y)));
    assert!(
        column.is_sorted_by(|north, south| north >= south) && column[7] > column[8],
        "{column:?}"
    );
}

#[test]
fn a_target_for_levels_refuses_land() {
    let error = exported(Target::Uvtt, "x").err().unwrap().to_string();
    assert!(error.contains("too much ground") && error.contains("--area"), "{error}");
    let error = exported(Target::Tmx, "x").err().unwrap().to_string();
    assert!(error.contains("no level to export") && error.contains("--export tmx"), "{error}");
}
