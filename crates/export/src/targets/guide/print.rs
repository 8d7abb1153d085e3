//! The pages as HTML, and as Markdown.

use super::pages::{Line, Page, Span};
use landwright_cartography::gazetteer::plain;
use landwright_cartography::{arms, escaped};
use landwright_core::Point;
use serde_json::Value;

fn section(Page { key, name, kind, arms, parts, plan, .. }: &Page) -> String {
    let span = |span: &Span| match span {
        Span::Words(words) => escaped(words),
        Span::Link(key, words) => format!(r##"<a href="#{key}">{}</a>"##, escaped(words)),
    };
    let each =
        |lines: &[Line], tag: &str| {
            String::from_iter(lines.iter().map(|line| {
                format!("<{tag}>{}</{tag}>\n", String::from_iter(line.iter().map(span)))
            }))
        };
    let mut out = format!(
        "<section id=\"{key}\">\n{}<h2>{}</h2>\n<p class=\"kind\">{kind}</p>\n",
        arms.as_ref().map(arms::svg).unwrap_or_default(),
        escaped(name)
    );
    let (about, lists) =
        parts.split_at(usize::from(parts.first().is_some_and(|(heading, _)| heading.is_empty())));
    out.extend(about.iter().map(|(_, lines)| each(lines, "p")));
    out.extend(
        arms.map(|arms| format!("<p>Arms: <i class=\"blazon\">{}</i>.</p>\n", arms.blazon())),
    );
    out.extend(plan.iter().map(|file| format!("<a class=\"plan\" href=\"{file}\"><img src=\"{file}\" loading=\"lazy\" alt=\"Open the plan\"></a>\n")));
    out.extend(lists.iter().map(|(heading, lines)| {
        format!(
            "<h3>{heading}</h3>\n<ul class=\"{}\">\n{}</ul>\n",
            heading.to_lowercase().replace(' ', "-"),
            each(lines, "li")
        )
    }));
    out + "</section>\n"
}

/// `size` is that of the map, in the units of `data`.
pub fn html(pages: &[Page], [width, height]: Point, data: &Value) -> String {
    let mut parts = include_str!("index.html").split("@@");
    // No name can end the script, with its `<` written so.
    let fillings = [
        escaped(&pages[0].name),
        include_str!("guide.css").into(),
        escaped(&pages[0].name),
        format!("0 0 {width} {height}"),
        format!(r#"width="{width}" height="{height}""#),
        pages.iter().map(section).collect(),
        data.to_string().replace('<', "\\u003c"),
        include_str!("guide.js").into(),
    ];
    let filled: String = fillings
        .into_iter()
        .zip(parts.by_ref())
        .map(|(filling, part)| format!("{part}{filling}"))
        .collect();
    filled + parts.next().unwrap_or_default()
}

pub fn markdown(pages: &[Page]) -> String {
    let span = |span: &Span| match span {
        Span::Words(words) => plain(words),
        Span::Link(key, words) => format!("[{}](#{key})", plain(words)),
    };
    let page = |Page { key, name, kind, arms, parts, plan, .. }: &Page| {
        let is_first = *key == pages[0].key;
        let mut out = format!(
            "<a id=\"{key}\"></a>\n\n{} {}\n\n*{kind}*\n\n",
            if is_first { "#" } else { "##" },
            plain(name)
        );
        out.extend(
            plan.as_deref()
                .or(is_first.then_some("map.png"))
                .map(|file| format!("![]({file})\n\n")),
        );
        out.extend(arms.map(|arms| format!("Arms: *{}*.\n\n", arms.blazon())));
        for (heading, lines) in parts {
            let lines =
                Vec::from_iter(lines.iter().map(|line| String::from_iter(line.iter().map(span))));
            out += &if heading.is_empty() {
                lines.join("\n\n")
            } else {
                format!("### {heading}\n\n- {}", lines.join("\n- "))
            };
            out += "\n\n";
        }
        out
    };
    pages.iter().map(page).collect()
}
