//! Which blocks lead to which.

use super::Work;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub source: u32,
    /// The numbers of the actions on the columns and on the rows.
    pub actions: [u32; 2],
    pub work: Work,
}

/// Where one move leads from a block.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Successor {
    pub block: u32,
    pub actions: [u32; 2],
}

impl Successor {
    pub const ILLEGAL: Self = Self { block: u32::MAX, actions: [0; 2] };
}

#[derive(Default)]
pub(super) struct Graph {
    /// How many blocks each one stands for.
    pub weights: Vec<u8>,
    /// The edges that lead to each block, end to end, and where those of each end.
    edges: Vec<Edge>,
    ends: Vec<usize>,
    /// The edges again, by block and move, if the layout is for searches.
    pub successors: Vec<Successor>,
}

impl Graph {
    /// For blocks that have the same number of edges, and stand only for themselves.
    pub fn regular(edges: Vec<Edge>, blocks: usize) -> Self {
        let ends = (1..=blocks).map(|block| block * (edges.len() / blocks)).collect();
        Self { weights: vec![1; blocks], edges, ends, successors: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.edges[..]) + size_of_val(&self.successors[..]) + self.len() * 9
    }

    /// Takes the edges that lead to the next block.
    pub fn add_edges(&mut self, edges: &mut Vec<Edge>) {
        self.edges.append(edges);
        self.ends.push(self.edges.len());
    }

    pub fn shrink_to_fit(&mut self) {
        self.edges.shrink_to_fit();
    }

    fn range(&self, block: usize) -> std::ops::Range<usize> {
        block.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[block]
    }

    pub fn edges(&self, block: usize) -> &[Edge] {
        &self.edges[self.range(block)]
    }

    /// Notes the work that each edge takes, and puts each block's edges in that order.
    pub fn sort_edges(&mut self, work: impl Fn([u32; 2]) -> Work) {
        self.edges.iter_mut().for_each(|edge| edge.work = work(edge.actions));
        for block in 0..self.len() {
            let range = self.range(block);
            self.edges[range].sort_by_key(|edge| edge.work);
        }
    }
}
