// What the test files share: one browser, and rules whose odds can be counted by hand.

import { readFileSync } from "node:fs";
import { after } from "node:test";
import { launch, TRANSPORT, workbench } from "./harness.js";

const browser = await launch();
after(() => browser.close());

/** For a test of the server itself. */
export const SERVED = { skip: TRANSPORT !== "serve" };

/**
 * @param {import("node:test").TestContext} t
 * @param {Parameters<typeof workbench>[1]} [options]
 */
export async function start(t, options) {
  const bench = await workbench(browser, options);
  t.after(bench.close);
  return bench;
}

/**
 * The chance of success in `ritual`, by counting every roll: an oracle that shares nothing with the program.
 * @param {number} edge The sorcerer's bonuses less the celestial's.
 */
export function ritual(edge) {
  const sums = Array.from({ length: 100 }, (_, roll) => 2 + (roll % 10) + Math.floor(roll / 10));
  const wins = sums.flatMap((own) => sums.filter((other) => own > 2 && own + edge > other));
  return wins.length / 10_000;
}

export const percent = (/** @type {number} */ chance) => `${(chance * 100).toFixed(2)}%`;
export const LEAP = "param bonus = 0 in -5..5\nparam wet = false\noutput success = d6 + bonus - wet >= 5\n";

/** A saved house rule, `mine`, under which a leap succeeds 4 times in 8 and not 2 in 6. */
export const MINE = {
  "leap.rules": "param bonus = 0 in -5..5\nfn roll() = d6\noutput success = roll() + bonus >= 5\n",
  "mine.rules": 'extends "leap.rules"\noverride fn roll() = d8\n',
  "mine.toml": '# Mine.\nrule = "leap.rules"\nengine = "exact"\n\n[variants.house]\nrule = "mine.rules"\n',
};

/** With one reroll, a 4 or more is kept and the mean is 4.25. With two, the first die must show 5, and it is 4.67. */
export const REROLL = `param rerolls = 1 in 0..3
fn tries_again(face) = choose("keep", "reroll") == "reroll"
let face = d6
let left = rerolls
while left > 0 and tries_again(face) {
    face = d6
    left -= 1
}
maximize face
output face
`;

export const HIT =
  "param damage = 1d8\nparam edge = 0 in -5..5\nfn bonus() = edge\noutput dealt = roll(damage) + bonus()\n";
export const ARMS = "Weapon,Dice,Price (gold)\nDagger,1d4,2\nSword,1d8,9\nMaul,2d6,14\n";

/** The mean of `dealt` is 2.5, 4.5 and 7. */
export const ARMOURY = {
  "hit.rules": HIT,
  "arms.csv": ARMS,
  "arms.toml":
    'rule = "hit.rules"\nengine = "exact"\ncases = "arms.csv"\n[sheet]\ncolumns = { damage = "Dice" }\n',
};

/**
 * A bundled scenario, with few enough trials to be quick.
 * @param {string} name
 */
export const shipped = (name) =>
  readFileSync(new URL(`../../scenarios/${name}`, import.meta.url), "utf8").replace(
    /^trials = .*/m,
    "trials = 100",
  );
