//! Two ways for a purpose-written simulator to roll: die by die, and from alias tables.

use rand::distr::{Distribution, Uniform};
use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use sortilege::{Engine, Options, Scenario};

pub trait Dice {
    fn two_d10(&mut self) -> i32;
    /// A d6 that is rolled again and added on a 6.
    fn open_d6(&mut self) -> i32;
    fn d<const SIDES: u32>(&mut self) -> i32;
    fn coin(&mut self) -> bool;
    /// Of 8 or 10 d10s, where 7 or more is a success and a 10 is two.
    fn successes(&mut self, dice: usize) -> i32;
}

pub struct DieByDie(Xoshiro256PlusPlus);

impl DieByDie {
    pub fn new() -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(1))
    }

    #[inline(always)]
    pub fn below(&mut self, count: u32) -> usize {
        Uniform::new(0, count).unwrap().sample(&mut self.0) as usize
    }

    /// This folds to a multiplication. `random_range` does not, and takes three times as long.
    #[inline(always)]
    fn roll<const SIDES: u32>(&mut self) -> i32 {
        Uniform::new_inclusive(1, SIDES).unwrap().sample(&mut self.0) as i32
    }
}

impl Dice for DieByDie {
    #[inline(always)]
    fn two_d10(&mut self) -> i32 {
        self.roll::<10>() + self.roll::<10>()
    }

    #[inline(always)]
    fn open_d6(&mut self) -> i32 {
        let mut total = 0;
        loop {
            let face = self.roll::<6>();
            total += face;
            if face < 6 {
                return total;
            }
        }
    }

    #[inline(always)]
    fn d<const SIDES: u32>(&mut self) -> i32 {
        self.roll::<SIDES>()
    }

    #[inline(always)]
    fn coin(&mut self) -> bool {
        self.0.random()
    }

    #[inline(always)]
    fn successes(&mut self, dice: usize) -> i32 {
        let faces = (0..dice).map(|_| self.roll::<10>());
        faces.map(|face: i32| i32::from(face >= 7) + i32::from(face == 10)).sum()
    }
}

/// For each column: its threshold, its own value and its alias.
struct Alias([(u32, i32, i32); 128]);

impl Alias {
    /// Walker's table of the odds that Sortilege works out for a roll.
    fn of(roll: &str) -> Self {
        let results = Scenario::from_rule(roll).run(&Options::default().engine(Engine::Exact)).unwrap();
        let odds = results.cells().next().unwrap().distribution("value").unwrap();
        let mut columns = [(0.0, 0); 128];
        assert!(odds.len() <= columns.len());
        for (column, (value, chance)) in columns.iter_mut().zip(odds) {
            *column = (chance.value().unwrap() * 128.0, value.parse().unwrap());
        }
        let mut table = columns.map(|(_, value)| (u32::MAX, value, value));
        let (mut short, mut tall): (Vec<usize>, Vec<usize>) =
            (0..128).partition(|&column| columns[column].0 < 1.0);
        while let (Some(column), Some(&donor)) = (short.pop(), tall.last()) {
            table[column] =
                ((columns[column].0 * 2_f64.powi(32)) as u32, columns[column].1, columns[donor].1);
            columns[donor].0 -= 1.0 - columns[column].0;
            if columns[donor].0 < 1.0 {
                short.extend(tall.pop());
            }
        }
        Self(table)
    }

    fn draw(&self, rng: &mut Xoshiro256PlusPlus) -> i32 {
        let bits = rng.next_u64();
        let (threshold, own, alias) = self.0[(bits >> 57) as usize];
        std::hint::select_unpredictable((bits as u32) < threshold, own, alias)
    }
}

pub struct FromTables {
    plain: DieByDie,
    two_d10: Alias,
    open_d6: Alias,
    pools: [Alias; 2],
}

impl FromTables {
    pub fn new() -> Self {
        let pool = |dice| Alias::of(&format!("sum((f >= 7) + (f == 10) for f in {dice}d10)"));
        Self {
            plain: DieByDie::new(),
            two_d10: Alias::of("2d10"),
            open_d6: Alias::of("d6!!"),
            pools: [8, 10].map(pool),
        }
    }
}

impl Dice for FromTables {
    #[inline(always)]
    fn two_d10(&mut self) -> i32 {
        self.two_d10.draw(&mut self.plain.0)
    }

    #[inline(always)]
    fn open_d6(&mut self) -> i32 {
        self.open_d6.draw(&mut self.plain.0)
    }

    #[inline(always)]
    fn d<const SIDES: u32>(&mut self) -> i32 {
        self.plain.roll::<SIDES>()
    }

    #[inline(always)]
    fn coin(&mut self) -> bool {
        self.plain.coin()
    }

    #[inline(always)]
    fn successes(&mut self, dice: usize) -> i32 {
        self.pools[usize::from(dice == 10)].draw(&mut self.plain.0)
    }
}
