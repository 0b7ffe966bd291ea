//! What a function holds while a player chooses, as far as the aim depends on it.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Kind;
use super::layout::{Conversion, Layout};
use super::tree::VarId;

/// How much of a value matters. What is needed of a list is needed of each item.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Need {
    #[default]
    Nothing,
    /// Of a pool, only its sum.
    Sum,
    Fields(BTreeMap<usize, Need>),
    All,
}

impl Need {
    pub fn all_if(matters: bool) -> Self {
        if matters { Self::All } else { Self::Nothing }
    }

    pub fn any(&self) -> bool {
        *self != Self::Nothing
    }

    /// Gives whether that is news.
    pub fn add(&mut self, more: &Self) -> bool {
        match (&mut *self, more) {
            (Self::All, _) | (_, Self::Nothing) | (Self::Sum, Self::Sum) => return false,
            (Self::Fields(fields), Self::Fields(more)) => {
                return more
                    .iter()
                    .fold(false, |news, (&at, need)| fields.entry(at).or_default().add(need) | news);
            }
            (Self::Nothing, _) => self.clone_from(more),
            _ => *self = Self::All,
        }
        true
    }

    pub fn field(&self, index: usize) -> &Self {
        match self {
            Self::Fields(fields) => fields.get(&index).unwrap_or(&Self::Nothing),
            whole => whole,
        }
    }

    /// What is needed of a record, if this is needed of one field.
    pub fn inside(self, field: usize) -> Self {
        if self.any() { Self::Fields([(field, self)].into()) } else { self }
    }

    /// What is needed of a value, if this is needed once it is converted.
    pub fn before(&self, conversion: &Conversion) -> Self {
        match conversion {
            _ if !self.any() => Self::Nothing,
            Conversion::Same => self.clone(),
            Conversion::Sum => Self::Sum,
            Conversion::Pool => Self::All,
            Conversion::Items(each) => self.before(each),
            Conversion::Fields(sources) => {
                let mut need = Self::Nothing;
                for (index, source) in sources.iter().enumerate() {
                    if let Some((from, conversion)) = source {
                        need.add(&self.field(index).before(conversion).inside(*from));
                    }
                }
                need
            }
        }
    }
}

/// One variable.
#[derive(Debug)]
pub struct Held {
    pub variable: VarId,
    pub need: Need,
    /// Its name, or else the text whose value it holds.
    pub name: String,
    /// It may stop short of the members of a value that has no name.
    pub layout: Layout,
}

/// A number, truth, label or pool inside a variable.
pub struct Leaf<'a, V> {
    pub value: V,
    pub path: &'a [usize],
    /// Whether it is a pool that stands for its sum.
    pub is_summed: bool,
}

/// How an evaluator opens its records and lists.
pub type Members<'a, V> = &'a dyn Fn(&V) -> Option<Rc<[V]>>;

impl Held {
    /// Visits each leaf that is needed. `shape` gains the size of each aggregate on the way, since a function
    /// may be given lists of different lengths.
    pub fn each_leaf<V: Clone>(
        &self,
        value: &V,
        members: Members<V>,
        shape: &mut Vec<usize>,
        visit: &mut dyn FnMut(Leaf<V>),
    ) {
        let mut pending = vec![(value.clone(), Vec::new(), &self.need, Some(&self.layout))];
        while let Some((value, path, need, layout)) = pending.pop() {
            let Some(inside) = members(&value) else {
                visit(Leaf { value, path: &path, is_summed: *need == Need::Sum });
                continue;
            };
            shape.push(inside.len());
            for (index, member) in inside.iter().enumerate().rev() {
                let (need, layout) = match layout {
                    Some(Layout::Record(fields)) => (need.field(index), Some(&fields[index].1)),
                    Some(Layout::List(item)) => (need, Some(&**item)),
                    _ => (&Need::All, None),
                };
                if need.any() {
                    pending.push((member.clone(), [&path[..], &[index]].concat(), need, layout));
                }
            }
        }
    }

    /// As in `side[2].hp`, with its kind if that is known.
    pub fn describe(&self, path: &[usize]) -> (String, Option<Kind>) {
        let (mut name, mut layout) = (self.name.clone(), Some(&self.layout));
        for &index in path {
            layout = layout.filter(|layout| !matches!(layout, Layout::Plain(_)));
            name += &layout.unwrap_or(&Layout::Plain(Kind::List)).selector(index);
            layout = layout.map(|layout| layout.member(index));
        }
        (name, layout.map(Layout::kind))
    }
}
