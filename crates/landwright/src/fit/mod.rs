//! Searches a recipe's seeds and parameters for land that meets some goals.

mod goals;
mod measure;

use crate::fit::goals::{Goals, Varied};
use crate::folder::{Change, Folder, Guard, Writer};
use crate::shelf::Shelf;
use crate::{Options, Recipe, Request, World};
use landwright_core::files::read_file;
use landwright_core::limits::MAX_RECIPE_BYTES;
use landwright_core::{Error, ErrorKind, Location, Result};
use landwright_field::{Engine, Key};
use landwright_graph::{ParamKind, show_number};
use landwright_search::resume::Run;
use landwright_search::tune::{BATCH, Guess, Trials, Tune};
use measure::Measurer;
use serde_json::json;
use std::cell::RefCell;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

const RECIPE: &str = Writer::Fit.recipe();
const TASK: &str = "fit";
const USUAL_SEARCH_SIZE: usize = 128;

/// The best recipe that a search found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// Where it was written.
    pub file: PathBuf,
    pub seed: u64,
    /// What was changed, each as `NODE.PARAM=VALUE`.
    pub settings: Vec<String>,
    pub trials: usize,
    pub goals: Vec<Measured>,
    /// The name under which a recipe that version 0.1 had fitted into the folder is kept.
    pub kept: Option<String>,
}

/// One goal, as measured at the full size.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measured {
    pub name: String,
    pub value: f64,
    /// Its bounds, in words.
    pub wanted: String,
    pub is_met: bool,
}

struct Fitting<'a> {
    /// Of the recipe as it was given.
    world: &'a World,
    goals: &'a Goals,
    size: usize,
    folder: &'a Folder,
    shelf: Arc<Shelf>,
    /// The bits of the share that is done, which trials report in place of their own.
    done: Arc<AtomicU32>,
}

impl Recipe {
    /// Searches seeds and parameters for the goals in a file, and writes the best recipe into `folder`
    /// as `fitted.toml`, with the report `fit.json`. Goals that are missed are no error.
    ///
    /// Both are written again whenever a better one is confirmed. An interrupted search carries on
    /// from where it was. It is refused if no fit wrote the files of those names, or they have changed since.
    pub fn fit(
        &self,
        goals: impl AsRef<Path>,
        folder: impl AsRef<Path>,
        options: &Options,
    ) -> Result<Fit> {
        self.fit_into(goals.as_ref(), folder.as_ref(), options, false)
    }

    /// As [`Self::fit`], but it replaces those files whoever wrote them, unless they are its inputs.
    pub fn force_fit(
        &self,
        goals: impl AsRef<Path>,
        folder: impl AsRef<Path>,
        options: &Options,
    ) -> Result<Fit> {
        self.fit_into(goals.as_ref(), folder.as_ref(), options, true)
    }

    fn fit_into(
        &self,
        goals_file: &Path,
        out: &Path,
        options: &Options,
        is_forced: bool,
    ) -> Result<Fit> {
        let name = goals_file.display().to_string();
        let text = read_file(goals_file, MAX_RECIPE_BYTES as u64).map_err(|fault| {
            Error::input(format!("cannot read this file: {fault}"), "name a TOML file of goals")
                .at(Location::named(&name))
        })?;
        if !self.files.is_empty() {
            let help = "save those files, and name them in the recipe";
            return Err(Error::input("a recipe with files in memory cannot be fitted", help));
        }
        let (goals, world) = (Goals::parse(&name, &text)?, World::with_options(self, options)?);
        goals.goals.iter().try_for_each(|goal| {
            measure::check(goal, &world).map_err(|error| error.at(goal.at.clone()))
        })?;
        goals.varied.iter().try_for_each(|varied| check_range(&world, varied))?;
        let request = goals.size.into_iter().fold(Request::new(), Request::size);
        let size = request.layer_view(world.evaluator.graph(), world.evaluator.frame())?.size;
        let (folder, mut inputs) = (Folder::open(out)?.begin(TASK)?, world.inputs());
        inputs.add(goals_file);
        let guard = Guard::new(&folder, Writer::Fit, inputs.clone(), is_forced);
        world.work(|| guard.check(&[RECIPE.into()]))?;
        let fitting = Fitting {
            world: &world,
            goals: &goals,
            size,
            folder: &folder,
            shelf: Arc::new(Shelf::within(&folder, &world, inputs)),
            done: Arc::default(),
        };
        let fit = world.work(|| fitting.search(guard))?;
        Ok(Fit { file: out.join(RECIPE), ..fit })
    }
}

/// A parameter's value at a place in its range, to four digits of that range.
fn setting(world: &World, Varied { name, range: [least, most], .. }: &Varied, gene: f64) -> String {
    let kind =
        name.split_once('.').and_then(|(node, param)| world.evaluator.graph().kind_of(node, param));
    if matches!(kind, Some(ParamKind::Integer | ParamKind::Salt)) {
        return format!("{name}={}", (least + gene * (most + 1.0 - least)).floor().min(*most));
    }
    let value = least + (1e4 * gene).round() / 1e4 * (most - least);
    format!("{name}={}", show_number(format!("{value:.6e}").parse().unwrap_or(value)))
}

