//! A puzzle with only some of its moves.

use task::words::quoted;
use task::{Error, Result};

use super::algorithm::{PRIMES, resolve};
use super::generator::{Generator, Role};

/// `all`, with only the moves of these names in play. A name may be a power, or a move that was out of play.
pub fn choose(all: &[Generator], names: &[&str], twists: &[u8]) -> Result<Vec<Generator>> {
    if names.is_empty() {
        return Err(Error::input("the list of moves is empty").with_help("name them like U,R,F"));
    }
    let mut chosen = vec![false; all.len()];
    let mut generators = all.to_vec();
    for &name in names {
        let (index, exponent) = resolve(name, all)?;
        let base = &all[index];
        if exponent < 0 && base.role == Role::OneWay {
            return Err(
                Error::input(format!("{} only goes one way", quoted(&base.name))).with_help("name it without the `'`")
            );
        }
        let name = name.trim_end_matches(PRIMES);
        if exponent.abs() == 1 {
            chosen[index] = true;
        } else if generators.iter().all(|other| other.name != name) {
            let (_, exponent) = resolve(name, all)?;
            let transform = base.transform.power(exponent, twists);
            let moved = transform.cycles().concat();
            let holds = base.held().into_iter().filter(|cell| !moved.contains(cell)).collect();
            let (name, role) = (name.into(), base.role);
            generators.push(Generator {
                name,
                inverse: None,
                transform,
                role,
                sequence: None,
                rotation: None,
                holds,
                button: None,
            });
            chosen.push(true);
        }
    }
    for (generator, is_chosen) in generators.iter_mut().zip(chosen) {
        generator.role = match generator.role {
            role if role.is_in_play() == is_chosen => role,
            _ if is_chosen => Role::TwoWay,
            _ => Role::Helper,
        };
    }
    Ok(generators)
}

/// Cubers write the group of some moves as `<R, U>`.
pub fn unbracketed<'n>(mut names: Vec<&'n str>, all: &[Generator]) -> Vec<&'n str> {
    if names.first().is_some_and(|first| resolve(first, all).is_err()) {
        names.iter_mut().for_each(|name| *name = name.trim_matches(['<', '>', '⟨', '⟩']));
        names.retain(|name| !name.is_empty());
    }
    names
}
