//! `landwright fit`: searches for a recipe that meets some goals.

use crate::generate::whole;
use crate::progress;
use landwright::{Error, Fit, Measured, Options, Recipe, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A recipe file or a preset
    recipe: PathBuf,
    /// A TOML file of goals, and of the parameters to vary; see docs/search.md
    #[arg(long, value_name = "FILE")]
    goals: PathBuf,
    /// The first seed to try, which also seeds the search; overrides the recipe's
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = whole::<u64>)]
    seed: Option<u64>,
    /// Override a parameter; repeatable
    #[arg(long, value_name = "NODE.PARAM=VALUE")]
    set: Vec<String>,
    /// The folder to write fitted.toml and fit.json into
    #[arg(long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    /// Also replace files that no build wrote, or that have changed since
    #[arg(long)]
    force: bool,
    /// Threads to use [default: all]
    #[arg(long, value_name = "N", value_parser = whole::<usize>)]
    threads: Option<usize>,
}

pub fn run(arguments: &Arguments) -> Result<String> {
    let recipe = arguments.seed.into_iter().fold(Recipe::find(&arguments.recipe)?, Recipe::seed);
    let recipe = arguments.set.iter().try_fold(recipe, |recipe, set| recipe.set(set))?;
    let (options, bar) =
        progress::shown(arguments.threads.into_iter().fold(Options::new(), Options::threads));
    let fit = match arguments.force {
        true => recipe.force_fit(&arguments.goals, &arguments.out, &options),
        false => recipe.fit(&arguments.goals, &arguments.out, &options),
    };
    bar.finish_and_clear();
    let Fit { file, seed, settings, trials, goals, kept, .. } = fit?;

    let line = |Measured { name, value, wanted, is_met, .. }: &Measured| {
        let verdict = if *is_met { "met" } else { "MISSED" };
        format!("  {verdict:<8}{name}: {}, for {wanted}\n", (value * 1e4).round() / 1e4)
    };
    let choices =
        [format!("seed {seed}")].into_iter().chain(settings).collect::<Vec<_>>().join(", ");
    let report = format!("{}, the best of {trials} trials: {choices}\n", file.display())
        + &goals.iter().map(line).collect::<String>()
        + &kept
            .map(|name| format!("note: the earlier fitted.toml is kept as {name}\n"))
            .unwrap_or_default();
    let missed: Vec<String> =
        goals.iter().filter(|goal| !goal.is_met).map(|goal| format!("`{}`", goal.name)).collect();
    if missed.is_empty() {
        return Ok(format!("Wrote {report}"));
    }
    Err(Error::failure(format!(
        "no recipe was found that meets {}\nThe nearest is {report}  help: widen that goal, vary other parameters, or raise `trials`",
        missed.join(" and ")
    )))
}
