//! `pieces`: a level from the user's own rooms.

use super::{Canvas, Digging};
use crate::prelude::*;
use landwright_formats::{Blueprint, read_blueprints};
use landwright_levels::pieces::Pieces;
use landwright_society::language::decode;

level_node! {
    /// Puts a level together from your own rooms, door to door. Doors that lead nowhere are walled up.
    ///
    /// In text, `#` is wall, `.` is floor and `+` is a door. A digit is a door that matches only the same digit, and a
    /// line of words names the rooms below it. A Tiled map has a layer `floor`, and layers `doors`, `doors 1` and so on.
    pub struct Assembly("pieces") {
        canvas: Canvas,
        /// A file of rooms: text, `.tmj` or `.tmx`.
        path: Option<Arc<InputFile>>,
        /// Rooms as text, in place of the file's or beside them.
        text: Option<String>,
        /// The number of rooms on each floor. It is an error if they do not fit. Left out, they fill the level.
        rooms: Option<usize> => usual(5, 60) hard(1, 10_000_000),
        /// Whether rooms may be turned and mirrored.
        turn: bool = true,
        digging: Digging,
    }
    example r#"
        [world]
        tiles = [48, 36]

        [nodes.keep]
        op = "pieces"
        text = """
        ####+####  ##+##  #######  ###+###
        #.......#  #...#  +.....+  ##...##
        #.#.#.#.#  #...+  ###.###  #.....#
        +.......+  #...#    #.#    +.....+
        #.#.#.#.#  #####    #+#    #.....#
        #.......#                  ##...##
        ####+####                  #######
        """

        [outputs]
        level = "keep"
    "#
}

impl Assembly {
    fn blueprints(&self, cx: &Context) -> Result<Vec<Blueprint>> {
        let saved = self.path.as_ref().map(|file| file.bytes()).transpose()?;
        let file =
            self.path.iter().zip(&saved).map(|(file, bytes)| (file.path.as_str(), &bytes[..]));
        let mut all = Vec::new();
        for (name, bytes) in file.chain(self.text.iter().map(|text| ("`text`", text.as_bytes()))) {
            all.extend(read_blueprints(name, &decode(name, bytes)?)?);
        }
        if all.is_empty() {
            let help = "name a file with `path`, or draw them in `text`";
            return Err(cx.invalid("path", "there are no rooms to put together", help));
        }
        Ok(all)
    }

    fn build(self, cx: &Context) -> Result<Levels> {
        let (blueprints, mut level) = (self.blueprints(cx)?, self.canvas.open(cx)?);
        if level.is_solid {
            let help = "give it `floors` in place of `layers`";
            return Err(cx.invalid("layers", "pieces are flat, and this level is 3D", help));
        }
        let pieces = Pieces::new(&blueprints, self.turn, self.rooms);
        for (floor, rooms) in
            self.digging.each(&mut level, cx, |_, space| pieces.dig(space))?.into_iter().enumerate()
        {
            let first = floor * level.shape.flat().count();
            level.names.extend(rooms.into_iter().filter_map(|(blueprint, cell)| {
                Some((first + cell, blueprints[blueprint].name.clone()?))
            }));
        }
        Ok(Levels::of(level, cx))
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        self.blueprints(cx).map(drop)
    }
}
