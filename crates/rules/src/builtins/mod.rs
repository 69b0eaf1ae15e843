//! The built-in puzzles. Each is a function that writes an ordinary puzzle file.

mod solids;
mod twisty;

use task::words::{counted, quoted, suggest};
use task::{Error, Lattice, MOST_CELLS, Place, Result, Shape};

use crate::boards::draw_picture;
use crate::file::string;
use crate::graph_codes::{read_graph6, read_id};
use crate::sizes::check_size;

pub struct Family {
    pub name: &'static str,
    /// What may follow the name and a colon.
    pub arguments: &'static str,
    /// The arguments when none are given. Each one that is given takes the place of one of these.
    pub default: &'static str,
    pub summary: &'static str,
    write: fn(&Arguments) -> Result<String>,
}

impl Family {
    pub fn with(&self, arguments: &str) -> String {
        if arguments.is_empty() { self.name.to_owned() } else { format!("{}:{arguments}", self.name) }
    }

    pub fn describe(&self) -> serde_json::Value {
        let (usage, example) = (self.with(self.arguments), self.with(self.default));
        serde_json::json!({ "name": self.name, "usage": usage, "example": example, "summary": self.summary })
    }
}

const fn family(
    name: &'static str,
    (arguments, default): (&'static str, &'static str),
    summary: &'static str,
    write: fn(&Arguments) -> Result<String>,
) -> Family {
    Family { name, arguments, default, summary, write }
}

const HEX_SIDE: &str = "SIDE[,holes=N][,trimmed]";

const GRAPH: &str = "ID|graph6=TEXT";

pub const FAMILIES: [Family; 28] = [
    family("cube", ("N", "3"), "the Rubik's cube, from 2x2x2 to 7x7x7", |a| match a.size[0] {
        size @ 2..=7 => Ok(solids::cube(size).write()),
        _ => Err(Error::input("the size must be from 2 to 7")),
    }),
    family("pyraminx", ("", ""), "a tetrahedron whose corners and tips turn", |_| Ok(solids::pyraminx().write())),
    family("skewb", ("", ""), "a cube whose corners turn half of it", |_| Ok(solids::skewb().write())),
    family("megaminx", ("", ""), "a dodecahedron whose faces turn", |_| Ok(solids::megaminx().write())),
    family("tactile", ("ROWS", "5"), "three colours; columns shift and the middle block turns", tactile),
    family("pancake", ("N", "8"), "turn over the top of a stack", |a| pancakes(a, false)),
    family("burnt-pancake", ("N", "6"), "the same, with every burnt side down", |a| pancakes(a, true)),
    family("topspin", ("N[,window=K]", "10,window=4"), "a ring that turns, with a window that reverses", topspin),
    family("lrx", ("N", "8"), "a ring that turns, with a swap of the first two", lrx),
    family("loopover", ("ROWSxCOLUMNS", "3x3"), "rows and columns shift and wrap round", loopover),
    family("tiles", ("ROWSxCOLUMNS", "3x3"), "sliding tiles; plain `tiles` takes its size from the board", tiles),
    family("hex-parallelogram", ("ROWSxCOLUMNS[,holes=N][,trimmed]", "3x3,holes=2"), "sliding hexagons", parallelogram),
    family("hex-triangle", (HEX_SIDE, "4,holes=2"), "sliding hexagons", hex_triangle),
    family("hex-flower", (HEX_SIDE, "2,holes=2"), "sliding hexagons", flower),
    family("beads", (GRAPH, "cQ0="), "beads on a graph, by its ID or as graph6=TEXT", |a| beads(&a.graph, None)),
    family("nautilus", ("", ""), "beads on Wilson's exceptional graph", |_| beads("VJYB", Some("Nautilus"))),
    family("golf-tee", ("", ""), "peg solitaire on 15 holes, any last peg", |_| peg_triangle("Golf tee", 5)),
    family("peg-triangle", ("SIDE", "5"), "peg solitaire on a triangle, any last peg", |a| {
        peg_triangle(&format!("Peg triangle of side {}", a.size[0]), a.at_least(2)?)
    }),
    family("english", ("", ""), "peg solitaire on 33 holes, centre to centre", english),
    family("french", ("", ""), "peg solitaire on 37 holes, from a corner, any last peg", french),
    family("klotski", ("", ""), "sliding blocks: the large square must get to the bottom", |_| Ok(KLOTSKI.into())),
    family("rush-hour", ("", ""), "cars on a square of any size: `A` must get to the right edge", |_| {
        Ok(RUSH_HOUR.into())
    }),
    family("hanoi", ("DISCS[,pegs=N]", "5,pegs=3"), "move a tower of discs to the last peg", hanoi),
    family("tower-of-london", ("", ""), "three balls on pegs that hold three, two and one", |_| Ok(LONDON.into())),
    family("ball-sort", ("", ""), "sort balls by colour, in any number of tubes", |_| Ok(sorting("Ball sort", ""))),
    family("water-sort", ("", ""), "the same, where a colour pours as one", |_| {
        Ok(sorting("Water sort", "pour = true\n"))
    }),
    family("sokoban", ("", ""), "push boxes onto targets, on any board in XSB", |_| Ok(SOKOBAN.into())),
    family("lights-out", ("ROWSxCOLUMNS", "5x5"), "a press switches a light and its neighbours", lights_out),
];

