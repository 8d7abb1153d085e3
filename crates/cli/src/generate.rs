//! `landwright generate`: the main job.

use crate::progress;
use etcetera::BaseStrategy;
use indicatif::HumanBytes;
use landwright::{Options, Recipe, Report, Request, Result, World};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Arguments {
    /// A recipe file, a preset, Azgaar's JSON export, or elevation files, folders and zips of one land
    #[arg(default_value = "island", value_name = "RECIPE.toml | PRESET | HEIGHTMAP")]
    source: Vec<PathBuf>,
    /// Any whole number from 0 to 2^64 - 1; overrides the recipe's
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = whole::<u64>)]
    seed: Option<u64>,
    /// Samples across the world's width [default: 1024, or an imported file's own]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = whole::<usize>)]
    size: Option<usize>,
    /// Only these samples of that size; 0,0 is the north-west corner
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = window)]
    window: Option<(i64, i64, usize, usize)>,
    /// The size, as a cell's width
    #[arg(long, value_name = "METRES", allow_hyphen_values = true, value_parser = metres, conflicts_with = "size")]
    cell: Option<f64>,
    /// The window, in metres from the south-west corner
    #[arg(long, value_name = "WEST,SOUTH,WIDTH,HEIGHT", allow_hyphen_values = true, value_parser = area, conflicts_with = "window")]
    area: Option<[f64; 4]>,
    /// Set a control, which `landwright presets NAME` lists, or NODE.PARAM=VALUE; repeatable
    #[arg(long, value_name = "CONTROL=VALUE")]
    set: Vec<String>,
    /// Only these outputs, and only the nodes that they need
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<String>,
    /// Also write DIR/TARGET/: unreal, unity, godot, gltf, obj, stl, tiles, azgaar, guide, render, tmx, uvtt, vox or schem; repeatable
    #[arg(long, value_name = "TARGET", value_delimiter = ',')]
    export: Vec<String>,
    /// Build this settlement, ruin or cave of the atlas instead, by its id or its name in the gazetteer
    #[arg(long, value_name = "ID")]
    site: Option<String>,
    /// The folder to write into
    #[arg(long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    /// Also replace files that no build wrote, or that have changed since
    #[arg(long)]
    force: bool,
    /// Threads to use [default: all]
    #[arg(long, value_name = "N", value_parser = whole::<usize>)]
    threads: Option<usize>,
    /// cpu, or gpu if this program was built with that feature
    #[arg(long, value_name = "NAME", default_value = "cpu")]
    device: String,
    /// Take a GPU without its self-test, though it may make other land than the CPU
    #[arg(long)]
    inexact: bool,
    /// Write each node's seconds to this file, as JSON
    #[arg(long, value_name = "FILE")]
    timings: Option<PathBuf>,
}

/// Where simulations are kept between runs, unless `LANDWRIGHT_CACHE` is `off`.
fn cache_folder() -> Option<PathBuf> {
    match std::env::var_os("LANDWRIGHT_CACHE").filter(|given| !given.is_empty()) {
        Some(given) => (!given.eq_ignore_ascii_case("off")).then(|| given.into()),
        None => Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("landwright")),
    }
}

pub fn whole<T: std::str::FromStr>(text: &str) -> std::result::Result<T, &'static str> {
    text.trim().parse().map_err(|_| "write a whole number in digits, not below 0 and under 2^64")
}

fn window(text: &str) -> std::result::Result<(i64, i64, usize, usize), &'static str> {
    let read = || match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [x, y, width, height] => {
            Some((x.parse().ok()?, y.parse().ok()?, width.parse().ok()?, height.parse().ok()?))
        }
        _ => None,
    };
    read().ok_or(
        "write four whole numbers, with a width and a height above 0, such as 256,128,512,512",
    )
}

fn metres(text: &str) -> std::result::Result<f64, &'static str> {
    let length_m = text.trim().parse().ok().or_else(|| landwright_core::lengths::parse(text));
    length_m.ok_or(
        "write a number of metres, with a point in decimals, such as 0.5; or one with km, mi or ft",
    )
}

fn area(text: &str) -> std::result::Result<[f64; 4], &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|part| metres(part).ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or(
        "write four numbers of metres, such as 30000,28000,2000,1500; each may end in km, mi or ft",
    )
}

/// With `--site`, what starts so is for the site, whatever nodes the world has.
const OF_THE_SITE: [&str; 4] = ["export.", "formats.", "preview.", "world.tiles"];

