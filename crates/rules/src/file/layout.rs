//! Where the cells of a graph are drawn.

use task::words::counted;
use task::{Point, Result, Shape, round_a_circle};

use crate::fields::Field;

const HELP: &str =
    "list the cells in their order round a circle, like [0, 2, 1], or a point for each, like [[0, 0], [1, 0]]";
const FURTHEST: f64 = 1e9;

pub(super) fn read(field: &Field, shape: &Shape) -> Result<Vec<Point>> {
    if shape.edges.is_none() {
        return Err(field.fault("`layout` is only for a graph, since a picture shows where its cells are", "remove it"));
    }
    let entries = field.list()?;
    if entries.len() != shape.len() {
        let message =
            format!("the layout places {}, and the graph has {}", counted(entries.len(), "cell"), shape.len());
        return Err(field.fault(message, HELP));
    }
    let mut taken = rustc_hash::FxHashSet::default();
    if entries[0].is_list() {
        let point = |entry: &Field| match entry.point()? {
            (x, y) if x.hypot(y) > FURTHEST => Err(entry.fault("this point is too far away", "use smaller units")),
            (x, y) if taken.insert([x, y].map(|part| (part * 1e6).round() as i64)) => Ok((x, y)),
            _ => Err(entry.fault("two cells are on this point", "move one of them")),
        };
        return entries.iter().map(point).collect();
    }
    let cell = |entry: &Field| match entry.cell(shape.len())? {
        cell if taken.insert([cell as i64, 0]) => Ok(cell),
        _ => Err(entry.fault(format!("cell {} is in the layout twice", entry.number()?), HELP)),
    };
    Ok(round_a_circle(&entries.iter().map(cell).collect::<Result<Vec<_>>>()?))
}

pub(super) fn write(points: &[Point]) -> String {
    let round = |part: f64| (part * 1e6).round() / 1e6 + 0.0;
    let points: Vec<String> = points.iter().map(|&(x, y)| format!("[{}, {}]", round(x), round(y))).collect();
    format!("layout = [{}]", points.join(", "))
}
