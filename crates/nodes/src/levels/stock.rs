//! `stock`: a level that is ready to play.

use crate::prelude::*;
use landwright_core::hash::Dice;
use landwright_levels::stock::{MOST_STOCKED, Stocking, Tables};
use landwright_levels::themed::Theme;
use landwright_society::language::decode;

node! {
    /// Numbers, names and furnishes a level's rooms, adds secret doors, and writes a key for any rule system.
    ///
    /// The level can be won without a secret, and no furniture blocks a way. See docs/levels.md.
    pub struct Stock("stock", Global("a level has outer walls; leave `endless` out, and set `tiles` under [world]")) {
        /// From `locks`.
        level: Levels,
        /// Left out, it is that of the node that dug the rooms, or else `cavern`.
        theme: Option<Choice<Theme>>,
        /// The most secret ways on each floor.
        secrets: usize = 3 => usual(0, 6) hard(0, 30),
        /// The share of the rooms that someone or something is in.
        inhabitants: f64 = 0.45 => hard(0, 1),
        /// The share that has a trap.
        traps: f64 = 0.22 => hard(0, 1),
        /// What happened here, for the top of the key. Left out, it comes from the tables.
        past: Option<String>,
        /// Your own tables, each of which replaces the theme's of that name.
        tables: Option<String>,
        /// A file of such tables.
        path: Option<Arc<InputFile>>,
        /// A `name` for the room of each number, and a `note` that its key ends with.
        edits: Option<Vec<Edit>> => with_keys(&["name", "note"]),
        salt: Seed,
    }
    outputs {
        /// With all that added.
        level: Levels,
        /// The map, its legend, the hook and the key, on one page and as Markdown.
        key: Key,
        /// Those of the theme, to start your own from.
        tables: Text,
    }
    memory { memory::level }
    example r#"
        [world]
        tiles = [48, 40]

        [nodes]
        rooms = { op = "tunnels", theme = "tomb" }
        quest = { op = "locks", level = "rooms", locks = 2 }
        stocked = { op = "stock", level = "quest" }

        [outputs]
        level = "stocked"
    "#
}

impl Stock {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let mut level = Arc::unwrap_or_clone((self.level.make)(cx.engine)?);
        if level.things.is_empty() || level.story.is_some() {
            return Err(cx.invalid(
                "level",
                "`stock` needs a level with an entrance, and no key yet",
                "give it the level of `locks`",
            ));
        }
        let theme = self
            .theme
            .map(|theme| theme.0)
            .or(level.theme)
            .unwrap_or(Theme::Cavern)
            .settled(self.salt.0);
        let mut tables = Tables::of(theme);
        if let Some(file) = &self.path {
            file.read(|name, bytes| tables.read(name, &decode(name, bytes)?))?;
        }
        tables
            .read("`tables`", self.tables.as_deref().unwrap_or_default())
            .map_err(|error| cx.at("tables", error))?;
        if level.tiles.len() > MOST_STOCKED {
            cx.note(format!(
                "a level of more than {MOST_STOCKED} tiles gets no furniture and no key"
            ));
        } else {
            let past = self
                .past
                .as_ref()
                .map(|text| Vec::from_iter(text.split(char::is_control)).join(" "));
            let Self { secrets, inhabitants, traps, .. } = self;
            Stocking { tables: &tables, secrets, inhabitants, traps, past: past.as_deref() }
                .stock(&mut level, Dice(self.salt.0));
        }
        for Edit { key, changes, .. } in self.edits.iter().flatten() {
            let rooms = level.story.as_mut().map(|story| &mut story.rooms);
            let Some(room) = rooms.and_then(|rooms| rooms.get_mut(numbered(key)?)) else {
                cx.note(format!("the edit `{key}` has no room"));
                continue;
            };
            changes.name.iter().for_each(|name| room.name.clone_from(name));
            room.description.extend(changes.note.iter().flat_map(|note| ["\n", note]));
        }
        let level = Levels::of(level, cx);
        Ok(Outputs { key: Key(level.clone()), level, tables: Text::of(Tables::text(theme)) })
    }
}