impl Arguments {
    /// With the assignments that are left for a site.
    fn recipe(&self) -> Result<(Recipe, Vec<&String>)> {
        let is_recipe = |path: &&PathBuf| {
            path.extension().is_some_and(|end| end == "toml")
                || !path.exists() && path.extension().is_none()
        };
        let recipe = match (&self.source[..], self.source.iter().find(is_recipe)) {
            ([only], _) => Recipe::find(only),
            (_, Some(odd)) => Err(landwright_core::Error::input(
                format!("`{}` is no elevation file, and only those can be joined", odd.display()),
                "name one recipe or preset, or several elevation files; options start with --",
            )),
            (tiles, None) => Recipe::of_tiles(tiles),
        };
        let recipe = self.seed.into_iter().fold(recipe?, Recipe::seed);
        let (own, left): (Vec<_>, _) = self.set.iter().partition(|assignment| {
            let starts = |start: &&str| assignment.trim_start().starts_with(start);
            self.site.is_none()
                || !OF_THE_SITE.iter().any(starts)
                    && (starts(&"world.") || recipe.takes(assignment))
        });
        Ok((with(recipe, &own)?, left))
    }

    fn request(&self) -> Request {
        let request = self.size.into_iter().fold(Request::new(), Request::size);
        let request = self
            .window
            .into_iter()
            .fold(request, |request, (x, y, width, height)| request.window(x, y, width, height));
        let request = self.cell.into_iter().fold(request, Request::cell);
        let request =
            self.area.into_iter().fold(request, |request, [west, south, width, height]| {
                request.area(west, south, width, height)
            });
        let request = self.export.iter().fold(request, Request::export).force(self.force);
        let request = self.timings.iter().fold(request, Request::timings);
        if self.only.is_empty() {
            request
        } else {
            request.only(self.only.iter().map(|name| name.trim()))
        }
    }

    fn options(&self, program: &Path) -> Options {
        let options = self.threads.into_iter().fold(Options::new(), Options::threads);
        let options = std::env::var("LANDWRIGHT_SIMD")
            .iter()
            .fold(options, |options, name| options.simd(name));
        let options = cache_folder()
            .into_iter()
            .fold(options, |options, folder| options.disk(folder, program));
        let options = if self.inexact { options.inexact() } else { options }.device(&self.device);
        if self.timings.is_some() { options.timings() } else { options }
    }
}

fn with(recipe: Recipe, assignments: &[&String]) -> Result<Recipe> {
    assignments.iter().try_fold(recipe, |recipe, assignment| recipe.set(assignment))
}

pub fn run(arguments: Arguments, program: &Path) -> Result<String> {
    let start = Instant::now();
    let (options, bar) = progress::shown(arguments.options(program));
    let (recipe, of_site) = arguments.recipe()?;
    let mut orphans = Vec::new();
    let built = World::with_options(&recipe, &options)
        .and_then(|world| match &arguments.site {
            Some(id) => {
                world.check_site_folder(&arguments.request(), &arguments.out)?;
                let site = world.site(id)?;
                orphans = world.orphaned_sites()?;
                world.with_recipe(&with(site, &of_site)?)
            }
            None => Ok(world),
        })
        .and_then(|world| Ok((world.write(&arguments.request(), &arguments.out)?, world)));
    bar.finish_and_clear();
    let (mut report, world) = built?;
    report.remarks.extend(orphans);
    Ok(crate::notes(&world) + &summary(&report, &arguments.out, start.elapsed()))
}

fn summary(report: &Report, folder: &Path, took: Duration) -> String {
    let line = |label: &str, names: &[String]| {
        let bytes = names
            .iter()
            .filter_map(|name| folder.join(name).metadata().ok())
            .map(|facts| facts.len());
        format!("  {label:<20}{:>12}\n", HumanBytes(bytes.sum()).to_string())
    };
    let Report { width, height, cell_size_m, files, exports, resumed, remarks, .. } = report;
    let (cell_size_m, seconds) = ((cell_size_m * 1000.0).round() / 1000.0, took.as_secs_f64());
    let resumed = if *resumed > 0.0 {
        format!(
            "Resumed an interrupted build that had made {:.0}% of the samples\n",
            100.0 * resumed
        )
    } else {
        String::new()
    };
    format!(
        "{resumed}Wrote {width} × {height} samples of {cell_size_m} m to {} in {seconds:.2} s\n",
        folder.display()
    ) + &files
        .iter()
        .map(|name| line(name, std::slice::from_ref(name)))
        .chain(exports.iter().map(|export| line(&format!("{}/", export.target), &export.files)))
        .chain(remarks.iter().map(|remark| format!("note: {remark}\n")))
        .chain(exports.iter().map(|export| {
            format!("\n{}  More is in {}/README.txt\n", export.instructions, export.target)
        }))
        .collect::<String>()
}