/// Refuses a range whose ends the recipe would not take.
fn check_range(world: &World, varied: &Varied) -> Result<()> {
    [0.0, 1.0].into_iter().try_for_each(|gene| {
        let recipe = world.recipe.clone().set(&setting(world, varied, gene))?;
        World::with_engine(&recipe, world.engine.quiet(), None).map(drop).map_err(|error| {
            let parts = landwright_core::Parts::of(&error);
            Error::input(parts.message, parts.help.unwrap_or("change this range"))
                .at(varied.at.clone())
        })
    })
}

impl Fitting<'_> {
    fn settings(&self, guess: &Guess) -> Vec<String> {
        self.goals
            .varied
            .iter()
            .zip(&guess.genes)
            .map(|(varied, &gene)| setting(self.world, varied, gene))
            .collect()
    }

    fn world_of(&self, guess: &Guess) -> Result<World> {
        let recipe = self.world.recipe.clone().seed(guess.seed);
        let recipe = self.settings(guess).iter().try_fold(recipe, |recipe, set| recipe.set(set))?;
        let (engine, done) = (self.world.engine.clone(), self.done.clone());
        let watcher = move |_: &str, _| {
            engine.report(TASK, f32::from_bits(done.load(Ordering::Relaxed))).is_ok()
        };
        World::with_engine(
            &recipe,
            Engine { watcher: Some(Arc::new(watcher)), ..self.world.engine.quiet() },
            None,
        )
    }

    fn measure(&self, guess: &Guess, size: usize) -> Result<Vec<f64>> {
        let world = self.world_of(guess)?;
        let mut survey = Measurer::new(&world, size);
        self.goals.goals.iter().map(|goal| survey.measure(goal)).collect()
    }

    fn search(&self, guard: Guard) -> Result<Fit> {
        let guard = RefCell::new(guard);
        let (goals, evaluator) = (self.goals, &self.world.evaluator);
        let rough_size = goals.search_size.unwrap_or(USUAL_SEARCH_SIZE).min(self.size);
        let tune = Tune {
            seed: evaluator.graph().seed,
            tries_seeds: goals.tries_seeds,
            genes: goals.varied.len(),
            bounds: goals
                .goals
                .iter()
                .map(|goal| measure::bounds(goal, self.world.extent_m()))
                .collect(),
            measure: |guess: &Guess, is_full| match self
                .measure(guess, if is_full { self.size } else { rough_size })
            {
                // Some values may not go together.
                Err(error) if error.kind() == ErrorKind::Input => Ok(None),
                measured => measured.map(Some),
            },
        };
        let asked = format!("{:?} {}", Goals { trials: 0, ..goals.clone() }, self.size);
        let key =
            evaluator.keys()?.iter().fold(Key::default().with(asked), |key, node| key.with(node));
        let key = key.with(self.world.recipe.inner.settled(tune.seed).to_string());
        let engine = Engine { store: Some(self.shelf.clone()), ..self.world.engine.clone() };
        let keep = |trials: &Trials| {
            self.done.store(
                (trials.count as f32 / goals.trials as f32).min(1.0).to_bits(),
                Ordering::Relaxed,
            );
            tune.best(trials).map(|best| self.write(best, trials.count, &guard)).transpose()
        };
        let run = Run {
            engine: &engine,
            name: TASK,
            key,
            generations: (goals.trials - 1).div_ceil(BATCH),
        };
        let mut trials = run.finish(&tune, |_, trials| keep(trials).map(drop))?;
        tune.confirm(&mut trials)?;
        let fit = keep(&trials)?;
        self.shelf.clear();
        // With no trial that can be built, the recipe's own fault is the one to tell.
        let own = Guess { seed: tune.seed, genes: Vec::new() };
        fit.map_or_else(
            || self.write((&own, &self.measure(&own, self.size)?), trials.count, &guard),
            Ok,
        )
    }

    fn write(
        &self,
        (guess, values): (&Guess, &[f64]),
        trials: usize,
        guard: &RefCell<Guard>,
    ) -> Result<Fit> {
        let world = self.world_of(guess)?;
        let recipe = world.as_built(self.folder, &world.plan(&Request::new().size(self.size))?)?;
        let measured = self.goals.goals.iter().zip(values).map(|(goal, &value)| Measured {
            name: goal.name.clone(),
            value,
            wanted: goal.wanted(),
            is_met: measure::bounds(goal, world.extent_m()).miss(value) == 0.0,
        });
        let (goals, settings) = (Vec::from_iter(measured), self.settings(guess));
        let lines = self.goals.goals.iter().zip(&goals).map(|(goal, Measured { name, value, is_met, .. })| {
            json!({ "name": name, "measure": goal.measure.to_string(), "at_least": goal.at_least, "at_most": goal.at_most, "value": value, "met": is_met })
        });
        let report = json!({
            "met": goals.iter().all(|goal| goal.is_met),
            "seed": guess.seed,
            "set": settings,
            "size": self.size,
            "trials": trials,
            "goals": lines.collect::<Vec<_>>(),
        });
        self.folder.clear(&[])?;
        self.folder.write(RECIPE, |out| out.write_all(recipe.as_bytes()))?;
        let mut guard = guard.borrow_mut();
        guard.commit(Change {
            world: &world.id(),
            written: &[RECIPE.into()],
            standing: None,
            outdated: &[],
            manifest: report,
            step: &|| (),
        })?;
        let (file, kept) = (RECIPE.into(), guard.kept_recipe.clone());
        Ok(Fit { file, seed: guess.seed, settings, trials, goals, kept })
    }
}
