// What the engine is asked, and what it answers. The other side is crates/present/src/play.

type Point = [number, number];
type Vector = [number, number, number];
/** The kind and the twist on each cell. */
type Picture = ([number, number] | null)[];

type Motion =
  | { kind: "shift"; way: Point }
  | { kind: "turn"; centre: Point; angle: number }
  | { kind: "flip"; centre: Point; way: Point }
  | { kind: "other" };

interface Control {
  step: number;
  name: string;
  motion: Motion;
  at: Point | null;
  /** The cell that is its button, in place of any other. */
  on: number | null;
  small: boolean;
  pulls: [number, Point][];
  /** Where the picture does not show how it works: each cell, where its piece goes, and its twist. */
  trips: [number, number, number][];
}

/** For a piece that is not drawn as its label on a tile. */
interface Face {
  colour: string | null;
  path: string | null;
  text: string;
  isDark: boolean;
  showsTwist: boolean;
  name: string | null;
}

/** A move as rows of marks, before it and after it. */
interface Pattern {
  name: string;
  from: string[][];
  to: string[][];
  remark: string;
}

interface Kind {
  label: string;
  colour: string;
  symbol: number | null;
  twists: number;
  /** Where a piece does not have the shape of its cell. A joined one covers all the cells of its kind. */
  outline: { path: string; labelAt: Point; isJoined: boolean } | null;
  /** By twist. */
  faces: (Face | null)[];
}

/** A twisty puzzle as a body in space. A colour is a place in the palette, which starts with those of the faces. */
interface Solid {
  faces: { name: string; word: string | null; centre: Vector; normal: Vector; shows: number }[];
  palette: string[];
  /** A place is a cell, a side of it, and its twists. */
  stickers: { face: number; place: [number, number, number] | null; corners: Vector[]; net: Point[] }[];
  /** By kind and side. */
  sides: number[][];
  netSize: Point;
  /** By step. */
  turns: ({ axis: Vector; angle: number; stickers: number[] } | null)[];
  isFlat: boolean;
}

interface Scene {
  name: string | null;
  shape: "square" | "hexagon" | "bead" | "peg" | "block" | "tube" | "flask" | "tower";
  centres: Point[];
  edges: [number, number][];
  sets: [string, number][];
  kinds: Kind[];
  /** Where each row stands upright: the size of a cell, the tubes or pegs, and the lowest cell of each. */
  stacks: { cell: Point; rails: string; feet: number[] } | null;
  solid: Solid | null;
  goal: Picture | null;
  controls: Control[];
  instructions: string;
  arrowsSlide: boolean;
  hasPlayer: boolean;
  marksTargets: boolean;
  patterns: Pattern[];
  canBeLost: boolean;
}

interface Offer {
  steps: number[];
  name: string;
  ends: [number, number] | null;
  /** The cells that pick the piece up, and those that put it down. */
  grips: number[];
  drops: number[];
}

interface Standing {
  id: number;
  kind: number;
  twist: number;
  home: boolean;
}

interface Position {
  board: string;
  pieces: (Standing | null)[];
  offers: Offer[];
  length: number;
  solved: boolean;
}

interface Solution {
  outcome: "solved" | "unsolvable" | "stopped";
  length: number | null;
  optimal: boolean;
  moves: Offer[];
  reason: string | null;
}

interface Definition {
  source: string;
  goal?: string;
}

interface Played {
  puzzle: Definition;
  board: string;
  steps: number[];
}

interface Opened {
  scene: Scene;
  id: number;
  board: string;
  picture: Picture;
  notes: string[];
  solved: boolean;
  canDiscover: boolean;
}

interface Brush {
  /** As a board spells it. */
  mark: string;
  /** The same for all twists of a piece. */
  piece: number;
  name: string;
  text: string;
  colour: string | null;
  isDark: boolean;
}

/** The boards of a puzzle file, as marks to paint over. */
interface Canvas {
  layout: "square" | "hex" | "upright" | "graph";
  /** The row and the column of each cell in the text. */
  places: Point[];
  centres: Point[];
  edges: [number, number][];
  start: string[];
  goal: string[] | null;
  /** The first is the empty cell, if there is one. */
  brushes: Brush[];
  hasStart: boolean;
  isGoalDrawn: boolean;
  keepsPieces: boolean;
  isResizable: boolean;
  /** Whether the marks of a row have no spaces between them. */
  isPacked: boolean;
}

interface Measures {
  outcome: Solution["outcome"];
  reason?: string;
  length?: number;
  dead_share?: number;
  difficulty?: number;
  why?: string;
}

interface Collected extends Par {
  id: number;
  title: string;
  source: string;
  board: string;
}

interface Par {
  length: number;
  optimal: boolean;
  /** A solution of that length, where a search might not find it again. */
  moves?: Offer[];
}

interface Level extends Par {
  id: number;
  board: string;
  name?: string;
  goal?: string;
  picture: Picture | null;
  /** Where it brings its own pieces. */
  scene?: Scene;
}

interface ShownPuzzle {
  id: number;
  source: string;
  group: string | null;
  greedyMean: number | null;
  scene: Scene;
  levels: Level[];
}

interface Pack {
  name: string;
  about: string | null;
  puzzles: ShownPuzzle[];
}

interface Site {
  sources: string;
  engine: string | null;
  packs: Pack[];
  examples: [string, string][];
}

interface Unfinished {
  turns: number[][];
  played: number;
  shown: boolean;
}

interface Progress {
  theme: string;
  still: boolean;
  last: string;
  solved: Record<number, number>;
  games: Record<number, Unfinished>;
}

interface Census {
  states: number;
  depths: number[];
  complete: boolean;
  fromStart: boolean;
}

interface Fault {
  message: string;
  help?: string | null;
  line?: number | null;
  /** What comes before the text at fault on its line, and that text. */
  excerpt?: [string, string] | null;
}

/** For each question: what goes with it, and its answer. */
interface Questions {
  version: [object, { sources: string }];
  open: [{ puzzle: Definition; board?: string }, Opened];
  read: [{ puzzle: Definition; text: string }, { board: string }];
  position: [Played, Position];
  solve: [Played, Solution];
  check: [Played, { solvable?: boolean; reason: string }];
  deal: [{ puzzle: Definition; board: string; grade: string; seed: number }, Par & { board: string }];
  census: [{ puzzle: Definition }, Census];
  measure: [{ puzzle: Definition; board: string }, Measures];
  discover: [{ puzzle: Definition; seed: number }, { source: string }];
  canvas: [{ puzzle: Definition }, Canvas];
  paint: [{ source: string; boards: object }, { source: string }];
  pack: [{ name: string; levels: Collected[] }, { text: string }];
  save: [{ progress: Progress }, { code: string }];
  restore: [{ code: string; progress: Progress }, Progress];
}
