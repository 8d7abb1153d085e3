//! The syntax of well-known text: nested `KEYWORD["name", 1.5, CHILD[...]]`.

/// Real systems nest about six deep.
const MOST_DEPTH: usize = 24;

#[derive(Debug, Default)]
pub struct Node<'a> {
    pub keyword: &'a str,
    /// Names, numbers and bare words, in order and without quotes.
    pub values: Vec<&'a str>,
    pub children: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    /// A node with no keyword, whose children are those at the top of `text`.
    pub fn parse(mut text: &'a str) -> Option<Self> {
        Self::parse_contents("", &mut text, 0)
    }

    fn parse_contents(keyword: &'a str, rest: &mut &'a str, depth: usize) -> Option<Self> {
        let mut node = Self { keyword, ..Self::default() };
        loop {
            *rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            if rest.is_empty() {
                return (depth == 0).then_some(node);
            } else if let Some(after) = rest.strip_prefix([']', ')']) {
                *rest = after;
                return (depth > 0).then_some(node);
            } else if let Some(quoted) = rest.strip_prefix('"') {
                let (value, after) = quoted.split_once('"')?;
                node.values.push(value);
                *rest = after;
                continue;
            }
            let end = rest.find([',', '[', '(', ']', ')', '"']).unwrap_or(rest.len());
            let (word, after) = rest.split_at(end);
            match after.strip_prefix(['[', '(']) {
                Some(_) if depth == MOST_DEPTH => return None,
                Some(inside) => {
                    *rest = inside;
                    node.children.push(Self::parse_contents(word.trim(), rest, depth + 1)?);
                }
                None => {
                    *rest = after;
                    node.values.push(word.trim());
                }
            }
        }
    }

    pub fn is(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| self.keyword.eq_ignore_ascii_case(keyword))
    }

    pub fn child(&self, keywords: &[&str]) -> Option<&Self> {
        self.children.iter().find(|child| child.is(keywords))
    }

    /// The first node at any depth with one of these keywords; a child comes before deeper ones.
    pub fn find(&self, keywords: &[&str]) -> Option<&Self> {
        self.child(keywords).or_else(|| self.children.iter().find_map(|node| node.find(keywords)))
    }

    pub fn name(&self) -> &'a str {
        self.values.first().copied().unwrap_or_default()
    }

    pub fn number(&self, index: usize) -> Option<f64> {
        self.values.get(index)?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub fn epsg_code(&self) -> Option<u16> {
        let authority = self.child(&["AUTHORITY", "ID"])?;
        let code = authority.values.get(1)?.parse().ok();
        code.filter(|_| authority.name().eq_ignore_ascii_case("EPSG"))
    }
}
