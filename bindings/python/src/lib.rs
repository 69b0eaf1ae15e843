//! `movespace._native`: the library's calls, with answers as JSON. The package beside it gives them their Python form.
#![forbid(unsafe_code)]

mod bridge;
mod puzzle;
mod watch;

use pyo3::prelude::*;

/// A failure on its way to Python.
pub enum Failure {
    Ours(movespace::Error),
    Python(PyErr),
}

type Outcome<T> = Result<T, Failure>;

impl From<movespace::Error> for Failure {
    fn from(error: movespace::Error) -> Self {
        Self::Ours(error)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let error = match failure {
            Failure::Ours(error) => error,
            Failure::Python(error) => return error,
        };
        let class = match error.kind() {
            movespace::ErrorKind::Input => "InputError",
            movespace::ErrorKind::Limit => "LimitError",
            _ => "MachineError",
        };
        let (file, line) = error.place().unzip();
        let details = (error.to_string(), error.message(), error.help(), file, line);
        Python::attach(|py| {
            let made = py.import("movespace._errors").and_then(|errors| errors.getattr(class)?.call1(details));
            made.map_or_else(|error| error, PyErr::from_value)
        })
    }
}

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use crate::bridge;
    use pyo3::prelude::*;

    use super::Outcome;
    #[pymodule_export]
    use super::puzzle::{Puzzle, Solver, pack, rate_pack};
    #[pymodule_export]
    use super::watch::Watch;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| movespace::cli::run(arguments))
    }

    #[pyfunction]
    fn builtins() -> String {
        bridge::builtins().to_string()
    }

    #[pyfunction]
    fn histogram(depths: Vec<u64>) -> String {
        bridge::histogram(&depths)
    }

    #[pyfunction]
    fn graphs(
        py: Python<'_>,
        watch: &Watch,
        graph6: Vec<String>,
        vertices: Option<(usize, usize)>,
        options: &str,
    ) -> Outcome<Vec<String>> {
        watch.run(py, || bridge::graphs(&graph6, vertices.map(|(first, last)| first..=last), options, &watch.limits))
    }
}
