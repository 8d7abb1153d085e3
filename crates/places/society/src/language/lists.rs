//! Reads lists of names as people save them.

use landwright_core::{Error, Location, Result};
use std::collections::BTreeSet;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

const MOST_BYTES: usize = 8 << 20;
const LONGEST_NAME: usize = 64;

/// Commas, semicolons and list marks, in Latin, Chinese and Japanese, Arabic, Armenian and Ethiopic script.
pub const SEPARATORS: [char; 14] =
    [',', ';', '\t', '，', '、', '､', '；', '﹐', '﹑', '،', '؛', '՝', '፣', '፤'];

const BULLETS: [char; 15] =
    ['-', '*', '+', '>', '•', '◦', '‣', '▪', '●', '○', '■', '·', '・', '–', '—'];

/// The fields on a line of Azgaar's namesbase: the language, two lengths, doubled letters, a rate, and the names.
const NAMESBASE_FIELDS: usize = 6;

/// A first line that is one of these is a title.
const TITLES: [&str; 10] = [
    "name",
    "names",
    "town",
    "towns",
    "place",
    "places",
    "place names",
    "town names",
    "word",
    "words",
];

/// The names of one language, in no order of their own and each once.
#[derive(Clone)]
pub struct List {
    pub language: String,
    pub names: BTreeSet<String>,
}

/// Those of `words/places.txt`.
pub fn bundled() -> &'static [List] {
    static LISTS: LazyLock<Vec<List>> = LazyLock::new(|| {
        read_lists("", include_str!("../../words/places.txt")).expect("the bundled lists are sound")
    });
    &LISTS
}

/// Those of `words/further.txt`, which are spoken only where a recipe names them.
pub fn further() -> &'static [List] {
    static LISTS: LazyLock<Vec<List>> = LazyLock::new(|| {
        read_lists("", include_str!("../../words/further.txt"))
            .expect("the bundled lists are sound")
    });
    &LISTS
}

/// UTF-8, or UTF-16 after its mark, with one kind of line end and one way to write each accent.
pub fn decode(file: &str, bytes: &[u8]) -> Result<String> {
    let refuse =
        |message: String, help: &str| Err(Error::input(message, help).at(Location::named(file)));
    if bytes.len() > MOST_BYTES {
        let help = "use a part of it";
        return refuse(format!("this text is longer than {} MiB", MOST_BYTES >> 20), help);
    }
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) if !text.contains('\0') => {
            Ok(text.replace("\r\n", "\n").replace('\r', "\n").nfc().collect())
        }
        _ => refuse(
            "this file is not UTF-8 text".into(),
            "save it as plain text with the encoding UTF-8",
        ),
    }
}

/// A name that was typed all in one case gets a capital for each word.
fn cased(name: &str) -> String {
    if name != name.to_lowercase() && name != name.to_uppercase() {
        return name.into();
    }
    let word = |word: &str| {
        let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
        first.to_uppercase() + &rest.to_lowercase()
    };
    name.split_inclusive([' ', '-']).map(word).collect()
}

/// An entry without the bullet, the number or the quotes of its list.
pub fn bare_entry(entry: &str) -> &str {
    let entry =
        entry.trim_start_matches(|mark: char| mark.is_whitespace() || BULLETS.contains(&mark));
    let unnumbered = entry.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let entry = unnumbered
        .strip_prefix(['.', ')', '．'])
        .filter(|_| unnumbered.len() < entry.len())
        .unwrap_or(entry);
    entry.trim().trim_matches(['"', '“', '”', '*', '。', '[', ']']).trim()
}

/// A JSON list of names, or a table of such lists by language, as lines.
fn json_as_lines(text: &str) -> Option<String> {
    let lines = |list: &serde_json::Value| {
        list.as_array()?
            .iter()
            .map(|name| Some(format!("{}\n", name.as_str()?)))
            .collect::<Option<String>>()
    };
    match serde_json::from_str(text).ok()? {
        serde_json::Value::Object(lists) => lists
            .iter()
            .map(|(language, list)| Some(format!("[{language}]\n{}", lines(list)?)))
            .collect(),
        list => lines(&list),
    }
}

