//! What each folder says of itself: `manifest.json` for programs, and `README.txt` for people.

use crate::importers::Importer;
use crate::session::Session;
use landwright_core::Result;
use landwright_graph::FORMAT;
use serde_json::{Map, Value, json};

pub const MANIFEST: &str = "manifest.json";
pub(crate) const README: &str = "README.txt";

/// What a target tells of the files that it wrote.
pub(crate) struct Account {
    /// An object.
    pub facts: Value,
    /// The place where the values are typed.
    pub dialog: &'static str,
    pub values: Vec<(String, String)>,
    pub notes: Vec<String>,
}

/// Numbers as they are typed, to eight digits.
pub(crate) fn typed(numbers: &[f64]) -> String {
    let rounded =
        |&number: &f64| (format!("{number:.7e}").parse().unwrap_or(number) + 0.0).to_string();
    numbers.iter().map(rounded).collect::<Vec<String>>().join(", ")
}

/// Labels and what to type beside them.
macro_rules! values {
    ($($label:expr => $value:expr),* $(,)?) => { vec![$(($label.to_string(), $value.to_string())),*] };
}
pub(crate) use values;

impl Account {
    /// Returns the dialog's values, as text.
    pub fn write(self, session: &Session, importer: Option<&Importer>) -> Result<String> {
        let width = self.values.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
        let lines: String = self
            .values
            .iter()
            .map(|(label, value)| format!("  {label:<width$}  {value}\n"))
            .collect();
        let script = importer.map(|importer| format!("{} Or by hand:\n", importer.steps));
        let table = format!("{}{}\n{lines}", script.unwrap_or_default(), self.dialog);
        session.write(README, |out| writeln!(out, "{table}\n{}", self.notes.join("\n\n")))?;
        let mut manifest = json!({ "format": FORMAT, "target": session.name, "seed": session.land.evaluator.graph().seed });
        for (key, fact) in self.facts.as_object().into_iter().flatten() {
            manifest[key] = fact.clone();
        }
        manifest["dialog"] = self
            .values
            .into_iter()
            .map(|(label, value)| (label, value.into()))
            .collect::<Map<_, _>>()
            .into();
        if let Some(importer) = importer {
            importer.write(session, &manifest)?;
            manifest["importer"] = importer.file.into();
        }
        manifest["files"] = session.names().into();
        session.write(MANIFEST, |out| writeln!(out, "{manifest:#}")).map(|()| table)
    }
}
