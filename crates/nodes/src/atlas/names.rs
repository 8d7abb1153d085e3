//! `names`: a language for each culture, and a name for everything.

use super::{BOUNDED, outlined};
use landwright_core::{Edit, Error, Location, Marker, Result, hash, suggest};
use landwright_graph::{
    Areas, Args, Atlas, Build, Context, InputFile, Lines, Params, Seed, node, params,
};
use landwright_society::Society;
use landwright_society::language::{
    Language, List, SEPARATORS, Taboos, bare_entry, bundled, decode, read_lists,
};
use landwright_society::naming::Naming;
use std::sync::Arc;

/// Fewer names than this show no pattern.
const FEWEST_NAMES: usize = 10;

node! {
    /// Names settlements, realms, provinces, rivers, lakes, ranges, forests, islands, bays and seas.
    ///
    /// Each culture has one language, whose names come from a chain of letters that has learnt a list of real
    /// places. No name is on any list, holds a blocked word, or comes twice. No edit changes another settlement's name.
    pub struct Names("names", Global(BOUNDED)) {
        /// From `settlements`, or a later stage.
        atlas: Arc<Atlas>,
        spoken: Spoken,
        /// A list of further words that no name may hold.
        block: Option<Arc<InputFile>>,
        /// The letters that the chain remembers. More keeps closer to the list.
        order: usize = 3 => usual(2, 4) hard(1, 8),
        /// New names for `world`, and for landmarks, sites, provinces and cultures, as `KIND-ID`.
        edits: Option<Vec<Edit>> => changes(&["name"]),
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// With the names added.
        atlas: Arc<Atlas>,
        /// The settlements, with all that is known of them.
        settlements: Arc<[Marker]>,
        /// The roads and sea lanes.
        roads: Lines,
        /// The land of each realm.
        realms: Areas,
        /// The land of each province.
        provinces: Areas,
        /// The land of each culture.
        cultures: Areas,
        /// The ruins and caves of `sites`.
        sites: Arc<[Marker]>,
    }
    example example!(all r#"
        [outputs]
        height = "land"
        settlements = "names"
    "#)
}

params! {
    /// The lists that names are learnt from.
    pub struct Spoken {
        /// One for each culture in turn: your own, or any of basque, dutch, english, finnish, french, german, greek,
        /// hungarian, irish, italian, japanese, norse, polish, portuguese, russian, spanish, swahili, tamil, turkish
        /// and welsh. Left out, they are all of your own, or else drawn by chance.
        languages: Option<Vec<String>>,
        /// Your own list of names, one to a line, in any script. A line `[NAME]` starts another language.
        path: Option<Arc<InputFile>>,
    }
}

impl Spoken {
    fn own(&self) -> Result<Vec<List>> {
        self.path.as_deref().map_or(Ok(Vec::new()), own_lists)
    }

    /// The lists that `languages` names.
    fn named<'a>(&self, own: &'a [List], cx: &Context) -> Result<Option<Vec<&'a List>>> {
        let known = || own.iter().chain(bundled());
        let find = |name: &String| {
            known().find(|list| list.language == name.to_lowercase()).ok_or_else(|| {
                cx.invalid(
                    "languages",
                    format!("there is no language `{name}`"),
                    suggest(name, known().map(|list| list.language.as_str())),
                )
            })
        };
        self.languages.as_ref().map(|names| names.iter().map(find).collect()).transpose()
    }
}

fn own_lists(file: &InputFile) -> Result<Vec<List>> {
    let lists = read_lists(&file.path, &decode(&file.path, &file.bytes()?)?)?;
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
            )
            .at(Location::named(&file.path)))
        }
        None => Ok(lists),
    }
}

impl Build for Names {
    type Output = (Arc<Atlas>, Arc<[Marker]>, Lines, Areas, Areas, Areas, Arc<[Marker]>);

    fn rehearse_part(args: &mut Args, cx: &Context) -> Result<()> {
        Spoken::take(args, "").map_or(Ok(()), |spoken| spoken.named(&spoken.own()?, cx).map(drop))
    }

    fn build(self, cx: &Context) -> Result<Self::Output> {
        let own = self.spoken.own()?;
        let blocked = self
            .block
            .as_ref()
            .map(|file| decode(&file.path, &file.bytes()?))
            .transpose()?
            .unwrap_or_default();
        let mut lists: Vec<&List> = match self.spoken.named(&own, cx)? {
            Some(lists) => lists,
            None if own.is_empty() => {
                let mut lists: Vec<&List> = bundled().iter().collect();
                lists.sort_by_key(|list| hash::salted(self.salt.0, &list.language));
                lists
            }
            None => own.iter().collect(),
        };
        let mut atlas = Arc::unwrap_or_clone(self.atlas);
        lists.truncate(atlas.society.cultures.len().max(1));
        let words = blocked
            .lines()
            .flat_map(|line| line.split('#').take(1))
            .flat_map(|line| line.split(SEPARATORS))
            .map(bare_entry);
        let languages = lists.into_iter().map(|list| Language::learn(list, self.order)).collect();
        let mut naming =
            Naming::new(languages, Taboos::new(own.iter().chain(bundled()), words), self.salt.0);
        naming
            .name(&atlas.survey, &mut atlas.society, &self.edits.unwrap_or_default())?
            .iter()
            .for_each(|note| cx.note(note));

        atlas.society.adopt_imported_names();
        let (markers, roads, atlas) = (
            atlas.society.markers(&atlas.survey),
            Arc::new(atlas.society.road_lines()),
            Arc::new(atlas),
        );
        cx.holds(3 * roads.bytes() + 2 * atlas.survey.height_m.bytes());
        let [realms, provinces, cultures] =
            [Society::realm_regions, Society::province_regions, Society::culture_regions]
                .map(|trace| outlined(&atlas, trace));
        let sites = atlas.society.site_markers(&atlas.survey);
        Ok((atlas, markers.into(), Arc::new(roads), realms, provinces, cultures, sites.into()))
    }
}
