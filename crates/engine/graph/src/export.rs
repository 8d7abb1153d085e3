//! `[export]`: the settings of each target.

use crate::argument::plain;
use crate::document::{Entry, Origin, Table};
use crate::{Arg, Args, Param, Recipe};
use landwright_core::{Error, Location, Result};

/// Where each of a target's settings was written.
pub struct Places(Vec<(String, Location)>);

impl Places {
    /// Points `error` at the setting `key`, if the recipe has that.
    pub fn blame(&self, key: &str, error: Error) -> Error {
        let places = self.0.iter().filter(|(known, _)| known == key);
        places.fold(error, |error, (_, at)| error.at(at.clone()))
    }
}

/// Whether an entry of `[export]` is a target's table, or overrides a part of one.
pub(crate) fn is_setting(entry: &Entry) -> bool {
    entry.item.is_table_like() || entry.key.contains('.')
}

impl Recipe {
    /// Each override of a target's setting, with that target.
    fn target_overrides(&self) -> impl Iterator<Item = (&str, Entry<'_>)> {
        self.overrides().filter(|(table, _)| *table == "export").filter_map(|(_, entry)| {
            let (target, key) = entry.key.split_once('.')?;
            Some((target, Entry { key, ..entry }))
        })
    }

    /// The targets that it has settings for.
    pub fn configured_targets(&self) -> Result<Vec<(String, Location)>> {
        let tables = self.root().table("export")?.entries.into_iter().filter(is_setting);
        let named = tables.map(|entry| (entry.key, entry)).chain(self.target_overrides());
        Ok(named.map(|(target, entry)| (target.into(), entry.key_at.location())).collect())
    }

    /// Checks `[export.TARGET]` against some plain parameters, none of them required.
    pub fn target_settings(&self, target: &str, params: &[Param]) -> Result<(Args, Places)> {
        let mut table: Table = self.root().table("export")?.table(target)?;
        self.target_overrides()
            .filter(|(own, _)| *own == target)
            .for_each(|(_, entry)| table.set(entry));
        let mut args = Args::new();
        let known: Vec<&str> = params.iter().map(|param| param.name).collect();
        table.allow(&format!("[export.{target}]"), &known)?;
        for param in params {
            let given = table.get(param.name).map(|entry| plain(entry, param));
            args.extend(
                given.or_else(|| plain_default(param)).transpose()?.map(|arg| (param.name, arg)),
            );
        }
        let places = table.entries.iter().map(|entry| (entry.key.into(), entry.at.location()));
        Ok((args, Places(places.collect())))
    }
}

pub(crate) fn plain_default(param: &Param) -> Option<Result<Arg>> {
    Some(plain(
        &Entry::given(param.name, &param.default_item()?, &Origin::Named(String::new())),
        param,
    ))
}