/// The puzzle file for a name such as `tiles:3x4`, if it names a family.
pub(super) fn source(name: &str) -> Option<Result<String>> {
    let (name, given) = name.split_once(':').unwrap_or((name, ""));
    let family = FAMILIES.iter().find(|family| family.name.eq_ignore_ascii_case(name))?;
    let text = Arguments::read(family, given).and_then(|arguments| (family.write)(&arguments));
    Some(text.map(|text| format!("format = 1\n{text}")).map_err(|error| {
        let usage = match family.arguments {
            "" => format!("write just `{name}`"),
            arguments => format!("write `{name}:{arguments}`, like `{name}:{}`", family.default),
        };
        let help = error.help().map_or(usage, str::to_owned);
        error.about(&quoted(&format!("{name}:{given}"))).with_help(help)
    }))
}

/// A remark on a name that could have meant another puzzle.
pub(super) fn note(name: &str) -> Option<String> {
    let graph = name.split_once(':').filter(|(family, _)| family.eq_ignore_ascii_case("beads"))?.1.trim();
    read_id(graph).and(read_graph6(graph).ok())?;
    Some(format!("{} is read as an ID, but is graph6 too; for that graph, write `beads:graph6={graph}`", quoted(graph)))
}

pub(super) fn unknown(name: &str) -> Error {
    let family = name.split(':').next().unwrap_or(name);
    Error::input(format!("there is no file or built-in puzzle {}", quoted(name)))
        .with_help(suggest(family, FAMILIES.iter().map(|family| family.name)))
}

#[derive(Default)]
struct Arguments {
    /// Rows and columns. One number stands for both.
    size: [usize; 2],
    holes: usize,
    window: usize,
    pegs: usize,
    is_trimmed: bool,
    graph: String,
}

impl Arguments {
    fn read(family: &Family, given: &str) -> Result<Self> {
        let mut arguments = Self::default();
        for word in family.default.split(',').chain(given.split(',')).map(str::trim).filter(|word| !word.is_empty()) {
            let unfit = || Error::input(format!("{} does not fit here", quoted(word)));
            let number = |text: &str| text.parse::<u16>().map(usize::from).map_err(|_| unfit());
            let takes = |option: &str| family.arguments.contains(option);
            match (word.split_once('='), word.split_once(['x', 'X', '×'])) {
                _ if family.arguments.is_empty() => return Err(unfit()),
                _ if family.arguments == GRAPH => arguments.graph = word.into(),
                _ if word == "trimmed" && takes("trimmed") => arguments.is_trimmed = true,
                (Some(("holes", count)), _) if takes("holes") => arguments.holes = number(count)?,
                (Some(("window", count)), _) if takes("window") => arguments.window = number(count)?,
                (Some(("pegs", count)), _) if takes("pegs") => arguments.pegs = number(count)?,
                (None, Some((rows, columns))) if takes("COLUMNS") => arguments.size = [number(rows)?, number(columns)?],
                _ => arguments.size = [number(word)?; 2],
            }
        }
        Ok(arguments)
    }

