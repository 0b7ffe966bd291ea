//! Dealing by the places of the cards, and reading a constant pool through a table.

use std::sync::Arc;

use itertools::Itertools;

use super::columns::Columns;
use crate::dice::{Arith, Query, RollSpec};
use crate::engine::plan::build::groups::Group;
use crate::engine::plan::build::{Bounds, Builder, Value};
use crate::engine::plan::step::{FALSE, Id, Op, TRUE};

/// The most entries of a table, and the most faces that may be scored to fill one.
const ENTRIES: i64 = 1_024;
const FACES_SCORED: usize = 20_000;

/// A constant pool, less a few faces.
#[derive(Clone)]
pub struct Deck {
    pub cards: Id,
    pub removed: Columns,
}

pub fn is_deck(value: &Value) -> bool {
    let Bounds { low, high } = value.bounds;
    value
        .known_faces()
        .is_some_and(|cards| (1..ENTRIES).contains(&(cards.len() as i64)) && high - low < ENTRIES)
}

impl Builder<'_> {
    /// A function of one number, worked out beforehand for each of these values. Others give any of those.
    fn look_up(&mut self, index: Id, among: Bounds, entry: &mut dyn FnMut(i32) -> i32) -> Id {
        let entries: Arc<[i32]> = (among.low as i32..=among.high as i32).map(entry).collect();
        let bounds =
            entries.iter().map(|&entry| Bounds::only(entry)).reduce(Bounds::hull).expect("there is an entry");
        self.emit(Op::LookUp { first: among.low as i32, entries }, &[index], Value::number(bounds))
    }

    /// A total of a constant pool, if just one number of few values goes into it.
    pub(super) fn looked_up(&mut self, pool: Id, query: &Query, arguments: &[Id]) -> Option<Id> {
        let index = *arguments.iter().filter(|&&id| !self.values[id].constant).all_equal_value().ok()?;
        let (among, faces) = (self.bounds(index), self.values[pool].known_faces()?.to_vec());
        let width = among.high - among.low + 1;
        if width > ENTRIES || width as usize * faces.len() * query.work() > FACES_SCORED {
            return None;
        }
        let known = arguments.iter().map(|&id| self.known_number(id)).collect_vec();
        Some(self.look_up(index, among, &mut |value| {
            let arguments = known.iter().map(|known| known.unwrap_or(value)).collect_vec();
            query.total_of(&faces, &arguments, &mut Vec::new()) as i32
        }))
    }

    pub(super) fn deal_from(&mut self, guard: Id, asked: Id, deck: &Deck) -> Columns {
        let cards = self.values[deck.cards].known_faces().expect("a deck is constant").to_vec();
        let (places, (taken, left)) = (Bounds::new(1, cards.len() as i64), self.places_taken(deck, &cards));
        self.deal_places([guard, asked, left], taken, &|this, place| {
            this.look_up(place, places, &mut |place| cards[place as usize - 1])
        })
    }

    pub(super) fn deal_from_columns(&mut self, guard: Id, asked: Id, cards: &Columns) -> Columns {
        let Columns { sorted, count, .. } = self.sort(cards);
        let most = self.constant(sorted.len() as i32);
        let left = self.unchecked(Arith::Min, count, most);
        self.deal_places([guard, asked, left], Vec::new(), &|this, place| {
            (1..sorted.len()).fold(sorted[0], |earlier, index| {
                let is_reached = this.exceeds(place, index);
                this.select(is_reached, sorted[index], earlier)
            })
        })
    }

    /// Each card is a die among the places that are left, which then steps past those that are taken.
    pub(super) fn deal_places(
        &mut self,
        [guard, asked, left]: [Id; 3],
        mut taken: Vec<Id>,
        card_at: &dyn Fn(&mut Self, Id) -> Id,
    ) -> Columns {
        let dealt = self.unchecked(Arith::Min, asked, left);
        let die = RollSpec { listed: false, weights: 0, reroll: None, explosion: None, queries: Vec::new() };
        let mut hand = Vec::new();
        for index in 0..self.bounds(dealt).high {
            let gone = self.constant(index as i32);
            let sides = self.unchecked(Arith::Subtract, left, gone);
            let sides = self.unchecked(Arith::Max, sides, TRUE);
            let mut place = self.die_by_die(&die, &[guard, TRUE, sides]).loose[0].face;
            for &earlier in taken.iter().rev() {
                let is_passed = self.unchecked(Arith::AtMost, earlier, place);
                place = self.unchecked(Arith::Add, place, is_passed);
            }
            taken = self.with_face(&taken, place);
            hand.push(Group { face: card_at(self, place), count: self.less(gone, dealt) });
        }
        Columns::loose(hand)
    }

    /// The places of the faces removed, counted from 1 and sorted from the last, and how many cards are left.
    fn places_taken(&mut self, deck: &Deck, cards: &[i32]) -> (Vec<Id>, Id) {
        let (removed, faces) = (self.sort(&deck.removed), self.bounds(deck.cards));
        let (mut left, nowhere) = (self.constant(cards.len() as i32), self.constant(cards.len() as i32 + 1));
        let [lowest, highest] = [faces.low, faces.high].map(|end| self.constant(end as i32));
        let mut taken = Vec::new();
        for (Group { face, count }, (_, copy)) in
            self.groups(&removed).into_iter().zip(self.runs(&removed.sorted))
        {
            let above = self.look_up(face, faces, &mut |face| cards.partition_point(|&it| it > face) as i32);
            let last = self.look_up(face, faces, &mut |face| cards.partition_point(|&it| it >= face) as i32);
            let place = self.unchecked(Arith::Add, above, copy);
            let is_there =
                [(place, last), (lowest, face), (face, highest)].into_iter().fold(count, |so_far, (a, b)| {
                    let holds = self.unchecked(Arith::AtMost, a, b);
                    self.and(so_far, holds)
                });
            let place = self.select(is_there, place, nowhere);
            (taken, left) = (self.with_face(&taken, place), self.unchecked(Arith::Subtract, left, is_there));
        }
        (taken, self.unchecked(Arith::Max, left, FALSE))
    }
}
