//! `landwright nodes`: the node reference, from the nodes' own declarations.

use landwright_core::{Error, Result, suggest};
use landwright_graph::{NodeSpec, Param, ParamKind, Port, Reach, show_number};
use landwright_nodes::{NODES, example_recipe};
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct Arguments {
    /// The op to describe
    op: Option<String>,
    /// Print a JSON list
    #[arg(long)]
    json: bool,
    /// Print a small whole recipe that shows the node
    #[arg(long, requires = "op", conflicts_with = "json")]
    example: bool,
}

pub fn run(Arguments { op, json, example }: &Arguments) -> Result<String> {
    let chosen = op.as_deref().map(find).transpose()?;
    Ok(match chosen {
        _ if *json => format!(
            "{:#}\n",
            chosen.map_or(&NODES[..], std::slice::from_ref).iter().map(to_json).collect::<Value>()
        ),
        Some(spec) if *example => example_recipe(spec),
        Some(spec) => to_text(spec),
        None => NODES.iter().map(|spec| format!("{:<17}{}\n", spec.op, summary(spec))).collect(),
    })
}

fn find(op: &str) -> Result<&'static NodeSpec> {
    let found = NODES.iter().find(|spec| spec.op == op);
    found.ok_or_else(|| {
        let help = suggest(op, NODES.iter().map(|spec| spec.op));
        Error::input(format!("there is no op `{op}`"), help)
    })
}

fn description(spec: &NodeSpec) -> String {
    spec.doc.lines().map(str::trim).collect::<Vec<_>>().join("\n")
}

fn summary(spec: &NodeSpec) -> String {
    description(spec).split("\n\n").next().unwrap_or_default().replace('\n', " ")
}

fn reach(spec: &NodeSpec) -> &'static str {
    match spec.reach {
        Reach::Point => "point",
        Reach::Local => "local",
        Reach::Global(_) => "global",
        Reach::Regional | Reach::Flat => "regional",
        Reach::File => "file",
    }
}

/// What a parameter takes, its unit and its ranges.
fn takes(param: &Param) -> String {
    let range = |label: &str, (low, high): (f64, f64)| {
        format!("; {label}{} to {}", show_number(low), show_number(high))
    };
    let unit = if param.unit.is_empty() { String::new() } else { format!(" ({})", param.unit) };
    let ranges = param
        .usual
        .map(|usual| range("usually ", usual))
        .into_iter()
        .chain(param.hard.map(|hard| range("limits ", hard)));
    param.kind.describe() + &unit + &ranges.collect::<String>()
}

fn default(param: &Param) -> String {
    param.default.map_or(
        if param.is_required() { "required" } else { "optional" }.into(),
        |default| {
            if default.starts_with('"') { default.into() } else { default.replace('_', "") }
        },
    )
}

fn to_text(spec: &NodeSpec) -> String {
    let param = |param: &Param| {
        format!("  {} [{}]: {}\n      {}\n", param.name, default(param), takes(param), param.doc)
    };
    let output = |port: &Port| format!("  {}: {}\n      {}\n", port.name, port.kind.name, port.doc);
    format!(
        "{} (reach: {})\n\n{}\n\nParameters\n{}\nOutputs\n{}\n`landwright nodes {0} --example` prints a recipe that shows it.\n",
        spec.op,
        reach(spec),
        description(spec),
        spec.params.iter().map(param).collect::<String>(),
        spec.outputs.iter().map(output).collect::<String>(),
    )
}

pub fn to_json(spec: &NodeSpec) -> Value {
    let param = |param: &Param| {
        // The defaults' TOML is JSON too.
        let default = serde_json::from_str::<Value>(&default(param)).ok();
        let choices = if let ParamKind::Choice(names) = param.kind { Some(names) } else { None };
        json!({
            "name": param.name,
            "doc": param.doc,
            "type": param.kind.name(),
            "required": param.is_required(),
            "default": default,
            "unit": param.unit,
            "usual": param.usual,
            "limits": param.hard,
            "choices": choices,
        })
    };
    json!({
        "op": spec.op,
        "summary": summary(spec),
        "doc": description(spec),
        "reach": reach(spec),
        "params": spec.params.iter().map(param).collect::<Value>(),
        "outputs": spec.outputs.iter().map(|port| json!({ "name": port.name, "type": port.kind.name, "doc": port.doc })).collect::<Value>(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use landwright_graph::FUNCTIONS;

    fn to_markdown(spec: &NodeSpec) -> String {
        let param = |param: &Param| {
            let default = param.default.map_or(default(param), |_| format!("`{}`", default(param)));
            format!("| `{}` | {default} | {} | {} |\n", param.name, takes(param), param.doc)
        };
        let picture = match spec.op {
            "import" | "markov_text" | "recurrent_text" | "gazetteer" => String::new(),
            op => format!("![The example of {op}](pictures/nodes/{op}.jpg)\n\n"),
        };
        let output =
            |port: &Port| format!("- Output `{}` ({}): {}\n", port.name, port.kind.name, port.doc);
        format!(
            "\n## {}\n\n{}\n\n{picture}Reach: {}.\n\n| Parameter | Default | Takes | Meaning |\n|---|---|---|---|\n{}\n{}\n```toml\n{}```\n",
            spec.op,
            description(spec),
            reach(spec),
            spec.params.iter().map(param).collect::<String>(),
            spec.outputs.iter().map(output).collect::<String>(),
            example_recipe(spec),
        )
    }

    #[test]
    fn the_reference_page_is_current() {
        let index: String = NODES
            .iter()
            .map(|spec| format!("| [`{0}`](#{0}) | {1} |\n", spec.op, summary(spec)))
            .collect();
        let functions: Vec<String> = FUNCTIONS
            .iter()
            .map(|function| format!("`{}({})`", function.name, function.arguments))
            .collect();
        let page = format!(
            "# Nodes\n\nGenerated from the nodes' declarations, by `UPDATE=1 cargo test`. \
             [Recipes](recipes.md) explains fields, formulas and reach.\n\n| Op | What it does |\n|---|---|\n{index}\n\
             Functions in formulas: {}.\n{}",
            functions.join(", "),
            NODES.iter().map(to_markdown).collect::<String>(),
        );
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/nodes.md");
        if std::env::var_os("UPDATE").is_some() {
            std::fs::write(path, &page).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == page, "run `UPDATE=1 cargo test`");
    }

    #[test]
    fn every_default_reads_as_json() {
        for param in
            NODES.iter().flat_map(|spec| &spec.params).filter(|param| param.default.is_some())
        {
            assert!(serde_json::from_str::<Value>(&default(param)).is_ok(), "{}", param.name);
        }
    }
}