    fn at_least(&self, least: usize) -> Result<usize> {
        match self.size[0].min(self.size[1]) {
            size if size < least => Err(Error::input(format!("the size must be at least {least}"))),
            size => Ok(size),
        }
    }

    fn rectangle(&self) -> Result<(usize, usize)> {
        let [rows, columns] = self.size;
        check_size(rows * columns, MOST_CELLS, "cells")?;
        if rows * columns < 2 {
            return Err(Error::input("the board needs at least 2 cells"));
        }
        Ok((rows, columns))
    }
}

fn header(name: &str, rules: &str) -> String {
    format!("name = {}\nrules = \"{rules}\"\n", string(name))
}

/// The `goal` line for numbers laid out in rows.
fn numbered_goal(numbers: impl Iterator<Item = usize>, columns: usize) -> String {
    let numbers: Vec<String> = numbers.map(|number| number.to_string()).collect();
    let rows: Vec<String> = numbers.chunks(columns).map(|row| row.join(" ")).collect();
    // Without a picture, a column of numbers would be read one digit a piece.
    let board = if columns == 1 { format!("board = \"{}\"\n", vec!["o"; rows.len()].join("/")) } else { String::new() };
    format!("{board}goal = \"{}\"\n", rows.join("/"))
}

fn picture(key: &str, shape: &Shape, mark: impl Fn(usize) -> char) -> String {
    format!("{key} = \"\"\"\n{}\n\"\"\"\n", draw_picture(shape, (0..shape.len()).map(mark)).join("\n"))
}

fn tactile(arguments: &Arguments) -> Result<String> {
    let rows = arguments.at_least(3)?;
    let name = if rows == 5 { "Tactile".into() } else { format!("Tactile, {rows} rows") };
    let top = (rows - 3) / 2;
    Ok(format!(
        "{}goal = \"{}\"\n\n[moves]\n\
         up = {{ shift = \"up\", column = \"each\", inverse = \"down\" }}\n\
         left = {{ turn = \"clockwise\", row = [{top}, {}], inverse = \"right\" }}\n",
        header(&name, "permute"),
        vec!["RGB"; rows].join("/"),
        top + 2,
    ))
}

fn pancakes(arguments: &Arguments, is_burnt: bool) -> Result<String> {
    let count = arguments.at_least(2)?;
    let (burnt, twists, twist) = if is_burnt { ("burnt ", "twists = 2\n", ", twist = 1") } else { ("", "", "") };
    let (header, goal) = (header(&format!("{count} {burnt}pancakes"), "permute"), numbered_goal(1..=count, count));
    Ok(format!("{header}{twists}{goal}\n[moves]\nflip = {{ reverse = \"prefixes\"{twist} }}\n"))
}

fn ring(name: &str, count: usize, window: usize) -> Result<String> {
    if !(2..=count).contains(&window) {
        return Err(Error::input(format!("the window must be from 2 to {count}")));
    }
    let (header, goal) = (header(&format!("{name} {count}"), "permute"), numbered_goal(1..=count, count));
    Ok(format!(
        "{header}{goal}\n[moves]\nL = {{ shift = \"left\", inverse = \"R\" }}\nX = {{ reverse = [0, {}] }}\n",
        window - 1
    ))
}

fn topspin(arguments: &Arguments) -> Result<String> {
    ring("TopSpin", arguments.at_least(2)?, arguments.window)
}

fn lrx(arguments: &Arguments) -> Result<String> {
    ring("LRX", arguments.at_least(2)?, 2)
}

