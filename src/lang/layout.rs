//! How records and lists are laid out. Both are *aggregates*: a row of *members*, which evaluators know
//! only by their index.

use super::value::Kind;

/// A [`Kind`], with what it takes to tell a value by name.
#[derive(Clone, Debug)]
pub enum Layout {
    Plain(Kind),
    Record(Vec<(String, Layout)>),
    /// That of each item.
    List(Box<Layout>),
}

impl Default for Layout {
    fn default() -> Self {
        Self::Plain(Kind::Number)
    }
}

impl Layout {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Plain(kind) => *kind,
            Self::Record(_) => Kind::Record,
            Self::List(_) => Kind::List,
        }
    }

    /// What follows an aggregate's name to pick a member: `.hp`, or `[2]`.
    pub fn selector(&self, index: usize) -> String {
        match self {
            Self::Record(fields) => format!(".{}", fields[index].0),
            _ => format!("[{}]", index + 1),
        }
    }

    pub fn member(&self, index: usize) -> &Self {
        match self {
            Self::Plain(_) => unreachable!("only an aggregate has members"),
            Self::Record(fields) => &fields[index].1,
            Self::List(item) => item,
        }
    }
}

/// From one layout to another that holds all it does.
#[derive(Clone, Debug, PartialEq)]
pub enum Conversion {
    Same,
    /// A pool becomes its sum.
    Sum,
    /// A label becomes a pool of one.
    Pool,
    /// For each field, the one that it comes from. With none, it is 0.
    Fields(Vec<Option<(usize, Conversion)>>),
    Items(Box<Conversion>),
}
