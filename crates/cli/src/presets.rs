//! `landwright presets`: the presets, or the controls of one.

use landwright::Result;
use landwright_graph::{Control, Recipe};
use landwright_nodes::{PRESETS, Preset};

pub fn run(name: Option<&str>) -> Result<String> {
    let Some(name) = name else {
        return Ok(PRESETS
            .iter()
            .map(|preset| format!("{:<13}{}\n", preset.name, preset.summary()))
            .collect());
    };
    let preset = Preset::find(name)?;
    let recipe = Recipe::parse(preset.name, preset.text.as_bytes())?;
    let (root, mut text) = (recipe.root(), format!("{}\n\n", preset.summary()));
    let nodes = root.table("nodes")?;
    for control in Control::all(&root)? {
        let written =
            control.written(|node| if node == "world" { &root } else { &nodes }.table(node).ok());
        let value =
            written.and_then(|entry| entry.item.as_value()).map(|value| match value.as_str() {
                Some(text) => text.to_string(),
                None => value.clone().decorated("", "").to_string(),
            });
        let allowed = match control.range {
            Some([low, high]) => format!("{low} to {high} {}", control.unit),
            None => control.choices.join(", "),
        };
        let value = value.unwrap_or_else(|| "auto".into());
        text += &format!(
            "  {:<15} {value:<11} {}\n  {:<15} {}\n",
            control.name(),
            allowed.trim_end(),
            "",
            control.help
        );
    }
    Ok(format!("{text}\nSet one with: landwright generate {} --set CONTROL=VALUE\n", preset.name))
}