fn loopover(arguments: &Arguments) -> Result<String> {
    arguments.at_least(2)?;
    let (rows, columns) = arguments.rectangle()?;
    Ok(format!(
        "{}{}\n[moves]\n\
         left = {{ shift = \"left\", row = \"each\", inverse = \"right\" }}\n\
         up = {{ shift = \"up\", column = \"each\", inverse = \"down\" }}\n",
        header(&format!("Loopover {rows}x{columns}"), "permute"),
        numbered_goal(1..=rows * columns, columns),
    ))
}

fn tiles(arguments: &Arguments) -> Result<String> {
    let (rows, columns) = arguments.rectangle()?;
    Ok(header(&format!("Tiles {rows}x{columns}"), "slide") + &numbered_goal((1..rows * columns).chain([0]), columns))
}

/// The cells within `reach` of the origin whose axial coordinates (q, r) pass the test.
fn hexagons(reach: usize, is_inside: impl Fn(i32, i32) -> bool) -> Result<Shape> {
    check_size(reach, 200, "cells a side")?;
    let span = || -(reach as i32)..=reach as i32;
    let places = span().flat_map(|r| span().map(move |q| (q, r))).filter(|&(q, r)| is_inside(q, r));
    Ok(Shape::new(Lattice::Hex, places.map(|(q, r)| (r, 2 * q + r)).collect()))
}

fn sliding_hexagons(name: &str, mut shape: Shape, arguments: &Arguments) -> Result<String> {
    let mut name = name.to_owned();
    if arguments.is_trimmed {
        let is_kept = shape.neighbours().into_iter().map(|neighbours| neighbours.len() != 2);
        let places: Vec<Place> =
            shape.places.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(&place, _)| place).collect();
        (shape, name) = (Shape::new(Lattice::Hex, places), format!("{name}, trimmed"));
    }
    let holes = arguments.holes;
    if !(1..shape.len()).contains(&holes) {
        return Err(Error::input(format!("a board of {} cells cannot have {holes} holes and a tile", shape.len())));
    }
    let header = header(&format!("{name}, {}", counted(holes, "hole")), "hex-slide");
    let goal = (0..shape.len()).map(|cell| (cell + 1).saturating_sub(holes));
    Ok(header + &picture("board", &shape, |_| 'o') + &numbered_goal(goal, shape.len()))
}

fn parallelogram(arguments: &Arguments) -> Result<String> {
    let (rows, columns) = arguments.rectangle()?;
    let shape = hexagons(rows.max(columns), |q, r| (0..rows as i32).contains(&r) && (0..columns as i32).contains(&q))?;
    sliding_hexagons(&format!("Hex parallelogram {rows}x{columns}"), shape, arguments)
}

fn hex_triangle(arguments: &Arguments) -> Result<String> {
    let side = arguments.at_least(2)?;
    let shape = hexagons(side, |q, r| q >= 0 && r >= 0 && q + r < side as i32)?;
    sliding_hexagons(&format!("Hex triangle of side {side}"), shape, arguments)
}

fn flower(arguments: &Arguments) -> Result<String> {
    let side = arguments.at_least(2)?;
    let shape = hexagons(side, |q, r| q.abs().max(r.abs()).max((q + r).abs()) < side as i32)?;
    sliding_hexagons(&format!("Hex flower of side {side}"), shape, arguments)
}

/// Where a text could be either, it is an ID.
fn beads(graph: &str, name: Option<&str>) -> Result<String> {
    let (vertices, edges) = match graph.strip_prefix("graph6=") {
        Some(text) => read_graph6(text)?,
        None => read_id(graph)
            .or_else(|| read_graph6(graph).ok())
            .ok_or_else(|| Error::input("this is neither the ID of a graph nor graph6"))?,
    };
    if edges.is_empty() {
        return Err(Error::input("the graph has no edges"));
    }
    let name = name.map_or_else(|| format!("Beads {graph}"), str::to_owned);
    Ok(format!("{}edges = {edges:?}\n{}", header(&name, "slide"), numbered_goal(0..vertices, vertices)))
}