/// Names stand on lines, or between [`SEPARATORS`]. `[heading]` starts another language, and `#` a comment.
pub fn read_lists(file: &str, text: &str) -> Result<Vec<List>> {
    let lines = json_as_lines(text);
    let text = lines.as_deref().unwrap_or(text);
    let mut lists = vec![List { language: "own".into(), names: BTreeSet::new() }];
    let mut is_first = true;
    for line in text
        .lines()
        .filter_map(|line| line.split('#').next())
        .map(str::trim)
        .filter(|line| !line.is_empty())
    {
        let bare = line.trim_matches(['"', ',', ';']).to_lowercase();
        if std::mem::take(&mut is_first)
            && (TITLES.contains(&bare.as_str()) || bare.ends_with(':') || bare.starts_with("sep="))
        {
            continue;
        }
        let heading = bare.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        if let Some(heading) = heading.filter(|heading| heading.chars().count() <= LONGEST_NAME) {
            lists.push(List { language: heading.trim().into(), names: BTreeSet::new() });
            continue;
        }
        let fields: Vec<&str> = line.splitn(NAMESBASE_FIELDS, '|').collect();
        let is_namesbase =
            fields.len() == NAMESBASE_FIELDS && fields[1].trim().parse::<u32>().is_ok();
        if is_namesbase {
            lists.push(List { language: fields[0].trim().to_lowercase(), names: BTreeSet::new() });
        }
        // A list's number may end in a mark that parts names.
        let names = if is_namesbase { fields[NAMESBASE_FIELDS - 1] } else { line };
        let unnumbered =
            names.trim_start_matches(|digit: char| digit.is_ascii_digit()).strip_prefix('、');
        let entries = unnumbered
            .unwrap_or(names)
            .split(SEPARATORS)
            .flat_map(|entry| entry.split(['|', '•']))
            .map(bare_entry);
        for entry in entries.filter(|entry| !entry.is_empty()) {
            let fault = match entry {
                _ if entry.contains(|letter: char| letter.is_ascii_digit()) => {
                    Some("holds a digit")
                }
                _ if entry.contains(|letter: char| {
                    letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}')
                }) =>
                {
                    Some("holds a control character")
                }
                _ if entry.chars().count() > LONGEST_NAME => Some("is too long for a name"),
                _ => None,
            };
            if let Some(fault) = fault {
                let start = entry.as_ptr() as usize - text.as_ptr() as usize;
                let error = Error::input(
                    format!("this entry {fault}"),
                    "list names alone, one to a line, with no numbers or other columns",
                );
                return Err(error.at(Location::in_text(file, text, start..start + entry.len())));
            }
            let name = cased(&entry.split_whitespace().collect::<Vec<_>>().join(" "));
            let last = lists.len() - 1;
            lists[last].names.insert(name);
        }
    }
    if lists.len() > 1 && lists[0].names.is_empty() {
        lists.remove(0);
    }
    Ok(lists)
}

/// Fewer names than this show no pattern.
const FEWEST_NAMES: usize = 10;

/// Those of a user's file, each long enough to learn from.
pub fn own_lists(name: &str, bytes: &[u8]) -> Result<Vec<List>> {
    let lists = read_lists(name, &decode(name, bytes)?)?;
    // A single letter shows nothing of what follows what.
    let usable = |list: &List| list.names.iter().filter(|name| name.chars().count() > 1).count();
    match lists.iter().find(|list| usable(list) < FEWEST_NAMES) {
        Some(list @ List { language, .. }) => {
            let message = format!(
                "the list `{language}` is too short to learn from: it has {} different names of two letters or more",
                usable(list)
            );
            Err(Error::input(
                message,
                format!("give it {FEWEST_NAMES} at the least, and better a hundred, one to a line"),
            ))
        }
        None => Ok(lists),
    }
}

/// The entries of a list of words that no name may hold.
pub fn blocked_words(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .flat_map(|line| line.split('#').take(1))
        .flat_map(|line| line.split(SEPARATORS))
        .map(bare_entry)
}
