//! Every size past which input is refused. The manual lists the same figures.

/// Bytes in a rule, scenario or CSV file.
pub const FILE_BYTES: u64 = 1 << 20;
/// Bytes in a chapter, which may hold its pictures.
pub const CHAPTER_BYTES: u64 = 64 << 20;
/// Bytes in a workbook, and in the text of its tab.
pub const SHEET_BYTES: u64 = 64 << 20;
/// Bytes in a workbook once it is unpacked, with every repeated cell written out.
pub const UNPACKED_BYTES: u64 = 256 << 20;
/// Rows in a sheet, up to the last that holds anything.
pub const SHEET_ROWS: usize = 1_000_000;
/// Columns, likewise.
pub const SHEET_COLUMNS: usize = 10_000;
/// Those rows times those columns.
pub const SHEET_CELLS: usize = 1_500_000;
/// Files in one chain of `extends`.
pub const EXTENDS_DEPTH: usize = 32;
/// Levels of nesting, where each link of an `a + b + ...` or `else if` chain is one.
pub const NESTING: usize = 256;
/// The same, in the dice that a parameter is set to.
pub const SETTING_NESTING: usize = 32;
/// Instructions in a rule once its functions are inlined.
pub const INSTRUCTIONS: usize = 100_000;
/// Passes through loops and comprehensions in one trial.
pub const LOOP_PASSES: u32 = 1_000_000;
/// Faces in one pool.
pub const POOL_FACES: usize = 10_000;
/// Items in one list.
pub const LIST_ITEMS: usize = 64;
/// Lists inside one another.
pub const LIST_NESTING: usize = 2;
/// Fields in one record, with those of the records inside it.
pub const RECORD_FIELDS: usize = 64;
/// Sides of one die.
pub const DIE_SIDES: i32 = 1_000_000;
/// Distinct values of one output in one cell.
pub const OUTPUT_VALUES: usize = 100_000;
/// Cells in one scenario.
pub const CELLS: usize = 100_000;
/// Variants in one scenario; and likewise its measures, its targets, and its swept and derived names.
pub const SCENARIO_PARTS: usize = 100;
/// Different statistics in one measure.
pub const MEASURE_TERMS: usize = 10;
/// Rows in one result file.
pub const ROWS_WRITTEN: usize = 20_000_000;
/// Trials for one cell.
pub const TRIALS: u64 = 1_000_000_000_000;
/// Threads in one run.
pub const THREADS: usize = 1_024;
/// Rows that the exact engine holds at once.
pub const EXACT_ROWS: usize = 2_000_000;
/// Edges that it holds between two stops of a loop.
pub const EXACT_EDGES: usize = 50_000_000;
/// Steps that the exact engine takes for one cell.
pub const EXACT_STEPS: u64 = 1_000_000_000;
/// Steps after which `auto` stops solving a cell and simulates it.
pub const AUTO_STEPS: u64 = 10_000_000;
/// Steps that `verify` shares between a scenario's cells, and the fewest that it gives to one.
pub const VERIFY_STEPS_IN_ALL: u64 = 20_000_000_000;
pub const VERIFY_STEPS: u64 = 20_000_000;
/// Chart panels in one run.
pub const PANELS: usize = 500;
/// Series of sorted bars or of a scatter chart; and the measures or outputs that any chart lists.
pub const SERIES: usize = 20;
/// Tables that one scenario asks for, counting each value of an axis that they do not show.
pub const TABLES: usize = 500;
/// Figures in one of those.
pub const TABLE_FIGURES: usize = 10_000;
/// Decimals that a figure can be asked for in.
pub const DECIMALS: usize = 6;
/// Pixels in one image.
pub const PIXELS: u64 = 100_000_000;
/// Cells in one view of the workbench.
pub const WORKBENCH_CELLS: usize = 5_000;
/// Trials in all of those cells together.
pub const WORKBENCH_TRIALS: u64 = 10_000_000_000;
/// Seconds that the workbench spends on one request.
pub const WORKBENCH_SECONDS: u64 = 120;
/// Requests that it works on at once.
pub const WORKBENCH_JOBS: usize = 16;
/// Bytes in one request: room for the largest rule, and its quoting.
pub const WORKBENCH_REQUEST_BYTES: usize = 2 << 20;

/// Stack for any thread that walks a rule: room for the deepest nesting that the limits allow.
pub const STACK_BYTES: usize = 8 << 20;

/// A count as messages write it: `1,000,000`.
pub fn grouped(count: impl ToString) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().collect();
    String::from_utf8_lossy(&groups.join(&b',')).into_owned()
}