fn pegs_but(hole: usize) -> impl Fn(usize) -> char {
    move |cell| if cell == hole { '.' } else { 'x' }
}

fn peg_triangle(name: &str, side: usize) -> Result<String> {
    let shape = hexagons(side, |q, r| q <= 0 && q + r >= 0 && r < side as i32)?;
    Ok(header(name, "jump") + "lattice = \"hex\"\n" + &picture("start", &shape, pegs_but(0)))
}

/// A board of seven centred rows.
fn cross(lengths: [i32; 7]) -> Shape {
    let row = |row: i32| (0..lengths[row as usize]).map(move |column| (row, column - lengths[row as usize] / 2));
    Shape::new(Lattice::Square, (0..7).flat_map(row).collect())
}

fn english(_: &Arguments) -> Result<String> {
    let shape = cross([3, 3, 7, 7, 7, 3, 3]);
    let centre = shape.len() / 2;
    let goal = picture("goal", &shape, |cell| if cell == centre { 'x' } else { '.' });
    Ok(header("English peg solitaire", "jump") + &picture("start", &shape, pegs_but(centre)) + &goal)
}

fn french(_: &Arguments) -> Result<String> {
    // With the centre empty this board cannot be won.
    Ok(header("French peg solitaire", "jump") + &picture("start", &cross([3, 5, 7, 7, 7, 5, 3]), pegs_but(0)))
}

const KLOTSKI: &str = r#"name = "Klotski"
rules = "blocks"
metric = "piece"
start = "ABBC/ABBC/DEEF/DGHF/I..J"
goal = "????/????/????/?BB?/?BB?"
"#;

const RUSH_HOUR: &str = r#"name = "Rush Hour"
rules = "blocks"
metric = "multi"
lengthwise = true
legend = { hole = "o", wall = "x" }
start = "..C.../E.CDDD/EAAB../FF.B../.G.B../.GHHH."
goal = { A = "right" }
"#;

const LONDON: &str = r#"name = "Tower of London"
rules = "stack"
start = "GR./B./."
goal = "BGR/../."
"#;

fn hanoi(arguments: &Arguments) -> Result<String> {
    let (discs, pegs) = (arguments.at_least(1)?, arguments.pegs);
    check_size(discs * pegs, MOST_CELLS, "cells")?;
    if pegs < 3 {
        return Err(Error::input("there must be at least 3 pegs"));
    }
    let tower = (1..=discs).rev().map(|disc| disc.to_string()).collect::<Vec<_>>().join(" ");
    let empty = vec![vec!["."; discs].join(" "); pegs - 1].join("/");
    let name =
        format!("Hanoi, {}{}", counted(discs, "disc"), if pegs > 3 { format!(" on {pegs} pegs") } else { "".into() });
    Ok(header(&name, "stack")
        + &format!("onto = \"larger\"\nstart = \"{tower}/{empty}\"\ngoal = \"{empty}/{tower}\"\n"))
}

fn sorting(name: &str, pour: &str) -> String {
    header(name, "stack")
        + &format!("onto = \"same\"\n{pour}start = \"RGYB/BRGY/GYBR/YBRG/..../....\"\ngoal = \"sorted\"\n")
}

const SOKOBAN: &str = r##"name = "Sokoban"
rules = "rewrite"
boards = "xsb"
start = """
#######
#  .  #
# $#$ #
#  @ .#
#######
"""

[moves]
walk = { from = "@ .", to = ". @" }
push = { from = "@ $ .", to = ". @ $" }

[looks]
"@" = { name = "player", colour = "blue", shape = "circle" }
"$" = { name = "box", colour = "brown", shape = "square" }
"##;

fn lights_out(arguments: &Arguments) -> Result<String> {
    let (rows, columns) = arguments.rectangle()?;
    let header = header(&format!("Lights Out {rows}x{columns}"), "permute");
    let goal = numbered_goal(std::iter::repeat_n(0, rows * columns), columns);
    Ok(format!("{header}lights = 2\n{goal}\n[moves]\np = {{ press = \"neighbours\" }}\n"))
}
