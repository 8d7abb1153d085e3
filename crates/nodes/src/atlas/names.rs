//! `names`: a language for each culture, and a name for everything.

use super::BOUNDED;
use crate::prelude::*;
use landwright_core::suggest;
use landwright_society::language::{
    Language, List, Taboos, blocked_words, bundled, decode, further, own_lists,
};
use landwright_society::naming::Naming;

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
        /// Whether well-known real places and plain English words are kept out too.
        avoid_known: bool = false,
        /// The letters that the chain remembers. More keeps closer to the list.
        order: usize = 3 => usual(2, 4) hard(1, 8),
        /// New names for `world`, and for landmarks, sites, provinces and cultures, as `KIND-ID`.
        edits: Option<Vec<Edit>> => with_keys(&["name"]),
        salt: Seed,
    }
    outputs {
        /// With the names added.
        atlas: Arc<Atlas>,
        /// The settlements, with all that is known of them.
        settlements: Points,
        /// The roads and sea lanes.
        roads: Lines,
        /// The land of each realm.
        realms: Areas,
        /// The land of each province.
        provinces: Areas,
        /// The land of each culture.
        cultures: Areas,
        /// The ruins and caves of `sites`.
        sites: Points,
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
        /// and welsh. Left out, they are all of your own, or else drawn by chance from those. You may also name arabic, chinese,
        /// hindi, malay and yoruba, and the invented draconic, dwarvish, elvish, fae and orcish.
        languages: Option<Vec<String>>,
        /// Your own list of names, one to a line, in any script. A line `[NAME]` starts another language.
        path: Option<Arc<InputFile>>,
    }
}

impl Spoken {
    fn own(&self) -> Result<Vec<List>> {
        self.path.as_deref().map_or(Ok(Vec::new()), |file| file.read(own_lists))
    }

    /// The lists that `languages` names.
    fn named<'a>(&self, own: &'a [List], cx: &Context) -> Result<Option<Vec<&'a List>>> {
        let known = || own.iter().chain(bundled()).chain(further());
        let find = |name: &String| {
            known().find(|list| list.language == name.to_lowercase()).ok_or_else(|| {
                let help = suggest(name, known().map(|list| list.language.as_str()));
                cx.invalid("languages", format!("there is no language `{name}`"), help)
            })
        };
        self.languages.as_ref().map(|names| names.iter().map(find).collect()).transpose()
    }
}

impl Names {
    fn rehearse_part(args: &mut Args, cx: &Context) -> Result<()> {
        Spoken::take(args, "").map_or(Ok(()), |spoken| spoken.named(&spoken.own()?, cx).map(drop))
    }

    fn build(self, cx: &Context) -> Result<Published> {
        let own = self.spoken.own()?;
        let blocked =
            self.block.as_ref().map(|file| file.read(decode)).transpose()?.unwrap_or_default();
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
        let words = blocked_words(&blocked);
        let mut taboos =
            Taboos::new(own.iter().chain(bundled()).chain(lists.iter().copied()), words);
        if self.avoid_known {
            taboos.bar_known();
        }
        let languages = lists.into_iter().map(|list| Language::learn(list, self.order)).collect();
        let mut naming = Naming::new(languages, taboos, self.salt.0);
        cx.notes(naming.name(
            &atlas.survey,
            &mut atlas.society,
            &self.edits.unwrap_or_default(),
        )?);

        atlas.society.adopt_imported_names();
        atlas.society.tongues = Some(Arc::new(naming.into()));
        Ok(Published::of(Arc::new(atlas), cx))
    }
}

/// An atlas with all that it lists.
pub struct Published {
    pub atlas: Arc<Atlas>,
    pub settlements: Points,
    pub roads: Lines,
    pub realms: Areas,
    pub provinces: Areas,
    pub cultures: Areas,
    pub sites: Points,
}

impl Published {
    pub fn of(atlas: Arc<Atlas>, cx: &Context) -> Self {
        let markers = atlas.society.markers(&atlas.survey);
        let roads = Arc::new(atlas.society.road_lines());
        cx.holds(3 * roads.bytes() + 2 * atlas.survey.height_m.bytes());
        let [realms, provinces, cultures] = atlas.outlines();
        let sites = atlas.society.site_markers(&atlas.survey);
        Self {
            atlas,
            settlements: markers.into(),
            roads: Arc::new(roads),
            realms,
            provinces,
            cultures,
            sites: sites.into(),
        }
    }
}
