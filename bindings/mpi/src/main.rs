//! `movespace census` as a job of `mpirun` or `srun`.

use std::process::ExitCode;
use std::sync::Arc;

use movespace::cli::{Member, Transport, run_as};
use mpi::datatype::PartitionMut;
use mpi::point_to_point::send_receive_into;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};
use mpi::{Count, Rank, Threading};

/// The code for a failure of the system.
const FAILED: u8 = 4;

struct World;

impl Transport for World {
    fn rank(&self) -> usize {
        SimpleCommunicator::world().rank() as usize
    }

    fn size(&self) -> usize {
        SimpleCommunicator::world().size() as usize
    }

    fn exchange(&self, to: usize, sent: &[u64], from: usize, received: &mut [u64]) {
        let world = SimpleCommunicator::world();
        let (to, from) = (world.process_at_rank(to as Rank), world.process_at_rank(from as Rank));
        match (sent.is_empty(), received.is_empty()) {
            (false, false) => _ = send_receive_into(sent, &to, received, &from),
            (false, true) => to.send(sent),
            (true, false) => _ = from.receive_into(received),
            (true, true) => {}
        }
    }

    fn gather(&self, own: &[u64]) -> Vec<Vec<u64>> {
        // No more is ever gathered than a word for each block, and blocks are numbered in 31 bits.
        let (world, mut counts) = (SimpleCommunicator::world(), vec![0 as Count; self.size()]);
        world.all_gather_into(&(own.len() as Count), &mut counts[..]);
        let starts: Vec<Count> =
            counts.iter().scan(0, |end, count| Some(std::mem::replace(end, *end + count))).collect();
        // An empty buffer's address could be taken for MPI_IN_PLACE.
        let (own_copy, mut all) = ([own, &[0]].concat(), vec![0; counts.iter().sum::<Count>() as usize + 1]);
        world.all_gather_varcount_into(
            &own_copy[..own.len()],
            &mut PartitionMut::new(&mut all[..], &counts[..], &starts[..]),
        );
        starts.iter().zip(&counts).map(|(&start, &count)| all[start as usize..][..count as usize].to_vec()).collect()
    }
}

fn main() -> ExitCode {
    let Some((universe, _)) = mpi::initialize_with_threading(Threading::Funneled) else { return FAILED.into() };
    let world = universe.world();
    let member = Member { transport: Arc::new(World), neighbours: world.split_shared(0).size() as usize };
    let run = std::panic::AssertUnwindSafe(|| run_as(std::env::args_os().collect(), Some(&member)));
    match std::panic::catch_unwind(run).unwrap_or(FAILED) {
        // The others may be waiting for this one.
        code if code != 0 && world.size() > 1 => world.abort(code.into()),
        code => code.into(),
    }
}
