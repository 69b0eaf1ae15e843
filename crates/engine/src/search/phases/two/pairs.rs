//! A table of distances for each of the largest pairs of a phase's coordinates.

use task::{Result, Task};

use super::phase::{Node, Phase};
use crate::machine::{Budget, Stored, TableName, Words};
use crate::search::phases::turns::{Set, Turns, members, those};

const MOST_ENTRIES: usize = 5_000_000;
const FAR: u8 = u8::MAX;

pub struct Pairs {
    tables: Vec<Table>,
    /// The least of the tables' greatest distances.
    pub reach: usize,
}

struct Table {
    /// The second is the first again, if that has no partner.
    pair: [usize; 2],
    /// What the first counts for in an index, and the second.
    strides: [usize; 2],
    distances: Stored,
}

/// The largest first, since that prunes the most.
fn choose(phase: &Phase) -> Vec<[usize; 2]> {
    let (count, size) = (phase.coordinates.len(), |index: usize| phase.coordinates[index].len());
    let all = (0..count).flat_map(|first| (first + 1..count).map(move |second| [first, second]));
    let mut pairs: Vec<_> =
        all.filter(|&[first, second]| size(first) as f64 * size(second) as f64 <= MOST_ENTRIES as f64).collect();
    pairs.sort_by_key(|&[first, second]| std::cmp::Reverse(size(first) * size(second)));
    pairs.truncate(count);
    let lone: Vec<_> =
        (0..count).filter(|index| !pairs.as_flattened().contains(index)).map(|index| [index; 2]).collect();
    [pairs, lone].concat()
}

impl Table {
    fn new(phase: &Phase, pair: [usize; 2], costs: &[u8], task: &Task, budget: &Budget) -> Result<Self> {
        let [first, second] = pair.map(|index| &phase.coordinates[index]);
        let columns = if pair[0] == pair[1] { 1 } else { second.len() };
        let (strides, entries) = ([columns, usize::from(pair[0] != pair[1])], first.len() * columns);
        let mut rules: Vec<u64> = costs.iter().map(|&cost| cost.into()).chain(task.fingerprint()).collect();
        rules.extend([phase.fingerprint(), pair[0] as u64, pair[1] as u64]);
        let name = TableName { rules, title: format!("a phase, in {} by {columns} values", first.len()) };
        let build = || {
            let mut words = Words::zeroed(entries.div_ceil(8), budget)?;
            let distances: &mut [u8] = bytemuck::cast_slice_mut(&mut words[..]);
            distances[1..].fill(FAR);
            let (mut depth, mut deepest) = (0, 0);
            while depth <= deepest {
                budget.check()?;
                for (row, moves) in first.after.chunks(phase.width).enumerate() {
                    for column in 0..columns {
                        if distances[row * columns + column] != depth {
                            continue;
                        }
                        for ((&a, &b), &cost) in moves.iter().zip(&second.after[column * phase.width..]).zip(costs) {
                            let distance = &mut distances[usize::from(a) * strides[0] + usize::from(b) * strides[1]];
                            *distance = depth.saturating_add(cost).min(FAR - 1).min(*distance);
                            deepest = deepest.max(*distance);
                        }
                    }
                }
                depth += 1;
            }
            Ok(words)
        };
        Ok(Self { pair, strides, distances: budget.table(&name, (0, entries.div_ceil(8)), build)? })
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.distances)
    }
}

impl Pairs {
    pub fn new(phase: &Phase, turns: &Turns, task: &Task, budget: &Budget) -> Result<Self> {
        let costs: Vec<u8> = members(phase.turns).map(|turn| turns.cost(turn) as u8).collect();
        let tables = budget.map(choose(phase).into_iter(), |pair| Table::new(phase, pair, &costs, task, budget))?;
        let greatest = |table: &Table| table.bytes().iter().map(|&distance| distance.wrapping_add(1)).max();
        Ok(Self { reach: tables.iter().filter_map(greatest).min().map_or(0, |it| usize::from(it) - 1), tables })
    }

    #[inline(always)]
    pub fn near(&self, phase: &Phase, node: &Node, allowed: Set, is_near: impl Fn(usize, usize) -> bool) -> Set {
        self.tables.iter().fold(allowed, |near, table @ Table { pair, strides, .. }| {
            let children = |index: usize| phase.coordinates[index].children(node[index], phase.width);
            let (rows, columns, bytes) = (children(pair[0]), children(pair[1]), table.bytes());
            those(near, |turn| {
                let place = phase.place(turn);
                is_near(
                    turn,
                    bytes[usize::from(rows[place]) * strides[0] + usize::from(columns[place]) * strides[1]].into(),
                )
            })
        })
    }

    #[inline(always)]
    pub fn of(&self, node: &Node) -> usize {
        let index = |Table { pair, strides, .. }: &Table| {
            usize::from(node[pair[0]]) * strides[0] + usize::from(node[pair[1]]) * strides[1]
        };
        self.tables.iter().map(|table| table.bytes()[index(table)]).max().unwrap_or(0).into()
    }
}
